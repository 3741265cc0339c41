//! Signs plugins with cosign.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use agentcloud_toolbox::{Run, conda};
use anyhow::Result;
use clap::Args;

/// With neither a key nor an identity, the infra command runs only with `--allow-unsigned`.
#[derive(Args)]
pub struct Signer {
    /// Sign offline with this cosign key, whose password is in COSIGN_PASSWORD
    #[arg(long, value_name = "FILE", conflicts_with = "signer_identity")]
    signing_key: Option<PathBuf>,
    /// Sign through Sigstore's public services, as this identity
    #[arg(long, value_name = "URI", requires = "signer_issuer")]
    signer_identity: Option<String>,
    /// The OIDC issuer that vouches for the identity
    #[arg(long, value_name = "URL", requires = "signer_identity")]
    signer_issuer: Option<String>,
}

fn cosign() -> Result<Command> {
    Ok(Command::new(conda::cosign()?.join("cosign")))
}

impl Signer {
    /// What the infra command is to trust: a PEM public key, or an issuer and an identity.
    pub fn trust_anchor(&self) -> Result<Option<String>> {
        match (&self.signing_key, &self.signer_issuer, &self.signer_identity) {
            (Some(key), ..) => Ok(Some(cosign()?.args(["public-key", "--key"]).arg(key).run()?.trim().to_owned())),
            (_, Some(issuer), Some(identity)) => Ok(Some(format!("{issuer} {identity}"))),
            _ => Ok(None),
        }
    }

    /// The Sigstore bundle for the content.
    pub fn sign(&self, content: &[u8]) -> Result<Vec<u8>> {
        let work = tempfile::tempdir()?;
        fs::write(work.path().join("plugin"), content)?;
        let mut sign = cosign()?;
        sign.current_dir(&work).args(["sign-blob", "--yes", "--bundle", "bundle.json"]);
        if let Some(key) = &self.signing_key {
            // Empty settings keep cosign from contacting any service.
            for setting in ["signing-config", "trusted-root"] {
                cosign()?.current_dir(&work).args([setting, "create", "--out", setting]).run()?;
                sign.arg(format!("--{setting}")).arg(setting);
            }
            sign.arg("--key").arg(std::path::absolute(key)?);
        }
        sign.arg("plugin").run()?;
        Ok(fs::read(work.path().join("bundle.json"))?)
    }
}
