//! The Pulumi backend that the platform names for a stack.

use anyhow::{Context, Result, ensure};
use percent_encoding::percent_decode_str;
use url::Url;

/// Pulumi prints a backend's URL when it fails to open, so the password is kept apart.
#[derive(Debug, PartialEq)]
pub struct Backend {
    pub url: String,
    pub postgres_password: Option<String>,
}

impl Backend {
    /// Whether it is a Pulumi service, such as Pulumi Cloud, and not plain storage.
    pub fn is_service(&self) -> bool {
        self.url.starts_with("http")
    }

    pub fn parse(text: &str) -> Result<Self> {
        let mut url = Url::parse(text).ok().context("the backend that the platform names is not a URL")?;
        let in_query = url.query_pairs().find(|(name, _)| name == "password").map(|(_, value)| value.into_owned());
        let in_authority = url.password().map(|password| percent_decode_str(password).decode_utf8_lossy().into_owned());
        let Some(password) = in_query.or(in_authority) else {
            return Ok(Self { url: text.to_owned(), postgres_password: None });
        };
        ensure!(
            url.scheme() == "postgres",
            "the {} backend that the platform names has a password in its URL, which Pulumi would print",
            url.scheme()
        );

        let others: Vec<(String, String)> =
            url.query_pairs().into_owned().filter(|(name, _)| name != "password").collect();
        let _ = url.set_password(None);
        url.set_query(None);
        if !others.is_empty() {
            url.query_pairs_mut().extend_pairs(others);
        }
        Ok(Self { url: url.into(), postgres_password: Some(password) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_leaves_the_url() {
        for (given, url, password) in [
            ("postgres://u:p%40ss@h:1/d?sslmode=disable", "postgres://u@h:1/d?sslmode=disable", Some("p@ss")),
            ("postgres://u@h/d?password=p%26w", "postgres://u@h/d", Some("p&w")),
            ("file://~/state", "file://~/state", None),
        ] {
            assert_eq!(
                Backend::parse(given).unwrap(),
                Backend { url: url.into(), postgres_password: password.map(Into::into) }
            );
        }
    }

    #[test]
    fn an_error_never_shows_the_password() {
        for given in ["https://u:canary@h", "postgres://u:canary@h:port/d"] {
            assert!(!format!("{:#}", Backend::parse(given).unwrap_err()).contains("canary"));
        }
    }
}
