//! The commands that change nothing.

use anyhow::Result;
use serde_json::Value;

use crate::printing::console;
use crate::printing::findings::PluginFacts;
use crate::printing::report::Report;
use crate::reading::values::hide_texts;
use crate::running::stack::Stack;
use crate::running::{interrupts, secrets};

pub fn status(PluginFacts { version, sha256, mode }: &PluginFacts, report: &mut Report) {
    report
        .summary
        .push(format!("plugin:  pulumi-resource-agentcloud\nversion: {version}\nsha256:  {sha256}\nmode:    {mode}"));
    report
        .summary
        .push(format!("API map: {}", agentcloud_api::ApiMap::origin(&agentcloud_api::Environment::of_process())));
}

/// Opening the stack has checked the plugin, the config and the credentials.
pub async fn validate(stack: Stack<'_>, report: &mut Report) -> Result<()> {
    // Encrypting a value, into a copy of the stack's file, shows that the passphrase or key fits.
    let copy = stack.pulumi.scratch.path().join(format!("Pulumi.copy.{}", stack.project.extension));
    stack.project.stack_file(&stack.name).map(|file| std::fs::copy(file, &copy)).transpose()?;
    let into_copy = format!("--config-file={}", copy.display());
    stack.pulumi.capture_for_stack(&["config", "set", "--secret", "probe", "probe", &into_copy]).await?;
    let count = stack.state().await?.resources.len();
    report.summary.push(format!(
        "The plugin, config, credentials and backend of {} are in order. It holds {count} resources.",
        stack.name
    ));
    Ok(())
}

pub fn output_line((name, value): (&String, &Value)) -> String {
    format!("{name} = {}", value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

pub async fn outputs(stack: Stack<'_>, show_secrets: bool, report: &mut Report) -> Result<()> {
    let mut outputs = stack.outputs(show_secrets).await?;
    if !show_secrets {
        // A program that reads a config secret with `require` gets plain text, and the state has its outputs as such.
        match secrets::of_config(&stack).await {
            Ok(secrets) => {
                let holds_secret = |text: &str| secrets.scrub(text) != text;
                outputs.values_mut().for_each(|value| hide_texts(value, &holds_secret));
            }
            Err(error) => report.warn(&format!(
                "an output that was made from a config secret may show it, as the config cannot be opened: {error:#}"
            )),
        }
        interrupts::ensure_none()?;
    }
    report.outputs = outputs;
    // Scripts read these lines, so a value is printed as it is.
    report.outputs.iter().filter(|_| !report.is_json()).for_each(|output| console::data(&output_line(output)));
    Ok(())
}
