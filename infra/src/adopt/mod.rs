//! `adopt`: brings what a project has under the stack, and writes the program for it.

mod declarations;
mod language;

use std::collections::HashSet;

use agentcloud_protocol::{Id, split_urn};
use anyhow::{Context, Result};
use heck::ToSnakeCase;
use serde_json::{Map, json};

use self::language::Program;
use crate::preview::preview;
use crate::prompt::Consent;
use crate::report::{Report, Unmanaged};
use crate::schema::Schema;
use crate::stack::Stack;
use crate::state::{Resource, State};

const DEPLOYMENT: &str = "agentcloud:index:ServiceDeploymentResource";

struct Candidate {
    token: String,
    id: String,
    name: String,
}

pub async fn run(stack: Stack<'_>, version: &str, consent: Consent, report: &mut Report) -> Result<()> {
    let program = Program::locate(&stack.project)?;
    let (schema, before) = (stack.plugin.schema().await?, stack.state().await?);
    let mut candidates = candidates(&stack, &schema, &before).await?;
    if candidates.is_empty() {
        report.summary.push(format!("The stack holds all that {} has.", stack.project_id));
        return Ok(());
    }
    // What the program declares already would be declared twice.
    let preview = preview(&stack, &[], report).await?;
    if !report.conflicts.is_empty() {
        report.summary.push("Nothing was adopted. Import these first, or take them out of the program.".into());
        return Ok(());
    }
    let taken = before.resources.iter().map(|held| &held.urn).chain(preview.planned.iter().map(|step| &step.urn));
    let taken = taken.map(|urn| split_urn(urn).1.to_owned());
    make_names_unique(&mut candidates, taken.collect());
    consent
        .obtain(&format!("Import {} objects from {}, and add them to the program?", candidates.len(), stack.project_id))
        .await?;

    // An SDK asks for its own version of the plugin, and a YAML program for none.
    let version = (!matches!(program, Program::Yaml(_))).then_some(version);
    let entries: Vec<_> = candidates
        .iter()
        .map(|found| json!({"type": found.token, "name": found.name, "id": found.id, "version": version}))
        .collect();
    let file = stack.pulumi.scratch.path().join("import.json");
    std::fs::write(&file, json!({"resources": entries}).to_string())?;
    // All is protected until the first apply, so if we are killed before the program is written, nothing gets deleted.
    let file = file.to_str().context("the temporary folder's path is not UTF-8")?;
    let events = stack
        .pulumi
        .operate(&["import", "--file", file, "--protect", "--generate-code=false", "--yes", "--skip-preview"])
        .await?;

    // Even after a failure, what was imported has to be in the program.
    let names: HashSet<&str> = candidates.iter().map(|found| found.name.as_str()).collect();
    let mut imported = stack.state().await?.resources;
    imported.retain(|resource| schema.resources.contains_key(&resource.r#type) && names.contains(resource.name()));
    if !imported.is_empty() {
        let written = program.add(&declarations::declare(&imported, &schema))?;
        report.summary.push(format!("Adopted {} objects into {}.", imported.len(), written.display()));
    }
    for resource in &imported {
        let write_only = schema.resources[&resource.r#type].write_only_inputs();
        report.unmanaged.extend(
            write_only.map(|property| Unmanaged { resource: resource.name().into(), property: property.clone() }),
        );
    }
    report.record(&events)
}

async fn candidates(stack: &Stack<'_>, schema: &Schema, state: &State) -> Result<Vec<Candidate>> {
    let (held, mut candidates) = (state.held_ids(schema), Vec::new());
    let service_of = |deployment: &Resource| {
        deployment.text_input("serviceId").map(|service| Id::split(service).map_or(service, |id| id.bare).to_owned())
    };
    let deployed: HashSet<_> =
        state.resources.iter().filter(|found| found.r#type == DEPLOYMENT).map(service_of).collect();
    for token in schema.resources.keys() {
        for found in
            stack.plugin.list(token, Map::new()).await?.into_iter().rev().filter(|found| !held.contains(&found.id))
        {
            // A deployment from outside is drift of the stack's own. As a second resource, the two would take turns.
            if token == DEPLOYMENT
                && !deployed.is_empty()
                && deployed.contains(&service_of(&stack.plugin.read(token, &found.id).await?))
            {
                continue;
            }
            let id = Id::split(&found.id).context("the plugin listed an ID that is not canonical")?;
            let name =
                if found.name.is_empty() { id.bare.to_owned() } else { format!("{}_{}", id.id_type, found.name) };
            candidates.push(Candidate { token: token.clone(), name, id: found.id });
        }
    }
    Ok(candidates)
}

/// Makes each name an identifier in every language, and one that nothing else has.
fn make_names_unique(candidates: &mut [Candidate], mut taken: HashSet<String>) {
    for candidate in candidates {
        let mut stem = candidate.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_snake_case();
        // A keyword has no underscore, and an identifier starts with a letter.
        if !stem.contains('_') || !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
            stem = format!("adopted_{stem}");
        }
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        candidate.name =
            [stem.clone()].into_iter().chain(numbered).find(|name| taken.insert(name.clone())).unwrap_or(stem.clone());
    }
}
