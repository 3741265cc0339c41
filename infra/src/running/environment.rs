//! Which of the user's `PULUMI_` variables reach Pulumi.
//!
//! Pulumi reads any flag from a variable, and each release adds more. So this is an allowlist of the variables that
//! affect neither which stack a command acts on, nor what it does.

use std::ffi::OsString;

/// Without `PULUMI_`. A name that ends in `_` stands for all that start with it.
const ALLOWED: &[&str] = &[
    // Folders, keys and logins
    "HOME",
    "CONFIG_PASSPHRASE",
    "CONFIG_PASSPHRASE_FILE",
    "ACCESS_TOKEN",
    "CREDENTIAL_",
    "GITSSH_PASSPHRASE",
    "DEFAULT_ORGANIZATION",
    "CLOUD_SECRET_OVERRIDE",
    // Downloads and notices
    "SKIP_UPDATE_CHECK",
    "HIDE_NOTIFICATIONS",
    "DISABLE_HINTS",
    "SKIP_HINTS",
    "DISABLE_AUTOMATIC_PLUGIN_ACQUISITION",
    "DISABLE_REGISTRY_RESOLVE",
    "PLUGIN_DOWNLOAD_URL_OVERRIDES",
    // Speed, and how state is stored
    "PARALLEL",
    "SKIP_CHECKPOINTS",
    "RETAIN_CHECKPOINTS",
    "DISABLE_CHECKPOINT_BACKUPS",
    "DIY_BACKEND_",
    "SELF_MANAGED_STATE_",
    // How a language runs the program
    "PYTHON_CMD",
    "PREFER_YARN",
    "NODEJS_TRANSPILE_ONLY",
    "NODEJS_TSCONFIG_PATH",
    "NODEJS_TYPESCRIPT",
    // What is recorded about an update
    "CI_",
    "GIT_",
    "VCS_",
    "COMMIT_MESSAGE",
    "PR_NUMBER",
    "DISABLE_CI_DETECTION",
    "CONSOLE_DOMAIN",
    "OTEL_",
    "TRACING_",
    "DEBUG_COMMANDS",
];

/// This command sets these itself, so the user need not hear that theirs are ignored.
const OUR_OWN: [&str; 3] = ["PULUMI_BACKEND_URL", "PULUMI_CREDENTIALS_PATH", "PULUMI_STACK"];

pub fn is_withheld(name: &str) -> bool {
    let allows = |rest: &str, entry: &str| if entry.ends_with('_') { rest.starts_with(entry) } else { rest == entry };
    name.strip_prefix("PULUMI_").is_some_and(|rest| !ALLOWED.iter().any(|entry| allows(rest, entry)))
}

/// The variables of this process that Pulumi must not get.
pub fn withheld() -> impl Iterator<Item = (OsString, OsString)> {
    std::env::vars_os().filter(|(name, _)| is_withheld(&name.to_string_lossy()))
}

/// The variables that name a file, made absolute, since Pulumi and the provider run in other folders. A path that does
/// not exist from here is left unchanged.
pub fn files_by_absolute_path() -> impl Iterator<Item = (&'static str, OsString)> {
    let names = ["AC_TOKEN_FILE", "AC_SESSION_FILE", "AC_API_MAP", "SSL_CERT_FILE", "PULUMI_CONFIG_PASSPHRASE_FILE"];
    names.into_iter().filter_map(|name| {
        let path = std::path::absolute(std::env::var(name).ok()?.trim()).ok()?;
        path.is_file().then(|| (name, path.into()))
    })
}

/// The withheld variables to warn about: those that are switched on, and that we do not set ourselves.
pub fn ignored() -> Vec<String> {
    let switched_on = withheld().filter(|(_, value)| !["", "0", "false"].iter().any(|off| value == off));
    let names = switched_on.map(|(name, _)| name.to_string_lossy().into_owned());
    names.filter(|name| !OUR_OWN.contains(&name.as_str())).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_variable_that_is_not_known_is_withheld() {
        for name in ["PULUMI_OPTION_STACK", "PULUMI_CONFIG", "PULUMI_PARALLEL_DIFF", "PULUMI_OF_NEXT_YEAR"] {
            assert!(super::is_withheld(name), "{name}");
        }
        for name in
            ["PULUMI_DIY_BACKEND_GZIP", "PULUMI_DEFAULT_ORGANIZATION", "PULUMI_CLOUD_SECRET_OVERRIDE", "PGPASSWORD"]
        {
            assert!(!super::is_withheld(name), "{name}");
        }
    }
}
