//! What the harness checks after every command. None of it can be waived.

use std::collections::BTreeSet;

use agentcloud_fake_api::Exchange;
use anyhow::{Result, ensure};
use memchr::memmem;

use crate::outcome::Resource;
use crate::pattern::concealed;
use crate::platform::remote::Remote;
use crate::program::SECRET_MARK;
use crate::{openapi, text};

/// The secrets and credentials that must never appear in output or in plain state.
pub struct Secrets(BTreeSet<String>);

impl Secrets {
    pub fn new(remote: Option<&Remote>) -> Self {
        let credentials = remote.into_iter().flat_map(|remote| &remote.credentials);
        let values = credentials.filter(|(name, _)| !name.ends_with("_FILE")).map(|(_, value)| value.clone());
        Self(values.chain([SECRET_MARK.to_owned()]).collect())
    }

    pub fn learn_from(&mut self, exchange: &Exchange) {
        for body in exchange.body.iter().chain(&exchange.reply) {
            let values = ["value", "bot_token", "signing_secret", "access_token"].map(|field| text(&body[field]));
            self.0.extend(values.into_iter().filter(|value| !value.is_empty()).map(str::to_owned));
        }
    }

    pub fn ensure_none_in(&self, place: &str, content: &str) -> Result<()> {
        // Unlike `contains`, this is quick in a debug build, and it reads every state file after every command.
        let mut present = self.0.iter().filter(|secret| memmem::find(content.as_bytes(), secret.as_bytes()).is_some());
        let leak = present.find_map(|secret| content.lines().find(|line| line.contains(secret)));
        ensure!(leak.is_none(), "a secret is in {place}: {}", leak.unwrap_or_default());
        Ok(())
    }

    pub fn ensure_none_in_state(&self, state: &[Resource]) -> Result<()> {
        state.iter().try_for_each(|resource| {
            let plain = format!("{} {} {}", resource.id, concealed(&resource.inputs), concealed(&resource.outputs));
            self.ensure_none_in("plain state", &plain)
        })
    }
}

/// Against a real API, differences are collected for the table at the end of the run.
pub fn ensure_described(exchange: &Exchange, remote: Option<&Remote>) -> Result<()> {
    let differences = openapi::differences(exchange);
    match remote {
        Some(remote) => remote.differences.lock().unwrap().extend(differences),
        None => ensure!(differences.is_empty(), "the traffic does not fit openapi.yaml: {differences:#?}"),
    }
    Ok(())
}
