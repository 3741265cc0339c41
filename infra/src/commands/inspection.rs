//! The commands that change nothing.

use anyhow::Result;
use serde_json::Value;

use crate::events::{EngineStep, Op};
use crate::report::{Drift, Report};
use crate::stack::Stack;
use crate::verification::PluginFacts;

pub fn status(PluginFacts { version, sha256, mode }: &PluginFacts, report: &mut Report) {
    report
        .summary
        .push(format!("plugin:  pulumi-resource-agentcloud\nversion: {version}\nsha256:  {sha256}\nmode:    {mode}"));
}

/// Opening the stack has checked the plugin, the config and the credentials.
pub async fn validate(stack: Stack<'_>, report: &mut Report) -> Result<()> {
    // Encrypting a value, into a copy of the stack's file, shows that the passphrase or key fits.
    let copy = stack.pulumi.scratch.path().join("Pulumi.copy.yaml");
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

pub async fn outputs(stack: Stack<'_>, show_secrets: bool, report: &mut Report) -> Result<()> {
    let flag = format!("--show-secrets={show_secrets}");
    report.outputs =
        serde_json::from_str(&stack.pulumi.capture_for_stack(&["stack", "output", "--json", &flag]).await?)?;
    let line = |(name, value): (&String, &Value)| {
        format!("{name} = {}", value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    };
    report.summary.extend(report.outputs.iter().map(line));
    Ok(())
}

pub async fn drift(stack: Stack<'_>, report: &mut Report) -> Result<()> {
    let events = stack.pulumi.operate(&["refresh", "--preview-only"]).await?;
    report.record(&events)?;
    let drift_in = |step: &EngineStep| {
        let deleted = step.op == Op::Delete || step.new.is_none();
        let properties: Vec<String> = step.detailed_diff.keys().cloned().collect();
        (deleted || step.op == Op::Update || !properties.is_empty()).then(|| Drift {
            urn: step.urn.clone(),
            deleted,
            properties,
        })
    };
    report.drift = events.finished.iter().filter_map(drift_in).collect();
    report.drift.sort_by(|a, b| a.urn.cmp(&b.urn));
    if report.drift.is_empty() {
        report.summary.push("No drift.".into());
    }
    Ok(())
}
