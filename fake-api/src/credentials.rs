//! Who may call the API.

use std::time::{Duration, Instant};

use axum::http::{HeaderMap, StatusCode, header};
use serde::Deserialize;

use crate::refusal::{Refusal, Result};
use crate::store::new_id;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CredentialKind {
    Token,
    Bootstrap,
    Cookie,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Credential {
    /// Stands for the credential in the request log.
    pub name: String,
    pub kind: CredentialKind,
    pub value: String,
    #[serde(skip)]
    pub expires: Option<Instant>,
}

#[derive(Default)]
pub struct Credentials(Vec<Credential>);

impl Credentials {
    pub fn add(&mut self, credential: Credential) {
        self.0.push(credential);
    }

    pub fn revoke(&mut self, name: &str) {
        self.0.retain(|credential| credential.name != name);
    }

    pub fn issue(&mut self, lasts: Duration) -> String {
        let value = new_id("access");
        let expires = Instant::now().checked_add(lasts);
        self.add(Credential { name: "exchanged".into(), kind: CredentialKind::Token, value: value.clone(), expires });
        value
    }

    /// The name of the caller's credential. A bootstrap token is good for the exchange alone.
    pub fn identify(&self, headers: &HeaderMap, exchanging: bool) -> Result<String> {
        let value_of = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let bearer = value_of(header::AUTHORIZATION).strip_prefix("Bearer ");
        let presented = |credential: &&Credential| match credential.kind {
            CredentialKind::Bootstrap => exchanging && bearer == Some(&credential.value),
            CredentialKind::Token => !exchanging && bearer == Some(&credential.value),
            CredentialKind::Cookie => {
                !exchanging && value_of(header::COOKIE).split(';').any(|cookie| cookie.trim() == credential.value)
            }
        };
        let refuse = |code, message| Err(Refusal::new(StatusCode::UNAUTHORIZED, code, message));
        match self.0.iter().find(presented) {
            Some(Credential { expires: Some(at), .. }) if *at <= Instant::now() => {
                refuse("token_expired", "the access token has expired")
            }
            Some(credential) => Ok(credential.name.clone()),
            None => refuse("unauthenticated", "the credential is missing or not valid"),
        }
    }
}
