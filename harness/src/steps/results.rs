//! What the last command said and did.

use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use cucumber::then;

use super::arguments::docstring;
use super::phrases::milliseconds;
use crate::catalog::TYPES;
use crate::members;
use crate::pattern::{expect, glob};
use crate::world::World;

#[then(regex = r#"^the output (says|does not say|is) "(.+)"$"#)]
pub fn output_says(world: &mut World, verb: String, pattern: String) -> Result<()> {
    if verb == "is" {
        return expect(&world.expand(&pattern)?.into(), &world.last.text.trim().into());
    }
    let says = glob(&format!("*{}*", world.expand(&pattern)?), &world.last.text);
    ensure!(says == (verb == "says"), "the output {}", if says { "says that" } else { "does not say that" });
    Ok(())
}

#[then(regex = r#"^the output has "(.+)" once( for each request)?$"#)]
fn output_repeats(world: &mut World, words: String, for_each: String) -> Result<()> {
    let times = if for_each.is_empty() { 1 } else { world.last.requests.len() };
    expect(&times.into(), &world.last.text.matches(&words).count().into())
}

/// For gRPC, where the whole message can be seen apart from the log.
#[then("the error is:")]
fn error_is(world: &mut World, step: &Step) -> Result<()> {
    let lines: Vec<_> =
        world.last.text.lines().filter(|line| !line.contains("(attempt ") && !line.starts_with("progress: ")).collect();
    expect(&world.expand(docstring(step)?)?.into(), &lines.join("\n").into())
}

#[then(regex = r"^the result has ([{\[].*)$")]
fn result_has(world: &mut World, expected: String) -> Result<()> {
    expect(&world.yaml(&expected)?, &world.last.result)
}

#[then(regex = r"^the changes are(?::| (\{.*\}))$")]
fn changes_are(world: &mut World, inline: String, step: &Step) -> Result<()> {
    let expected = world.yaml(if inline.is_empty() { docstring(step)? } else { &inline })?;
    let actual = world.last.changes();
    ensure!(members(&expected).count() == members(&actual).count(), "they are {actual}");
    expect(&expected, &actual)
}

#[then("nothing changes")]
fn nothing_changes(world: &mut World) -> Result<()> {
    ensure!(!world.last.steps.is_empty(), "there were no steps at all");
    ensure!(members(&world.last.changes()).next().is_none(), "the changes are {}", world.last.changes());
    Ok(())
}

/// For a program from `examples/` the scenario says how many there are, since the harness does not parse those.
#[then(regex = r#"^(every resource has|one resource of each type has|all (\d+) resources have) the step "(.+)"$"#)]
fn all_have_step(world: &mut World, which: String, count: String, operation: String) -> Result<()> {
    let count = match which.as_str() {
        "every resource has" => world.program.resources().count(),
        "one resource of each type has" => TYPES.len(),
        _ => count.parse()?,
    };
    let operations: Vec<_> = world.last.steps.iter().map(|step| &step.operation).collect();
    ensure!(
        count > 0 && operations.len() == count && operations.iter().all(|own| glob(&operation, own)),
        "the steps are {operations:?}"
    );
    Ok(())
}

#[then(regex = r#"^the preview of "(\w+)" has (.+)$"#)]
fn preview_has(world: &mut World, name: String, expected: String) -> Result<()> {
    let step = world.last.steps.iter().find(|step| step.name == name).context("it had no step")?;
    expect(&world.yaml(&expected)?, &step.outputs)
}

/// There is no "at most": a busy machine can make anything slow.
#[then(regex = r"^it has waited at least ([\d.]+ m?s)$")]
fn has_waited(world: &mut World, time: String) -> Result<()> {
    let waited = world.last.duration;
    ensure!(waited.as_millis() >= milliseconds(&time)?.into(), "it ended after {waited:?}");
    Ok(())
}
