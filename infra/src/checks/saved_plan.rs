//! The plan file: Pulumi's own plan, plus the steps that were shown and the state that they were planned from.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::reading::changes::Change;
use crate::reading::engine_plan::EnginePlan;
use crate::reading::event_log::{EngineStep, Op};
use crate::reading::events::Events;
use crate::reading::state::Digests;
use crate::reading::steps::{self, Step};
use crate::running::stack::Stack;
use crate::running::stack_names::short_name;

pub const FORMAT: u64 = 2;
/// The format of release 0.3.0. It lists skipped deletes as real ones, and take-backs as replacements.
const FIRST_FORMAT: u64 = 1;

#[derive(Deserialize, Serialize)]
pub struct SavedPlan {
    #[serde(rename = "agentcloud")]
    pub origin: Origin,
    #[serde(flatten)]
    pub engine: EnginePlan,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Origin {
    pub format_version: u64,
    pub stack: String,
    pub project_id: String,
    pub state: Digests,
    pub refresh: bool,
    #[serde(default)]
    pub targets: Targets,
    pub loses_data: bool,
    pub steps: Vec<Step>,
    pub outputs: Vec<Change>,
}

/// The URNs that `--target` and `--replace` stand for.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Targets {
    /// If this is empty, every resource may change.
    pub only: BTreeSet<String>,
    pub replace: BTreeSet<String>,
}

impl Origin {
    /// Converts a plan in the first format. Steps that this release describes differently are copied from a fresh plan.
    /// That is safe, since the engine still enforces the saved plan.
    pub fn upgrade(&mut self, fresh: &[Step], preview: &Events) {
        if self.format_version != FIRST_FORMAT {
            return;
        }
        let sends_nothing = |step: &EngineStep| match step.op {
            Op::Read => step.old.as_ref().is_some_and(|old| !old.external),
            _ => step.reuses_object || (step.deletes() && step.deleted_object().is_none()),
        };
        let urns: BTreeSet<&String> = preview.begun.iter().filter(|it| sends_nothing(it)).map(|it| &it.urn).collect();
        let is_reworded = |step: &Step| step.urn.as_ref().is_some_and(|urn| urns.contains(urn));
        self.steps.retain(|step| !is_reworded(step));
        self.steps.extend(fresh.iter().filter(|step| is_reworded(step)).cloned());
        steps::sort(&mut self.steps);
    }
}

impl SavedPlan {
    pub fn write(&self, file: &Path) -> Result<()> {
        std::fs::write(file, serde_json::to_vec_pretty(self)?)
            .with_context(|| format!("cannot write {}", file.display()))
    }

    /// Fails unless the plan was made for this stack.
    pub fn read(file: &Path, stack: &Stack) -> Result<Self> {
        let name = file.display();
        let hint = "hint: make it with `agentcloud-infra plan --plan-file FILE`";
        ensure!(file.is_file(), "there is no plan file {name}\n{hint}");
        let bytes = std::fs::read(file).with_context(|| format!("cannot read {name}"))?;
        // The parser's own words could quote a value.
        let Ok(plan) = serde_json::from_str::<Value>(&encoding_rs::UTF_8.decode(&bytes).0) else {
            bail!("{name} is not a plan file, or is incomplete\n{hint}");
        };
        let is_ours = [FIRST_FORMAT, FORMAT].iter().any(|format| plan["agentcloud"]["formatVersion"] == *format);
        let Some(plan) = serde_json::from_value::<Self>(plan).ok().filter(|_| is_ours) else {
            bail!(
                "{name} was not saved by this release of the command, so it is not known what it was made from\n{hint}"
            );
        };
        let Origin { stack: planned, project_id, .. } = &plan.origin;
        ensure!(
            short_name(planned) == short_name(&stack.name) && *project_id == stack.project_id,
            "{name} is a plan for the stack {planned} in {project_id}, and this is {} in {}\n{hint}",
            stack.name,
            stack.project_id
        );
        Ok(plan)
    }
}
