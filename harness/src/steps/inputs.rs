//! Checks that go through every input of every resource. They draw the inputs from the schema, so none is missed.

use anyhow::{Context, Result, ensure};
use cucumber::then;
use heck::ToSnakeCase;
use serde_json::json;

use super::commands::{run_over_grpc, run_pulumi};
use super::results::output_says;
use crate::catalog::{Change, ResourceType, TYPES};
use crate::outcome::Ending;
use crate::pattern::{expect, is_secret};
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

    /// The input's sample with what it refers to, and those of `others` that its change refers to.
    pub fn program_among(&self, others: &Program) -> Result<Program> {
        let mut program = Program::samples("s")?.extract(&self.sample, "")?;
        self.make_room(&mut program, "")?;
        for name in dependencies(&self.change.to) {
            program.0.extend(others.extract(&name, "")?.0);
        }
        Ok(program)
    }

    /// Removes the input that the change cannot go with, if there is one.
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

/// Each input gets a copy of its sample, so that one `up` tries them all.
#[then("each input, changed alone, has the effect that the catalog gives")]
async fn changes(world: &mut World) -> Result<()> {
    let (mut edits, mut expected) = (Vec::new(), json!({}));
    for (index, input) in all_inputs()?.iter().enumerate() {
        let Input { sample, name, change, .. } = input;
        world.program.0.extend(Program::samples(&format!("r{index}"))?.extract(sample, &format!("r{index}-"))?.0);
        input.make_room(&mut world.program, &format!("r{index}-"))?;
        edits.push((format!("r{index}-{}", input.path()), change.to.clone()));
        expected[format!("r{index}-{sample}")] = format!("{} {name}", change.effect).into();
    }
    world.pulumi("up").await?.succeeded()?;
    edits.into_iter().try_for_each(|(path, value)| world.program.set(&path, Some(value)))?;
    for command in ["preview", "up"] {
        run_pulumi(world, command.into(), Ending::Success).await?;
        ensure!(world.last.changes() == expected, "{command} has the changes {:#}", world.last.changes());
    }
    Ok(())
}

#[then("each optional input, removed alone, has the effect that the catalog gives")]
async fn removals(world: &mut World) -> Result<()> {
    let full = world.program.clone();
    for input in all_inputs()?.iter().filter(|input| !input.is_required()) {
        let (sample, property, path) = (input.sample.as_str(), input.name, input.path());
        let effect = input.change.removed.as_deref().with_context(|| format!("catalog.yaml does not remove {path}"))?;
        let on_platform = async |world: &World| {
            Ok::<_, anyhow::Error>(
                world.platform.find(world.variable(sample)?).await?.object[property.to_snake_case()].clone(),
            )
        };
        let before = on_platform(world).await?;
        input.make_room(&mut world.program, "")?;
        world.program.set(&path, None)?;
        run_over_grpc(world, "up".into(), if effect == "is refused" { Ending::Failure } else { Ending::Success })
            .await?;
        let wanted = match effect {
            "stands" | "is refused" => before,
            "clears" => Json::Null,
            other => other.strip_prefix("becomes ").context("an effect")?.into(),
        };
        expect(&wanted, &on_platform(world).await?).map_err(|error| anyhow::anyhow!("{path}: {error}"))?;
        ensure!(effect != "stands" || world.last.requests.is_empty(), "removing {path} sent a request");
        world.program = full.clone();
        run_over_grpc(world, "up".into(), Ending::Success).await?;
    }
    Ok(())
}

async fn preview_with(world: &mut World, input: &Input, value: Option<Json>, ending: Ending) -> Result<()> {
    let full = world.program.clone();
    world.program.set(&input.path(), value)?;
    run_over_grpc(world, "preview".into(), ending)
        .await
        .map_err(|error| anyhow::anyhow!("{}: {error}", input.path()))?;
    world.program = full;
    ensure!(world.last.requests.is_empty(), "{} sent a request", input.path());
    Ok(())
}

#[then("every input refuses a value of another type, and every required one its absence, by name")]
async fn bad_values(world: &mut World) -> Result<()> {
    for input in all_inputs()? {
        let (wrong, allowed) = match text(&input.schema["type"]) {
            "string" if input.name.ends_with("Type") && input.name != "sourceType" => (json!([7, "other"]), "one of"),
            "string" => (json!([7, ["a"]]), "a string"),
            "integer" => (json!(["7", 1.5, 1e30]), "an integer"),
            "number" => (json!(["7", true]), "a number"),
            "array" => (json!(["a", [7], []]), "a list of at least one string"),
            _ => (json!(["{}", []]), "an object"),
        };
        let empty =
            (input.schema["type"] == "string" && (input.is_required() || input.name == "name")).then(|| json!(""));
        for value in items(&wrong).iter().cloned().chain(empty) {
            preview_with(world, &input, Some(value), Ending::Failure).await?;
            output_says(world, "says".into(), format!("{} must be {allowed}", input.name))?;
        }
        if input.is_required() {
            preview_with(world, &input, None, Ending::Failure).await?;
            output_says(world, "says".into(), format!("{} is required: {allowed}", input.name))?;
        }
    }
    Ok(())
}

#[then("every input may be unknown in a preview, plain or secret")]
async fn unknown_values(world: &mut World) -> Result<()> {
    for input in all_inputs()? {
        let secret = (input.name != "key").then(|| json!({"fn::secret": "(unknown)"}));
        for value in [json!("(unknown)")].into_iter().chain(secret) {
            preview_with(world, &input, Some(value), Ending::Success).await?;
            let step = world.last.steps.iter().find(|step| step.name == input.sample).context("a step")?;
            let operation = match input.schema["willReplaceOnChanges"] == true {
                _ if world.state.is_empty() => "create",
                true => "*replace",
                false => "update",
            };
            let previewed =
                json!({"step": step.operation, "value": crate::pattern::revealed(&step.outputs[input.name])});
            expect(&json!({"step": operation, "value": "(unknown)"}), &previewed)
                .map_err(|error| anyhow::anyhow!("{}: {error}", input.path()))?;
            let id_output = input.kind.id_output;
            if operation == "update" {
                let id = if matches!(id_output, "ruleId" | "deploymentId") {
                    "(unknown)"
                } else {
                    world.variable(&input.sample)?
                };
                expect(&json!({id_output: id}), &step.outputs)?;
            }
        }
    }
    Ok(())
}

#[cucumber::given("every input but the secret's key is marked secret")]
#[cucumber::when("every input but the secret's key is marked secret")]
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
