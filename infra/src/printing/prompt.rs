//! Questions for the person at the terminal.

use std::io::IsTerminal;

use anyhow::{Result, ensure};

use super::console::{Stream, visible};

pub const DECLINED: &str = "declined, so nothing more was changed";

pub fn has_terminal() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// Most CI systems set the first. The others are those of Azure Pipelines, CodeBuild, Jenkins and TeamCity.
const SIGNS_OF_CI: [&str; 5] = ["CI", "TF_BUILD", "CODEBUILD_BUILD_ID", "JENKINS_URL", "TEAMCITY_VERSION"];

/// A CI job may have a terminal that nobody sits at. Pulumi asks nothing there either.
fn is_ci() -> bool {
    let is_on = |name| std::env::var_os(name).is_some_and(|value| !["", "0", "false"].iter().any(|off| value == *off));
    SIGNS_OF_CI.into_iter().any(is_on) && !is_on("PULUMI_DISABLE_CI_DETECTION")
}

/// Permission to change things: given with `--yes`, or to be asked for.
#[derive(Clone, Copy)]
pub struct Consent {
    pub given: bool,
}

impl Consent {
    /// Fails early, before any work, if consent is needed and nobody can be asked.
    pub fn new(yes: bool, command: &str) -> Result<Self> {
        let asks = format!("{command} asks before it changes anything");
        ensure!(yes || has_terminal(), "{asks}, and there is no terminal\nhint: pass --yes");
        ensure!(yes || !is_ci(), "{asks}, and nobody can answer in a CI job\nhint: pass --yes");
        Ok(Self { given: yes })
    }

    pub async fn obtain(self, question: &str) -> Result<()> {
        let agreed =
            self.given || matches!(ask(&format!("{question} [y/N]")).await?.to_lowercase().as_str(), "y" | "yes");
        ensure!(agreed, DECLINED);
        Ok(())
    }
}

/// Returns the line that was typed.
pub async fn ask(question: &str) -> Result<String> {
    Stream::Err.write(format!("\n{} ", visible(question)).as_bytes());
    Stream::Err.ensure_whole()?;
    let answer = tokio::task::spawn_blocking(|| std::io::stdin().lines().next().transpose()).await??;
    Ok(answer.unwrap_or_default().trim().to_owned())
}

/// Pulumi runs several times per command and cannot prompt, so this asks once.
pub async fn passphrase(is_new: bool) -> Result<Option<String>> {
    let is_set = ["PULUMI_CONFIG_PASSPHRASE", "PULUMI_CONFIG_PASSPHRASE_FILE"]
        .iter()
        .any(|name| std::env::var_os(name).is_some());
    if is_set || !has_terminal() || is_ci() {
        return Ok(None);
    }
    let asking = move || {
        let passphrase = rpassword::prompt_password("Passphrase for the stack's secrets: ")?;
        ensure!(!is_new || passphrase == rpassword::prompt_password("Once more: ")?, "the passphrases differ");
        Ok(Some(passphrase))
    };
    tokio::task::spawn_blocking(asking).await?
}
