//! Questions for the person at the terminal.

use std::io::{IsTerminal, Write};

use anyhow::{Result, ensure};

pub fn has_terminal() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// Permission to change things: given with `--yes`, or to be asked for.
#[derive(Clone, Copy)]
pub struct Consent {
    pub given: bool,
}

impl Consent {
    /// Fails before any work is done if there is nobody to ask.
    pub fn new(yes: bool, command: &str) -> Result<Self> {
        ensure!(
            yes || has_terminal(),
            "{command} asks before it changes anything, and there is no terminal\nhint: pass --yes"
        );
        Ok(Self { given: yes })
    }

    pub async fn obtain(self, question: &str) -> Result<()> {
        if self.given {
            return Ok(());
        }
        write!(std::io::stderr(), "\n{question} [y/N] ")?;
        let answer = tokio::task::spawn_blocking(|| std::io::stdin().lines().next().transpose()).await??;
        ensure!(
            matches!(answer.unwrap_or_default().trim().to_lowercase().as_str(), "y" | "yes"),
            "declined, so nothing was changed"
        );
        Ok(())
    }
}

/// Pulumi runs several times per command and cannot prompt, so this asks once.
pub async fn passphrase(is_new: bool) -> Result<Option<String>> {
    let is_set = ["PULUMI_CONFIG_PASSPHRASE", "PULUMI_CONFIG_PASSPHRASE_FILE"]
        .iter()
        .any(|name| std::env::var_os(name).is_some());
    if is_set || !has_terminal() {
        return Ok(None);
    }
    let ask = move || {
        let passphrase = rpassword::prompt_password("Passphrase for the stack's secrets: ")?;
        ensure!(!is_new || passphrase == rpassword::prompt_password("Once more: ")?, "the passphrases differ");
        Ok(Some(passphrase))
    };
    tokio::task::spawn_blocking(ask).await?
}
