//! Steps that go through every input of every resource. They draw the inputs from the schema, so none is missed.

use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use cucumber::{given, then, when};
use heck::ToSnakeCase;
use serde_json::json;

use super::arguments::rows;
use super::commands::run_over_grpc;
use super::results::output_says;
use super::trials::Trials;
use crate::catalog::{Change, ResourceType, TYPES};
use crate::outcome::Ending;
use crate::pattern::{expect, is_secret, revealed};
use crate::program::{Program, dependencies};
use crate::world::World;
use crate::{Json, items, members, text};

pub struct Input {
    pub sample: String,
    kind: &'static ResourceType,
    name: &'static str,
    schema: &'static Json,
    pub change: &'static Change,
}

impl Input {
    pub fn path(&self) -> String {
        format!("{}.{}", self.sample, self.name)
    }

    /// A program with the input's sample, its dependencies, and any resource of `others` that the new value needs.
    pub fn program_among(&self, others: &Program) -> Result<Program> {
        let mut program = Program::samples("s")?.extract(&self.sample, "")?;
        self.make_room(&mut program, "")?;
        for name in dependencies(&self.change.to) {
            program.0.extend(others.extract(&name, "")?.0);
        }
        Ok(program)
    }

    /// Removes the sample's other input that the new value would contradict, if there is one.
    fn make_room(&self, program: &mut Program, prefix: &str) -> Result<()> {
        self.change.without.iter().try_for_each(|other| program.set(&format!("{prefix}{}.{other}", self.sample), None))
    }

    fn is_required(&self) -> bool {
        items(&self.kind.schema()["requiredInputs"]).contains(&self.name.into())
    }
}

/// All but `projectId`, which has rules of its own.
pub fn all_inputs() -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for kind in TYPES.iter() {
        for (name, schema) in members(&kind.schema()["inputProperties"]).filter(|(name, _)| *name != "projectId") {
            ensure!(!kind.inputs[name].is_null(), "catalog.yaml does not set {}.{name}", kind.sample);
            let change = kind.changes.get(name).with_context(|| format!("catalog.yaml has no change of {name}"))?;
            inputs.push(Input { sample: kind.sample.to_owned(), kind, name, schema, change });
        }
    }
    Ok(inputs)
}

/// Each input gets a copy of its sample, so that one command tries them all.
#[when("I deploy a resource for each input, and then change that one input")]
async fn change_each_in_a_copy(world: &mut World) -> Result<()> {
    let mut edits = Vec::new();
    for (index, input) in all_inputs()?.iter().enumerate() {
        let prefix = format!("r{index}-");
        world.program.0.extend(Program::samples(&format!("r{index}"))?.extract(&input.sample, &prefix)?.0);
        input.make_room(&mut world.program, &prefix)?;
        edits.push((prefix + &input.path(), input.change.to.clone()));
    }
    world.pulumi("up").await?.succeeded()?;
    edits.into_iter().try_for_each(|(path, value)| world.program.set(&path, Some(value)))
}

#[then("each of those resources is replaced or updated as the catalog says, for that input alone")]
fn changes_are_the_catalogs(world: &mut World) -> Result<()> {
    let mut expected = json!({});
    for (index, Input { sample, name, change, .. }) in all_inputs()?.iter().enumerate() {
        expected[format!("r{index}-{sample}")] = format!("{} {name}", change.effect).into();
    }
    ensure!(world.last.changes() == expected, "the changes are {:#}", world.last.changes());
    Ok(())
}

/// Removes the input, checks the effect that the catalog gives for that, and puts the input back.
async fn remove_and_restore(world: &mut World, input: &Input) -> Result<&'static str> {
    let effect = input.change.removed.as_deref().context("catalog.yaml does not say what removing it does")?;
    let on_platform = async |world: &World| {
        let found = world.platform.find(world.variable(&input.sample)?).await?;
        anyhow::Ok(found.object[input.name.to_snake_case()].clone())
    };
    let full = world.program.clone();
    let before = on_platform(world).await?;
    input.make_room(&mut world.program, "")?;
    world.program.set(&input.path(), None)?;
    run_over_grpc(world, "up".into(), if effect == "is refused" { Ending::Failure } else { Ending::Success }).await?;
    let (wanted, ending) = match effect {
        "stands" => (before, "the platform keeps its value, and no request is sent"),
        "is refused" => (before, "the update fails, and the platform keeps its value"),
        "clears" => (Json::Null, "the platform's value is cleared"),
        other => (other.strip_prefix("becomes ").context("an effect")?.into(), "the platform gets the default"),
    };
    expect(&wanted, &on_platform(world).await?)?;
    ensure!(effect != "stands" || world.last.requests.is_empty(), "a request was sent");
    world.program = full;
    run_over_grpc(world, "up".into(), Ending::Success).await?;
    Ok(ending)
}

#[when("I remove each optional input in turn")]
async fn remove_each(world: &mut World) -> Result<()> {
    let mut trials = Trials::default();
    for input in all_inputs()?.iter().filter(|input| !input.is_required()) {
        if !trials.record(input.path(), remove_and_restore(world, input).await) {
            break;
        }
    }
    trials.finish(world);
    Ok(())
}

async fn preview_with(world: &mut World, input: &Input, value: Option<Json>, ending: Ending) -> Result<()> {
    let full = world.program.clone();
    world.program.set(&input.path(), value)?;
    run_over_grpc(world, "preview".into(), ending).await?;
    world.program = full;
    ensure!(world.last.requests.is_empty(), "a request was sent");
    Ok(())
}

async fn preview_wrong_values(world: &mut World, input: &Input, table: &[Vec<String>]) -> Result<&'static str> {
    let kind = match text(&input.schema["type"]) {
        "string" if input.name.ends_with("Type") && input.name != "sourceType" => "closed set",
        kind @ ("string" | "integer" | "number" | "array") => kind,
        _ => "object",
    };
    let row = table.iter().find(|row| row[0] == kind).with_context(|| format!("the table has no row for {kind}"))?;
    let wrong_values = world.yaml(&row[1])?;
    let allowed = &row[2];
    let needs_text = input.schema["type"] == "string" && (input.is_required() || input.name == "name");
    for value in items(&wrong_values).iter().cloned().chain(needs_text.then(|| json!(""))) {
        preview_with(world, input, Some(value), Ending::Failure).await?;
        output_says(world, "says".into(), format!("{} must be {allowed}", input.name))?;
    }
    if input.is_required() {
        preview_with(world, input, None, Ending::Failure).await?;
        output_says(world, "says".into(), format!("{} is required: {allowed}", input.name))?;
    }
    Ok("each preview fails with no request, and names the input and what is allowed")
}

#[when("I preview each input in turn with these wrong values, and a required one also empty and left out:")]
async fn each_with_wrong_values(world: &mut World, step: &Step) -> Result<()> {
    let mut trials = Trials::default();
    for input in all_inputs()? {
        if !trials.record(input.path(), preview_wrong_values(world, &input, rows(step)?).await) {
            break;
        }
    }
    trials.finish(world);
    Ok(())
}

async fn preview_unknown(world: &mut World, input: &Input) -> Result<&'static str> {
    let (operation, ending) = match input.schema["willReplaceOnChanges"] == true {
        _ if world.state.is_empty() => ("create", "a create with that input unknown"),
        true => ("*replace", "a replacement with that input unknown"),
        false => ("update", "an update with that input unknown"),
    };
    // A secret's key is part of its ID, so it cannot be secret.
    let secret = (input.name != "key").then(|| json!({"fn::secret": "(unknown)"}));
    for value in [json!("(unknown)")].into_iter().chain(secret) {
        preview_with(world, input, Some(value), Ending::Success).await?;
        let step = world.last.steps.iter().find(|step| step.name == input.sample).context("it has no step")?;
        let previewed = json!({"step": step.operation, "value": revealed(&step.outputs[input.name])});
        expect(&json!({"step": operation, "value": "(unknown)"}), &previewed)?;
        if operation == "update" {
            let id_output = input.kind.id_output;
            let gets_a_new_id = matches!(id_output, "ruleId" | "deploymentId");
            let id = if gets_a_new_id { "(unknown)" } else { world.variable(&input.sample)? };
            expect(&json!({id_output: id}), &step.outputs)?;
        }
    }
    Ok(ending)
}

#[when("I preview each input in turn as unknown, both plain and secret")]
async fn each_as_unknown(world: &mut World) -> Result<()> {
    let mut trials = Trials::default();
    for input in all_inputs()? {
        if !trials.record(input.path(), preview_unknown(world, &input).await) {
            break;
        }
    }
    trials.finish(world);
    Ok(())
}

#[given("every input but the secret's key is marked secret")]
#[when("every input but the secret's key is marked secret")]
fn mark_all_secret(world: &mut World) -> Result<()> {
    for input in all_inputs()?.iter().filter(|input| input.name != "key") {
        let value = &mut world.program.0[&input.sample][input.kind.name][input.name];
        *value = json!({"fn::secret": value.take()});
    }
    Ok(())
}

#[then("every input but the secret's key is secret in state, as input and as output")]
fn all_are_secret(world: &mut World) -> Result<()> {
    for input in all_inputs()?.iter().filter(|input| input.name != "key") {
        let resource = world.resource(&input.sample)?;
        ensure!(
            is_secret(&resource.inputs[input.name]) && is_secret(&resource.outputs[input.name]),
            "{} is plain",
            input.path()
        );
    }
    Ok(())
}
