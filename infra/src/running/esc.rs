//! A Pulumi service can give a stack config and variables from ESC environments. Pulumi and the provider get those,
//! but this command does not, so it makes sure that they change nothing that it relies on.

use agentcloud_api::parse_base_url;
use anyhow::{Result, bail};

use super::environment;
use super::pulumi::Pulumi;

/// `api_url` is the one in the stack's config, if that has one.
pub async fn ensure_agreement(pulumi: &Pulumi<'_>, project_id: &str, api_url: Option<&str>) -> Result<()> {
    if !pulumi.is_on_a_service {
        return Ok(());
    }
    // Only this form lists the variables too. It shows a secret as `[secret]`.
    let tables = pulumi.capture_for_stack(&["config", "--open"]).await?;
    let api_url = api_url.map(str::to_owned).or_else(|| std::env::var("AC_API_URL").ok());
    ensure_rows_agree(&tables, project_id, &api_url.unwrap_or_default())
}

fn ensure_rows_agree(tables: &str, project_id: &str, api_url: &str) -> Result<()> {
    let normal = |url: &str| Some(parse_base_url(url, "").ok()?.as_str().trim_end_matches('/').to_owned());
    for (name, value) in tables.lines().map(|row| row.split_once(' ').unwrap_or((row, ""))) {
        let value = value.trim();
        let problem = match name {
            "agentcloud:projectId" if value != project_id => format!("to {value}, but this command has {project_id}"),
            // The value is not quoted, as a URL that is not valid may hold a password.
            "agentcloud:apiUrl" | "AC_API_URL" if normal(value) != normal(api_url) => {
                format!("to a secret, or to another URL than this command's, which is {api_url}")
            }
            "PATH" => "for Pulumi, which could then run another plugin than the verified one".into(),
            _ if environment::is_withheld(name) => "for Pulumi, which could change what it does to the stack".into(),
            _ => continue,
        };
        bail!("an ESC environment of the stack sets {name} {problem}\nhint: remove that setting from the environment");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_setting_that_departs_from_the_commands_own_is_refused() {
        for (row, is_allowed) in [
            ("agentcloud:projectId  prj_demo  ", true),
            ("agentcloud:projectId  prj_other", false),
            ("agentcloud:apiUrl     https://API.test/v1/", true),
            ("agentcloud:apiUrl     [secret]", false),
            ("AC_API_URL            https://api.test/v2", false),
            ("AC_API_URL", false),
            ("AC_TOKEN              [secret]", true),
            ("PATH                  /opt/plugins", false),
            ("PULUMI_DEBUG_PROVIDERS  agentcloud:1", false),
            ("PULUMI_CONFIG_PASSPHRASE  [secret]", true),
        ] {
            assert_eq!(super::ensure_rows_agree(row, "prj_demo", "https://api.test/v1").is_ok(), is_allowed, "{row}");
        }
    }
}
