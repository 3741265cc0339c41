//! Pulumi records each backend that it opens as the user's login, so it gets a folder of its own for that.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::running::scratch::Scratch;

/// Where Pulumi keeps the user's logins and settings.
pub fn users_folder() -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    variable("PULUMI_CREDENTIALS_PATH")
        .or(variable("PULUMI_HOME"))
        .or(variable("HOME").map(|home| home.join(".pulumi")))
}

/// The folder for `PULUMI_CREDENTIALS_PATH`.
pub fn private_folder(scratch: &Scratch, users: Option<&Path>, backend_url: &str) -> Result<PathBuf> {
    let private = scratch.subfolder("logins")?;
    let Some(users) = users.map(std::path::absolute).transpose()? else { return Ok(private) };
    std::os::unix::fs::symlink(users.join("config.json"), private.join("config.json"))?;
    // Only a Pulumi service takes a login. Buckets and databases have credentials of their own.
    if backend_url.starts_with("http") && users.join("credentials.json").exists() {
        std::fs::copy(users.join("credentials.json"), private.join("credentials.json"))?;
    }
    Ok(private)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[tokio::test]
    async fn settings_are_kept_and_a_login_is_copied_only_for_a_service() {
        let users = tempfile::tempdir().unwrap();
        fs::write(users.path().join("credentials.json"), "login").unwrap();
        fs::write(users.path().join("config.json"), "settings").unwrap();
        for (url, copy) in [("https://127.0.0.1", Some("login")), ("file://state", None), ("postgres://u@h/d", None)] {
            let scratch = Scratch::new().unwrap();
            let private = private_folder(&scratch, Some(users.path()), url).unwrap();
            assert_eq!(fs::read_to_string(private.join("credentials.json")).ok().as_deref(), copy);
            assert_eq!(fs::read_to_string(private.join("config.json")).unwrap(), "settings");
        }
    }
}
