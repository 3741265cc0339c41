//! What happens around the infra command while it runs.

use anyhow::{Result, ensure};
use cucumber::{given, when};

use super::commands::run_line;
use super::files::write_script;
use super::infra::{at_terminal, prepare_infra};
use crate::outcome::Ending;
use crate::shell::eventually;
use crate::world::World;

/// Puts a script in front of Pulumi that runs these lines of shell first.
fn wrap_pulumi(world: &mut World, lines: &str) -> Result<()> {
    let pulumi = which::which_in("pulumi", world.environment.get("PATH"), &world.project)?;
    let folder = tempfile::tempdir_in(&world.folder)?.keep();
    write_script(&folder.join("pulumi"), &format!("{lines}\nexec {} \"$@\"", pulumi.display()))?;
    world.put_first_on_path(&folder);
    Ok(())
}

/// Runs the command once a preview has succeeded, before its caller sees it end.
fn after_each_preview(world: &mut World, command: &str) -> Result<()> {
    let pulumi = which::which_in("pulumi", world.environment.get("PATH"), &world.project)?;
    wrap_pulumi(world, &format!("if [ \"$1\" = preview ]; then {} \"$@\" && {command}; exit; fi", pulumi.display()))
}

#[given("Pulumi can be killed")]
fn note_pulumis_process(world: &mut World) -> Result<()> {
    wrap_pulumi(world, &format!("[ \"$1\" = up ] && echo $$ >{}/pulumi.pid", world.folder.display()))
}

/// Under a limit on the size of files, writes fail as they do on a full disk.
#[when("the temporary folder has room for only the start of Pulumi's events")]
fn limit_files(world: &mut World) -> Result<()> {
    wrap_pulumi(world, "ulimit -f 3")
}

#[when(regex = r"^onto a full disk I run agentcloud-infra (.+?)(, which fails(?: with \w+)?)?$")]
async fn onto_full_disk(world: &mut World, arguments: String, ending: Ending) -> Result<()> {
    let line = prepare_infra(world, &arguments)?;
    run_line(world, &format!("exec {line} >/dev/full"), &ending).await
}

#[when("I save the program")]
fn save_program(world: &mut World) -> Result<()> {
    world.write_program_if_changed()
}

#[when(regex = r#"^someone removes "(\w+)" from the program just as Pulumi ends its preview$"#)]
fn edit_program_late(world: &mut World, name: String) -> Result<()> {
    let edited = world.folder.join("edited");
    let mut program = world.program.clone();
    std::fs::create_dir(&edited)?;
    program.set(&name, None)?;
    program.write(&edited)?;
    after_each_preview(world, &format!("cp {}/* .", edited.display()))
}

/// No plan shows this change, so `apply` can find it only by reading the state again before it updates.
#[when("someone protects every resource just as Pulumi ends its preview")]
fn change_state_late(world: &mut World) -> Result<()> {
    after_each_preview(world, "pulumi state protect --all --yes")
}

#[when(regex = r#"^at a terminal I start agentcloud-infra (.+), and it asks "(.+)"$"#)]
async fn start_at_terminal(world: &mut World, arguments: String, question: String) -> Result<()> {
    let log = world.folder.join("question.log");
    let answer = world.folder.join("answer");
    for file in [&log, &answer] {
        std::fs::write(file, "")?;
    }
    let command = at_terminal(&prepare_infra(world, &arguments)?)?;
    let typing = format!("until [ -s {0} ]; do sleep 0.05; done; cat {0}", answer.display());
    let line = format!("({typing}) | {command} >{0}; status=$?; cat {0}; exit $status", log.display());
    world.running = Some(world.start_command(&line)?);
    eventually(&question, async || Ok(String::from_utf8_lossy(&std::fs::read(&log)?).contains(&question))).await
}

#[when(regex = r#"^I answer "(.+)"$"#)]
fn type_answer(world: &mut World, answer: String) -> Result<()> {
    Ok(std::fs::write(world.folder.join("answer"), answer + "\n")?)
}

/// A shell reads each, as it would when the user pastes it.
#[when("I run each command that the hints give")]
async fn follow_hints(world: &mut World) -> Result<()> {
    let hints = world.last.text.lines().filter(|line| line.contains("hint: "));
    let commands: Vec<String> = hints.filter_map(|line| Some(line.split_once("run: ")?.1.to_owned())).collect();
    ensure!(!commands.is_empty(), "they give none");
    for command in commands {
        run_line(world, &command, &Ending::Success).await?;
    }
    Ok(())
}
