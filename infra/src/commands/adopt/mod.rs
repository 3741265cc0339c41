//! `adopt`: imports a project's existing objects into the stack, and writes the code that declares them.

mod choice;
mod declarations;
mod inventory;
mod journal;
mod literals;
mod program;
mod python;
mod typescript;
mod yaml;

use std::fs::{File, TryLockError};

use agentcloud_protocol::split_urn;
use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use self::inventory::Object;
use self::journal::Journal;
use self::program::{Language, Program};
use super::arguments::Choice;
use super::review::{Basis, Review};
use crate::printing::console::{counted, visible};
use crate::printing::findings::{LeftOut, Unmanaged};
use crate::printing::prompt::Consent;
use crate::printing::report::Report;
use crate::reading::events::{Events, Operation};
use crate::reading::schema::{Schema, short_type};
use crate::reading::state::State;
use crate::running::stack::Stack;

struct Adoption<'a> {
    stack: Stack<'a>,
    program: Program,
    schema: &'a Schema,
}

pub async fn run(
    stack: Stack<'_>,
    choice: &Choice,
    version: &str,
    consent: Consent,
    report: &mut Report,
) -> Result<()> {
    let _lock = lock_folder(&stack)?;
    let program = Program::locate(&stack.project, &stack.name)?;
    let schema = stack.plugin.schema().await?;
    let adoption = Adoption { stack, program, schema };
    let Adoption { stack, program, schema } = &adoption;
    let journal_file = stack.project.adoption_journal(&stack.name);
    let (before, allowed) = tokio::join!(stack.state(), ensure_default_provider_is_allowed(stack));
    let before = before?;
    allowed?;
    if adoption.write_code(Journal::load(&journal_file)?, &before, report)? {
        adoption.ensure_program_runs(report).await?;
    }

    let objects = inventory::take(stack.plugin, schema, &choice::types_to_list(choice, schema), &before).await?;
    let mut chosen = choice::apply(choice, objects, schema)?;
    chosen.retain(|object| adoption.can_express(object, report));
    if chosen.is_empty() {
        let is_all = choice.only.is_empty() && choice.except.is_empty() && report.left_out.is_empty();
        let all = format!("The stack holds all that {} has.", stack.project_id);
        report.summary.push(if is_all { all } else { "There is nothing more to adopt.".into() });
        return Journal::default().save(&journal_file);
    }
    // Stop on conflicts: an object that the program declares already would end up declared twice.
    let basis = Basis::new(stack, before, false, report).await?;
    let Review { preview, conflicts, .. } = Review::make(stack, &basis, report).await?;
    report.conflicts = conflicts;
    if !report.conflicts.is_empty() {
        report.summary.push("Nothing was adopted. Resolve these conflicts first.".into());
        return Ok(());
    }
    let taken = basis.state.resources.iter().map(|held| &held.urn).chain(preview.begun.iter().map(|step| &step.urn));
    inventory::make_names_unique(&mut chosen, taken.map(|urn| split_urn(urn).1));
    report.tell(&listing(&chosen));
    report.ensure_told()?;
    let question = format!("Import {} from {}, and write the code?", counted(chosen.len(), "object"), stack.project_id);
    consent.obtain(&question).await?;

    let objects = chosen.iter().map(|object| (object.name_in_program.clone(), object.id.clone())).collect();
    let journal = Journal { module: program.free_module(), objects };
    journal.save(&journal_file)?;
    let events = adoption.import(&chosen, version).await?;
    report.take_update(&events, &stack.project_id);
    // Even after a failure, what was imported has to be in the program.
    adoption.write_code(journal, &stack.state().await?, report)?;
    report.record(&events)?;
    adoption.ensure_program_runs(report).await
}

/// The new code names no provider. `pulumi import` would go ahead all the same, and every later plan would fail.
async fn ensure_default_provider_is_allowed(stack: &Stack<'_>) -> Result<()> {
    const SETTING: &str = "pulumi:disable-default-providers";
    let config: Value = serde_json::from_str(&stack.pulumi.capture_for_stack(&["config", "--json"]).await?)?;
    let disabled: Vec<String> =
        config[SETTING]["value"].as_str().and_then(|list| serde_json::from_str(list).ok()).unwrap_or_default();
    ensure!(
        !disabled.iter().any(|package| package == "agentcloud" || package == "*"),
        "adopt writes code for the default provider, which {SETTING} turns off\n\
         hint: use `agentcloud-infra pulumi -- import` with its flag --provider"
    );
    Ok(())
}

/// Keeps concurrent runs from overwriting each other's code. The lock is released when the process ends.
fn lock_folder(stack: &Stack) -> Result<File> {
    let folder = File::open(&stack.project.folder)?;
    match folder.try_lock() {
        Err(TryLockError::WouldBlock) => {
            bail!("another adopt is running in {}\nhint: wait for it to end", stack.project.folder.display())
        }
        // Some network file systems have no such locks, and adopting has to work there too.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(folder),
    }
}

fn listing(chosen: &[Object]) -> String {
    let rows: Vec<_> = chosen
        .iter()
        .map(|object| (short_type(&object.token), visible(&object.label), &object.name_in_program))
        .collect();
    let types = rows.iter().map(|row| row.0.len()).max().unwrap_or(0);
    let labels = rows.iter().map(|row| row.1.chars().count()).max().unwrap_or(0).min(40);
    let rows: String =
        rows.iter().map(|(kind, label, name)| format!("  {kind:types$}  {label:labels$}  as {name}\n")).collect();
    format!(
        "To adopt:\n{rows}\nThis command cannot see what other stacks hold. Two stacks that hold one object undo each other's \
         changes,\nand either can delete it, so leave such objects out with --except."
    )
}

impl Adoption<'_> {
    fn can_express(&self, object: &Object, report: &mut Report) -> bool {
        let reason = |(input, value)| Some(format!("in its {input}, {}", self.program.cannot_express(value)?));
        let reason = object.unreadable.clone().or_else(|| object.resource.inputs.iter().find_map(reason));
        let Some(reason) = reason else { return true };
        report.tell(&visible(&format!("left out: {} {}: {reason}", short_type(&object.token), object.label)));
        report.left_out.push(LeftOut {
            r#type: object.token.clone(),
            id: object.id.clone(),
            name: object.label.clone(),
            reason,
        });
        false
    }

    async fn import(&self, chosen: &[Object], version: &str) -> Result<Events> {
        // An SDK asks for its own version of the plugin, and a YAML program for none.
        let version = (self.program.language != Language::Yaml).then_some(version);
        let entry = |object: &Object| json!({"type": object.token, "name": object.name_in_program, "id": object.id, "version": version});
        let file = self.stack.pulumi.scratch.path().join("import.json");
        std::fs::write(&file, json!({"resources": chosen.iter().map(entry).collect::<Vec<_>>()}).to_string())?;
        let file = file.to_str().context("the temporary folder's path is not UTF-8")?;
        // Everything is protected until the next apply, so nothing can be deleted while its code is still missing.
        let arguments = ["import", "--file", file, "--protect", "--generate-code=false", "--yes", "--skip-preview"];
        self.stack.pulumi.operate(Operation::Update, "importing", &arguments).await
    }

    /// The new code can fail for a reason that only a run shows, such as a missing SDK.
    async fn ensure_program_runs(&self, report: &mut Report) -> Result<()> {
        let arguments = ["preview", "--refresh=false"];
        let preview = self.stack.pulumi.operate(Operation::Preview, "checking the new code", &arguments).await?;
        if report.record(&preview).is_ok() {
            return Ok(());
        }
        report.summary.extend(self.program.sdk_advice());
        bail!(
            "the objects were adopted, but a preview of the program with the new code fails\n\
             hint: correct the cause, and run `agentcloud-infra plan`. The objects are protected, so keep their code"
        )
    }

    /// Writes the code for those objects of the journal that the state has, and returns whether there were any.
    fn write_code(&self, mut journal: Journal, state: &State, report: &mut Report) -> Result<bool> {
        let imported =
            state.resources.iter().filter(|resource| journal.objects.get(resource.name()) == Some(&resource.id));
        let imported: Vec<_> = imported.cloned().collect();
        if imported.is_empty() {
            return Ok(false);
        }
        let written = self.program.add(&declarations::declare(&imported, self.schema), &journal.module)?;
        for resource in &imported {
            journal.objects.remove(resource.name());
            for property in
                self.schema.resources.get(&resource.r#type).into_iter().flat_map(|of_type| of_type.write_only_inputs())
            {
                report.summary.push(format!("left unmanaged, as it is write-only: {}.{property}", resource.name()));
                report.unmanaged.push(Unmanaged { resource: resource.name().into(), property: property.clone() });
            }
        }
        report.summary.push(format!("Adopted {} into {}.", counted(imported.len(), "object"), written.display()));
        // Keep the other entries: if an earlier run was killed, its Pulumi process may still be importing them.
        Journal { module: self.program.free_module(), ..journal }
            .save(&self.stack.project.adoption_journal(&self.stack.name))?;
        Ok(true)
    }
}
