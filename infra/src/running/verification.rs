//! Checks the plugin beside this command, before it ever runs.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;
use sigstore_verify::crypto::{VerificationKey, sha256};
use sigstore_verify::trust_root::{SIGSTORE_PRODUCTION_TRUSTED_ROOT, TrustedRoot};
use sigstore_verify::types::{Bundle, DerPublicKey, SignatureContent};
use sigstore_verify::{VerificationPolicy, verify};

use crate::printing::findings::PluginFacts;
use crate::running::scratch::Scratch;

pub const PLUGIN: &str = "pulumi-resource-agentcloud";
const LOCKFILE: &str = "agentcloud.providers.lock";
const LOCKFILE_FORMAT: u64 = 1;

#[derive(Clone, Copy)]
pub struct Release {
    pub version: &'static str,
    /// A PEM public key, or an OIDC issuer and an identity with a space between.
    pub signer: Option<&'static str>,
}

/// A private copy of the verified plugin, so that the file cannot be swapped after the check.
pub struct Checked {
    pub facts: PluginFacts,
    pub folder: PathBuf,
}

impl Checked {
    pub fn binary(&self) -> PathBuf {
        self.folder.join(PLUGIN)
    }
}

/// The folder of this command, which holds the plugin too.
pub fn home() -> Result<PathBuf> {
    let command = std::env::current_exe().and_then(fs::canonicalize).context("cannot find this command's own file")?;
    Ok(command.with_file_name(""))
}

pub fn check(release: Release, allow_unsigned: bool, scratch: &Scratch) -> Result<Checked> {
    ensure!(
        release.signer.is_some() || allow_unsigned,
        "this build has no signer compiled in, so it cannot verify the plugin\nhint: pass --allow-unsigned, or set AC_ALLOW_UNSIGNED=1"
    );
    let home = home()?;
    let plugin = read(&home, PLUGIN)?;
    let sha256 = sha256(&plugin).to_hex();
    if let Some(signer) = release.signer {
        check_lockfile(&read(&home, LOCKFILE)?, release.version, &sha256)?;
        check_signature(&plugin, &read(&home, &format!("{PLUGIN}.sigstore.json"))?, signer)
            .context("the plugin's signature is not valid")?;
    }
    let facts = PluginFacts {
        version: release.version,
        sha256,
        mode: if release.signer.is_some() { "verified" } else { "unsigned" },
    };
    let checked = Checked { facts, folder: scratch.subfolder("plugin")? };
    fs::write(checked.binary(), plugin)?;
    fs::set_permissions(checked.binary(), fs::Permissions::from_mode(0o700))?;
    Ok(checked)
}

fn read(home: &Path, name: &str) -> Result<Vec<u8>> {
    fs::read(home.join(name))
        .map_err(|error| anyhow!("cannot read {name} beside this command, in {}: {error}", home.display()))
}

fn check_lockfile(lockfile: &[u8], version: &str, sha256: &str) -> Result<()> {
    let lockfile = lockfile.strip_prefix("\u{feff}".as_bytes()).unwrap_or(lockfile);
    let lockfile: Value = serde_json::from_slice(lockfile).with_context(|| format!("{LOCKFILE} is not JSON"))?;
    ensure!(
        lockfile["formatVersion"] == LOCKFILE_FORMAT,
        "{LOCKFILE} has the format {}, not {LOCKFILE_FORMAT}",
        lockfile["formatVersion"]
    );
    let locked = &lockfile["providers"]["agentcloud"];
    // The lockfile is not signed, so it must not be able to choose an older release.
    ensure!(
        locked["version"] == version,
        "{LOCKFILE} is for the version {}, and this command is {version}",
        locked["version"]
    );
    ensure!(locked["sha256"] == sha256, "the plugin's SHA-256 is {sha256}, and {LOCKFILE} has {}", locked["sha256"]);
    Ok(())
}

/// Offline: the bundle holds all proofs, and Sigstore's roots are compiled in.
fn check_signature(plugin: &[u8], bundle: &[u8], signer: &str) -> Result<()> {
    let bundle = Bundle::from_json(str::from_utf8(bundle)?)?;
    if signer.starts_with("-----BEGIN") {
        // A key needs no transparency log, and `verify` refuses a bundle that has none.
        let SignatureContent::MessageSignature(signed) = &bundle.content else { bail!("the bundle signs no file") };
        VerificationKey::from_spki(&DerPublicKey::from_pem(signer)?)?.verify(plugin, &signed.signature)?;
    } else {
        let (issuer, identity) = signer.split_once(' ').context("the signer in this build is malformed")?;
        let roots = TrustedRoot::from_json(SIGSTORE_PRODUCTION_TRUSTED_ROOT)?;
        verify(plugin, &bundle, &VerificationPolicy::new(identity, issuer), &roots)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lockfile_of_format_1_opens() {
        let released = br#"{"formatVersion": 1, "platform": "linux-x64", "providers": {"agentcloud": {"sha256": "ab", "version": "1.0.0"}}}"#;
        check_lockfile(released, "1.0.0", "ab").unwrap();
        assert!(check_lockfile(released, "1.0.1", "ab").is_err() && check_lockfile(released, "1.0.0", "ac").is_err());
        assert!(
            check_lockfile(br#"{"formatVersion": 2}"#, "1.0.0", "ab").unwrap_err().to_string().contains("format 2")
        );
    }
}
