//! The infra command.

use anyhow::{Result, ensure};
use cucumber::gherkin::Step;
use cucumber::{given, then, when};
use serde_json::json;

use super::arguments::{docstring, rows};
use super::commands::{conclude, quoted, run_line};
use crate::afterwards::Through;
use crate::outcome::Ending;
use crate::shell::eventually;
use crate::suite::key_service::{PASSPHRASE, SECRETS_PROVIDER};
use crate::world::World;
use crate::{items, members};

pub const TEMPORARY: &str = "tmp";

/// Writes the program, and returns the whole command line.
pub fn prepare_infra(world: &mut World, arguments: &str) -> Result<String> {
    world.write_program_if_changed()?;
    world.note_held_objects();
    let mut line = format!("{} {}", world.variable("infra")?, quoted(world, arguments)?);
    if arguments.starts_with("init ") && !world.has_tag(PASSPHRASE) && !arguments.contains("--secrets-provider") {
        line += &format!(" --secrets-provider {SECRETS_PROVIDER}");
    }
    Ok(line)
}

/// The stack that the arguments name, or else the project's only one.
fn stack_of(world: &World, arguments: &str) -> Result<String> {
    let named = arguments.split(' ').skip_while(|word| !["--stack", "-s"].contains(word)).nth(1).map(str::to_owned);
    let files = std::fs::read_dir(&world.project)?.flatten();
    let mut stacks = files
        .filter_map(|file| Some(file.file_name().to_str()?.strip_prefix("Pulumi.")?.strip_suffix(".yaml")?.into()));
    Ok(named.or_else(|| stacks.next()).unwrap_or_default())
}

#[given(regex = r"^I run agentcloud-infra (.+?)(, which fails(?: with \w+)?)?$")]
#[when(regex = r"^I run agentcloud-infra (.+?)(, which fails(?: with \w+)?)?$")]
async fn run_infra(world: &mut World, arguments: String, ending: Ending) -> Result<()> {
    let line = prepare_infra(world, &arguments)?;
    world.last = world.command(&format!("exec {line}")).await?;
    let command = arguments.split(' ').next().filter(|_| !arguments.contains("--cwd")).unwrap_or_default();
    conclude(world, command, &ending, Through::Infra(&stack_of(world, &arguments)?)).await
}

/// Pulumi counts the stack itself too, but it is never imported.
#[then(regex = r"^the result counts (?:exactly the changes (\{.*\})|every resource as (imported|unchanged))$")]
fn counts(world: &mut World, changes: String, every: String) -> Result<()> {
    let actual: crate::Json = members(&world.last.result["changes"])
        .filter(|(_, count)| **count != 0)
        .map(|(key, count)| (key, count.clone()))
        .collect();
    let holds = match every.as_str() {
        "imported" => actual["import"] == world.state.len(),
        "unchanged" => actual == json!({"same": world.state.len() + 1}),
        _ => actual == world.yaml(&changes)?,
    };
    ensure!(holds, "they are {actual}, and the stack holds {}", world.state.len());
    Ok(())
}

#[then("the result lists each write-only value as unmanaged")]
fn unmanaged(world: &mut World) -> Result<()> {
    let inputs = world.state.iter().flat_map(|resource| members(&resource.kind.schema()["inputProperties"]));
    let write_only = inputs.filter(|(_, input)| input["secret"] == true).count();
    let listed = items(&world.last.result["unmanaged"]).len();
    ensure!(listed == write_only && listed > 0, "it lists {listed} of {write_only}");
    Ok(())
}

#[then("the result is under 1 MiB")]
fn is_small(world: &mut World) -> Result<()> {
    ensure!(world.last.result.is_object() && world.last.result.to_string().len() < 1024 * 1024, "it is not");
    Ok(())
}

#[then(regex = r"^the result has the diagnostic (.+)$")]
fn has_diagnostic(world: &mut World, expected: String) -> Result<()> {
    let expected = world.yaml(&expected)?;
    ensure!(
        items(&world.last.result["diagnostics"]).iter().any(|found| crate::pattern::fits(&expected, found)),
        "it does not"
    );
    Ok(())
}

/// The command removes its temporary folder last, once Pulumi has ended.
#[then("soon the command has left nothing behind")]
async fn leaves_nothing(world: &mut World) -> Result<()> {
    let is_ours = |entry: std::fs::DirEntry| entry.file_name().to_string_lossy().starts_with("agentcloud-infra-");
    let folder = world.folder.join(TEMPORARY);
    eventually("the end of its temporary folder", async || Ok(!std::fs::read_dir(&folder)?.flatten().any(is_ours)))
        .await
}

#[then(regex = r#"^no temporary file holds "(.+)"$"#)]
fn not_in_temporary_files(world: &mut World, text: String) -> Result<()> {
    let mut search = std::process::Command::new("grep");
    let found = search.args(["-rlsF", "-e", &text]).arg(world.folder.join(TEMPORARY)).output()?.stdout;
    ensure!(found.is_empty(), "it is in {}", String::from_utf8_lossy(&found));
    Ok(())
}

#[then("the output has these lines:")]
fn has_lines(world: &mut World, step: &Step) -> Result<()> {
    let expected = world.expand(docstring(step)?)?;
    ensure!(world.last.text.contains(&expected), "it does not");
    Ok(())
}

/// The command line, with a terminal of its own.
pub fn at_terminal(line: &str) -> Result<String> {
    Ok(match cfg!(target_os = "macos") {
        true => format!("script -q /dev/null {line}"),
        false => format!("script -qec {} /dev/null", shlex::try_quote(line)?),
    })
}

/// Each row of the table is a question's text and the answer to it.
#[when(regex = r"^at a terminal I run agentcloud-infra (.+?)(, which fails(?: with \w+)?)?:$")]
async fn answer_at_terminal(world: &mut World, arguments: String, ending: Ending, step: &Step) -> Result<()> {
    let line = prepare_infra(world, &arguments)?;
    answer_questions(world, &line, rows(step)?, &ending).await
}

pub async fn answer_questions(world: &mut World, line: &str, rows: &[Vec<String>], ending: &Ending) -> Result<()> {
    let at_terminal = at_terminal(line)?;
    // Input stays open until the question is asked, as its end would be an answer too.
    let answer =
        |row: &Vec<String>| format!("until grep -qs '{}' terminal.log; do sleep 0.1; done; echo {};", row[0], row[1]);
    let typing: String = rows.iter().map(answer).collect();
    let line = format!(
        "rm -f terminal.log; ({typing}) | {at_terminal} >terminal.log; status=$?; cat terminal.log; exit $status"
    );
    run_line(world, &line, ending).await
}
