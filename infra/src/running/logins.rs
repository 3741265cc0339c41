//! Pulumi records each backend that it opens as the user's login, so it gets a folder of its own for that.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};
use uzers::os::unix::UserExt;

use crate::running::backend::Backend;
use crate::running::scratch::Scratch;

/// Where Pulumi keeps the user's logins and settings.
pub fn users_folder() -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let in_home = || Some(home(variable("HOME"))?.join(".pulumi"));
    variable("PULUMI_CREDENTIALS_PATH").or(variable("PULUMI_HOME")).or_else(in_home)
}

/// Pulumi goes by the user database, and by `$HOME` only for a user who is not in it.
fn home(from_variable: Option<PathBuf>) -> Option<PathBuf> {
    uzers::get_user_by_uid(uzers::get_current_uid()).map(|user| user.home_dir().to_owned()).or(from_variable)
}

/// Pulumi keeps this setting among the logins.
fn credential_helper(logins: &Path) -> Option<Value> {
    serde_json::from_slice::<Value>(&std::fs::read(logins).ok()?).ok()?.get("credentialHelper").cloned()
}

/// The folder for `PULUMI_CREDENTIALS_PATH`.
pub fn private_folder(scratch: &Scratch, users: Option<&Path>, backend: &Backend) -> Result<PathBuf> {
    let private = scratch.subfolder("logins")?;
    let Some(users) = users.map(std::path::absolute).transpose()? else { return Ok(private) };
    std::os::unix::fs::symlink(users.join("config.json"), private.join("config.json"))?;
    let logins = users.join("credentials.json");
    let copy = private.join("credentials.json");
    // Only a Pulumi service takes a login. Buckets and databases have credentials of their own, or a helper for them.
    if backend.is_service() && logins.exists() {
        std::fs::copy(logins, copy)?;
    } else if let Some(helper) = credential_helper(&logins) {
        std::fs::write(copy, json!({"credentialHelper": helper}).to_string())?;
    }
    Ok(private)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_home_is_the_one_in_the_user_database() {
        // A shell takes `~name` from there too.
        let asked =
            std::process::Command::new("/bin/sh").args(["-c", r#"name=$(id -un) && eval "echo ~$name""#]).output();
        let in_database = String::from_utf8(asked.unwrap().stdout).unwrap();
        let expected = Some(in_database.trim()).filter(|home| home.starts_with('/')).unwrap_or("/elsewhere");
        assert_eq!(home(Some("/elsewhere".into())), Some(expected.into()));
    }

    #[tokio::test]
    async fn settings_are_kept_and_a_login_is_copied_only_for_a_service() {
        let users = tempfile::tempdir().unwrap();
        fs::write(users.path().join("credentials.json"), "login").unwrap();
        fs::write(users.path().join("config.json"), "settings").unwrap();
        for (url, copy) in [("https://127.0.0.1", Some("login")), ("file://state", None), ("postgres://u@h/d", None)] {
            let scratch = Scratch::new().unwrap();
            let private = private_folder(&scratch, Some(users.path()), &Backend::parse(url).unwrap()).unwrap();
            assert_eq!(fs::read_to_string(private.join("credentials.json")).ok().as_deref(), copy);
            assert_eq!(fs::read_to_string(private.join("config.json")).unwrap(), "settings");
        }
    }
}
