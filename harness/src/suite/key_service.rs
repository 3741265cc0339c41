//! A stand-in for Vault, which keeps the key of the stacks' secrets.
//!
//! Pulumi encrypts secrets in the same way under any secrets provider, but deriving the key from a passphrase takes
//! over a third of each command's time.

use std::net::Ipv4Addr;

use anyhow::Result;
use axum::body::Bytes;
use axum::routing::put;
use axum::{Json as Reply, Router};
use serde_json::json;
use tokio::net::TcpListener;

use crate::Json;

/// The value of `--secrets-provider` that uses it.
pub const SECRETS_PROVIDER: &str = "hashivault://suite";
/// The tag of a scenario whose stacks have a passphrase, as users' stacks do by default.
pub const PASSPHRASE: &str = "passphrase";

/// Returns the variables that lead Pulumi to it. It hands the key back as it got it.
pub async fn start() -> Result<[(String, String); 2]> {
    let echo = |asked: &'static str, answered: &'static str| {
        put(async move |body: Bytes| {
            let request: Json = serde_json::from_slice(&body).unwrap_or_default();
            Reply(json!({"data": {answered: request[asked]}}))
        })
    };
    let routes = Router::new()
        .route("/v1/transit/encrypt/suite", echo("plaintext", "ciphertext"))
        .route("/v1/transit/decrypt/suite", echo("ciphertext", "plaintext"));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let url = format!("http://{}", listener.local_addr()?);
    tokio::spawn(async { axum::serve(listener, routes).await });
    Ok([("VAULT_SERVER_URL".into(), url), ("VAULT_SERVER_TOKEN".into(), "suite".into())])
}
