//! The real Pulumi CLI: its stack, its events and its state.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs;
use std::path::{Path, PathBuf};

use agentcloud_toolbox::{copy_tree, pulumi::isolation};
use anyhow::{Result, ensure};
use serde_json::json;
use tokio::sync::Mutex;

use crate::catalog::ResourceType;
use crate::outcome::{Resource, Step};
use crate::program::{Program, parse_yaml};
use crate::shell::Shell;
use crate::shown::{Action, ShownStep};
use crate::{Json, Object, Variables, items, members, text};

pub const STACK_FILE: &str = "Pulumi.dev.yaml";

/// Whether the oldest engine has made a stack, and its secrets provider.
type KindOfStack = (bool, &'static str);

/// A new stack `dev` of each kind. Copying one saves a scenario a call of the CLI.
#[derive(Default)]
pub struct NewStacks(Mutex<BTreeMap<KindOfStack, PathBuf>>);

impl NewStacks {
    pub async fn copy_to(
        &self,
        folder: &Path,
        shell: &Shell,
        environment: &Variables,
        kind: KindOfStack,
    ) -> Result<()> {
        let make = async || {
            let template = tempfile::tempdir_in(&shell.folder)?.keep();
            let mut variables = environment.clone();
            variables.extend(isolation(&template)?);
            Program::default().write(&template)?;
            let line = format!("pulumi stack init dev --secrets-provider {}", kind.1);
            let finished = shell.start(&template, &variables, &line)?.finish().await?;
            ensure!(finished.status == "0", "pulumi stack init failed: {}", finished.stderr);
            Ok(template)
        };
        let mut templates = self.0.lock().await;
        let template = match templates.entry(kind) {
            Entry::Occupied(made) => made.into_mut(),
            Entry::Vacant(place) => place.insert(make().await?),
        };
        copy_tree(&template.join("backend"), &folder.join("backend"))?;
        fs::copy(template.join(STACK_FILE), folder.join("project").join(STACK_FILE))?;
        Ok(())
    }
}

/// Whether the command works on the scenario's program and stack.
pub fn needs_stack(arguments: &str) -> bool {
    !["plugin ", "package ", "login ", "stack ls"].iter().any(|command| arguments.starts_with(command))
}

/// Null removes a key.
pub fn write_config(project: &Path, config: &Object) -> Result<()> {
    let mut stack = parse_yaml(&fs::read_to_string(project.join(STACK_FILE))?)?;
    let mut merged = stack["config"].as_object().cloned().unwrap_or_default();
    merged.extend(config.clone());
    merged.retain(|_, value| !value.is_null());
    stack["config"] = merged.into();
    Ok(fs::write(project.join(STACK_FILE), serde_norway::to_string(&stack)?)?)
}

/// Adds the flags that every scenario wants. `up --preview` is ours, for an `up` with its own preview.
pub fn command_line(arguments: &str, event_log: &Path) -> String {
    let (command, rest) = arguments.split_once(' ').unwrap_or((arguments, ""));
    let events = format!("--stack dev --non-interactive --color never --event-log {}", event_log.display());
    let flags = match command {
        "preview" => events,
        "up" if rest.contains("--preview") => format!("--yes {events}"),
        "up" | "refresh" | "destroy" | "import" => format!("--yes --skip-preview {events}"),
        _ => return format!("exec pulumi {arguments} --non-interactive"),
    };
    format!("exec pulumi {command} {flags} {}", rest.replace("--preview", ""))
}

fn kind_and_name(resource: &Json) -> Option<(&'static ResourceType, String)> {
    let kind = ResourceType::named(text(&resource["type"]).strip_prefix("agentcloud:index:")?).ok()?;
    Some((kind, text(&resource["urn"]).splitn(4, "::").last()?.to_owned()))
}

/// One step per resource, from the engine's events.
pub fn steps(event_log: &str) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for event in event_log.lines().filter_map(|line| serde_json::from_str::<Json>(line).ok()) {
        let before = &event["resourcePreEvent"]["metadata"];
        let after = &event["resOutputsEvent"]["metadata"];
        let Some((_, name)) = kind_and_name(before).or_else(|| kind_and_name(after)) else { continue };
        let index = steps.iter().position(|step| step.name == name).unwrap_or_else(|| {
            steps.push(Step { name, operation: "same".into(), ..Step::default() });
            steps.len() - 1
        });
        let step = &mut steps[index];
        if after["new"]["outputs"].is_object() && after["op"] != "replace" {
            step.outputs = after["new"]["outputs"].clone();
            step.outputs["id"] = after["new"]["id"].clone();
        }
        step.has_imported |= text(&before["op"]).starts_with("import");
        step.operation = match (step.operation.as_str(), text(&before["op"])) {
            (_, "" | "refresh" | "same") => continue,
            ("same", "delete-replaced") | ("delete-first replace", _) => "delete-first replace",
            (_, "create-replacement" | "replace" | "delete-replaced") => "replace",
            (_, operation) => operation,
        }
        .to_owned();
        step.properties.extend(members(&before["detailedDiff"]).map(|(property, _)| property.clone()));
        step.properties.sort();
        step.properties.dedup();
    }
    steps
}

/// The steps that the engine began, from its events. Those of a preview do not count.
pub fn shown_steps(event_log: &str, program: &Program) -> Vec<ShownStep> {
    let step = |line: &str| {
        let event = serde_json::from_str::<Json>(line).ok()?["resourcePreEvent"].take();
        let step = Some(&event["metadata"]).filter(|_| event["planning"] != true)?;
        let (kind, name) = kind_and_name(step)?;
        let action = match text(&step["op"]) {
            "create" | "create-replacement" => Action::Create,
            "update" => Action::Update,
            "delete" | "delete-replaced" => Action::Delete,
            _ => return None,
        };
        let ignored = program.0.get(&name).map_or(&[][..], |entry| items(&entry["options"]["ignoreChanges"]));
        Some(ShownStep {
            action,
            kind,
            properties: members(&step["detailedDiff"]).map(|(property, _)| property.clone()).collect(),
            inputs: step["new"]["inputs"].clone(),
            old_outputs: step["old"]["outputs"].clone(),
            ignored: ignored.iter().map(|path| text(path).to_owned()).collect(),
        })
    };
    event_log.lines().filter(|line| line.contains("resourcePreEvent")).filter_map(step).collect()
}

/// Whether a preview compared the program with exactly this state. Events mask secrets, so with one the answer is no.
pub fn has_previewed_exactly(event_log: &str, state: &[Resource]) -> bool {
    let compared = |line: &str| {
        let step = serde_json::from_str::<Json>(line).ok()?["resourcePreEvent"]["metadata"].take();
        (step["op"] == "same" && kind_and_name(&step).is_some()).then(|| step["old"].clone())
    };
    let compared: Vec<Json> = event_log.lines().filter_map(compared).collect();
    let is_as_saved = |saved: &Resource| {
        let is_it =
            |old: &Json| old["id"] == saved.id && old["inputs"] == saved.inputs && old["outputs"] == saved.outputs;
        !saved.unfinished && !saved.awaits_replacement && compared.iter().any(is_it)
    };
    !state.is_empty() && state.len() == compared.len() && state.iter().all(is_as_saved)
}

/// The deployment of the one stack among a backend's files.
pub fn deployment(backend: &BTreeMap<PathBuf, Vec<u8>>) -> Result<Json> {
    let is_stack =
        |path: &Path| path.starts_with(".pulumi/stacks") && path.extension().is_some_and(|end| end == "json");
    match backend.iter().find(|(path, _)| is_stack(path)) {
        Some((_, content)) => {
            let mut checkpoint = serde_json::from_slice::<Json>(content)?["checkpoint"].take();
            // The oldest engine spells it so after a `pulumi state` command.
            let latest = if checkpoint["Latest"].is_null() { "latest" } else { "Latest" };
            Ok(checkpoint[latest].take())
        }
        None => Ok(json!({})),
    }
}

pub fn resources(deployment: &Json) -> Vec<Resource> {
    let resource = |found: &Json| {
        let (kind, name) = kind_and_name(found)?;
        let id = text(&found["id"]).to_owned();
        let inputs = found["inputs"].clone();
        let outputs = found["outputs"].clone();
        Some(Resource {
            id,
            inputs,
            outputs,
            doomed: found["delete"] == true,
            unfinished: found["initErrors"].is_array(),
            awaits_replacement: found["pendingReplacement"] == true,
            ..Resource::new(&name, kind)
        })
    };
    items(&deployment["resources"]).iter().filter_map(resource).collect()
}
