//! Gives Pulumi the password of a PostgreSQL backend.
//!
//! Pulumi would print a password in the URL, and store it with the selected stack. The program inherits Pulumi's
//! variables, so one in `PGPASSWORD` would go to any server that it talks to. It goes into a private file instead,
//! followed by the entries of the user's own file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use percent_encoding::percent_decode_str;
use semver::Version;
use url::Url;

const SERVICE: &str = "agentcloud-backend";
const OLDEST_WITH_POSTGRES: Version = Version::new(3, 176, 0);
/// The oldest Pulumi whose PostgreSQL driver is known to read a connection service file.
const OLDEST_WITH_SERVICES: Version = Version::new(3, 250, 0);

pub struct Access {
    pub url: String,
    pub variable: Option<(&'static str, OsString)>,
    /// The oldest Pulumi version that this needs, and the feature to name in the error.
    pub needs: (Version, &'static str),
}

fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// A line of a password file, which serves only this server and user.
fn password_entry(url: &Url, password: &str) -> String {
    let part = |name: &str, in_url: &str| {
        let in_query = url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value);
        let given = in_query.unwrap_or(percent_decode_str(in_url).decode_utf8_lossy());
        if given.is_empty() { "*".into() } else { escaped(&given) }
    };
    let host = url.host_str().unwrap_or_default();
    let port = url.port().map(|port| port.to_string()).unwrap_or_default();
    let host = part("host", host.trim_matches(['[', ']']));
    let user = part("user", url.username());
    let database = part("dbname", url.path().trim_start_matches('/'));
    format!("{host}:{}:{database}:{user}:{}\n", part("port", &port), escaped(password))
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace(':', "\\:")
}

/// Writes our entry, and then the user's file if there is one, into a file that only the user can read.
fn private_file(folder: &Path, entry: &str, name: &'static str, default: &str) -> Result<(&'static str, OsString)> {
    let users = variable(name).map(PathBuf::from).or(std::env::home_dir().map(|home| home.join(default)));
    let users = users.and_then(|file| std::fs::read(file).ok()).unwrap_or_default();
    let file = tempfile::NamedTempFile::new_in(folder)?.into_temp_path().keep()?;
    std::fs::write(&file, [entry.as_bytes(), &users].concat()).context("cannot write to the temporary folder")?;
    Ok((name, file.into()))
}

pub fn access(url: &str, password: Option<&str>, folder: &Path) -> Result<Access> {
    let needs = (OLDEST_WITH_POSTGRES, "the stack's PostgreSQL backend");
    let Some(password) = password else { return Ok(Access { url: url.into(), variable: None, needs }) };
    ensure!(!password.contains(['\n', '\r']), "the password of the stack's PostgreSQL backend has a line break");
    let mut parsed = Url::parse(url)?;
    if variable("PGPASSWORD").is_none() {
        let variable = private_file(folder, &password_entry(&parsed, password), "PGPASSFILE", ".pgpass")?;
        return Ok(Access { url: url.into(), variable: Some(variable), needs });
    }
    // The user's PGPASSWORD overrides a password file. Only a connection service file overrides PGPASSWORD.
    let entry = format!("[{SERVICE}]\npassword={password}\n");
    let variable = private_file(folder, &entry, "PGSERVICEFILE", ".pg_service.conf")?;
    parsed.query_pairs_mut().append_pair("service", SERVICE);
    let needs = (OLDEST_WITH_SERVICES, "a PostgreSQL backend beside your own PGPASSWORD");
    Ok(Access { url: parsed.into(), variable: Some(variable), needs })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_password_serves_only_the_backend() {
        for (url, entry) in [
            ("postgres://u%40x@h:1/d?sslmode=disable", "h:1:d:u@x:p\\:\\\\w\n"),
            ("postgres://[::1]/d?user=u", "\\:\\:1:*:d:u:p\\:\\\\w\n"),
        ] {
            assert_eq!(password_entry(&Url::parse(url).unwrap(), "p:\\w"), entry);
        }
    }
}
