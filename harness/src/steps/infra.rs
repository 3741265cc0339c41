//! The infra command and its backend.

use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use cucumber::{given, then, when};
use reqwest::Method;
use serde_json::json;

use super::commands::run_command;
use crate::pattern::expect;
use crate::postgres::Postgres;
use crate::program::Program;
use crate::suite::is_strict;
use crate::world::{World, ensure_ending};
use crate::{items, members};

async fn name_backend(world: &mut World, url: String) -> Result<()> {
    // The command has to ignore this one.
    let unwanted = world.folder.join("unwanted-backend");
    std::fs::create_dir_all(&unwanted)?;
    world.environment.insert("PULUMI_BACKEND_URL".into(), format!("file://{}", unwanted.display()));
    world.environment.insert("AC_ALLOW_UNSIGNED".into(), "1".into());
    world.environment.remove("PULUMI_DEBUG_COMMANDS");
    world.platform.control(Method::PATCH, "settings", json!({"backend_url": url})).await?;
    world.variables.insert("backend".into(), url);
    Ok(())
}

/// It is the folder that the harness reads state from.
#[given("the platform names a file backend")]
async fn file_backend(world: &mut World) -> Result<()> {
    name_backend(world, format!("file://{}/backend", world.folder.display())).await
}

#[given("the platform names a PostgreSQL backend, with a password in its URL")]
async fn postgres_backend(world: &mut World) -> Result<()> {
    let Some(programs) = Postgres::find_programs() else {
        ensure!(!is_strict(), "PostgreSQL is not installed, and AC_CONFORMANCE_STRICT demands it");
        println!("PostgreSQL is not installed, so this scenario uses a file backend.");
        return file_backend(world).await;
    };
    let server = tokio::task::spawn_blocking(|| Postgres::start(programs)).await??;
    let url = world.postgres.insert(server).url.clone();
    name_backend(world, url).await
}

/// Runs the built command on the program, if the scenario has one.
#[given(regex = r"^I have run agentcloud-infra (.+)()$")]
#[when(regex = r"^I run agentcloud-infra (.+?)(, which fails(?: with \d+)?)?$")]
async fn run_infra(world: &mut World, arguments: String, ending: String) -> Result<()> {
    if !world.has_own_stack {
        world.program.write(&world.project)?;
    }
    world.note_held_objects();
    let command = world.variables.get("infra").map_or("agentcloud-infra", String::as_str).to_owned();
    run_command(world, format!("exec {command} {arguments}"), ending.clone()).await?;
    let operation = arguments.split(' ').next().filter(|_| ending.is_empty() && !arguments.contains("--cwd"));
    match operation {
        Some("apply") if !world.waives_empty_preview() => {
            let plan = world.command(&format!("{command} pulumi -- preview --refresh --expect-no-changes")).await?;
            ensure_ending(&plan, "").context("a refreshed preview after apply is not empty")
        }
        Some("destroy") => world.check_after("destroy", false).await,
        _ => Ok(()),
    }
}

#[given("the project's files are the user's own from here on")]
fn own_files(world: &mut World) {
    world.has_own_stack = true;
}

#[given(regex = r"^the platform has (\d+) objects of each type, made outside the stack$")]
async fn many_made_outside(world: &mut World, count: usize) -> Result<()> {
    let program = std::mem::replace(&mut world.program, Program::copies_of_samples(count)?);
    ensure_ending(&world.grpc("up").await?, "")?;
    world.program = program;
    world.state.clear();
    Ok(())
}

#[then(regex = r"^the result counts exactly the changes (\{.*\})$")]
fn counts(world: &mut World, expected: String) -> Result<()> {
    let actual: crate::Json = members(&world.last.result["changes"])
        .filter(|(_, count)| **count != 0)
        .map(|(key, count)| (key, count.clone()))
        .collect();
    ensure!(world.yaml(&expected)? == actual, "they are {actual}");
    Ok(())
}

#[then(regex = r"^the result has (\d+) entries under (\w+)$")]
fn entries(world: &mut World, count: usize, list: String) -> Result<()> {
    expect(&count.into(), &items(&world.last.result[&list]).len().into())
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

#[given("the harness writes the program")]
fn write_program(world: &mut World) -> Result<()> {
    world.program.write(&world.project)
}

/// Each row of the table is a question's text and the answer to it.
#[when(regex = r"^I run `(.+)` at a terminal(, which fails)?:$")]
async fn answer_at_terminal(world: &mut World, line: String, ending: String, step: &Step) -> Result<()> {
    let at_terminal = if cfg!(target_os = "macos") {
        format!("script -q /dev/null {line}")
    } else {
        format!("script -qec '{line}' /dev/null")
    };
    // Input stays open until the question is asked, as its end would be an answer too.
    let answer =
        |row: &Vec<String>| format!("until grep -qs '{}' terminal.log; do sleep 0.1; done; echo {};", row[0], row[1]);
    let typing: String = step.table().context("the step has no table")?.rows.iter().map(answer).collect();
    let line = format!(
        "rm -f terminal.log; ({typing}) | {at_terminal} >terminal.log; status=$?; cat terminal.log; exit $status"
    );
    run_command(world, line, ending).await
}
