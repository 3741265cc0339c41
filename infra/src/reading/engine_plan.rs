//! The plan that `pulumi preview --save-plan` writes, and that `pulumi up --plan` enforces under the stack's lock.

use std::collections::HashMap;

use agentcloud_protocol::codec::{SIGNATURE, UNKNOWNS};
use agentcloud_protocol::is_internal;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::event_log::{EngineStep, Op};
use super::events::Events;
use super::state::{Resource, State};
use super::values::has_masked_text;

/// In a plan, this allows any value.
const ANY: &str = UNKNOWNS[0];

/// How strictly the update must follow the plan.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    /// The steps and their changed properties must match. Values may differ, as a timestamp would.
    Steps,
    /// Input values must match too.
    Inputs,
    /// The stack's output values must match too.
    Outputs,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct EnginePlan {
    /// By URN.
    #[serde(default, rename = "resourcePlans")]
    resources: Map<String, Value>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

impl EnginePlan {
    /// The URNs of this plan that the other lacks.
    pub fn urns_beyond<'a>(&'a self, other: &Self) -> impl Iterator<Item = &'a String> {
        self.resources.keys().filter(|urn| !other.resources.contains_key(*urn))
    }

    /// The URNs of the resources that an input is computed from.
    pub fn sources_of<'a>(&'a self, urn: &str, input: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let sources = self.resources.get(urn).and_then(|plan| plan["goal"]["propertyDependencies"][input].as_array());
        sources.into_iter().flatten().filter_map(Value::as_str)
    }

    fn unmask(&self, step: &EngineStep, by_urn: &HashMap<&str, &Resource>) -> EngineStep {
        let mut step = step.clone();
        let plan = self.resources.get(&step.urn).unwrap_or(&Value::Null);
        let held = step.old.as_ref().and_then(|old| by_urn.get(old.urn.as_str()));
        let inputs = step.new.iter_mut().flat_map(|new| &mut new.inputs);
        for (name, value) in inputs.filter(|(_, value)| has_masked_text(value)) {
            let diff = &plan["goal"]["inputDiff"];
            let planned = [&diff["adds"], &diff["updates"], &plan["state"]].into_iter().find_map(|part| part.get(name));
            *value = planned.or(held.and_then(|held| held.inputs.get(name))).cloned().unwrap_or(ANY.into());
        }
        step
    }

    /// The steps with their real new inputs, which events mask wherever they contain a config secret. Never print
    /// these.
    pub fn unmasked_steps(&self, preview: &Events, state: &State) -> Vec<EngineStep> {
        let by_urn = state.resources.iter().map(|resource| (resource.urn.as_str(), resource)).collect();
        preview.begun.iter().map(|step| self.unmask(step, &by_urn)).collect()
    }

    /// Relaxes the plan to the given strictness. Unedited, it would also reject some updates that follow it exactly.
    pub fn bound(mut self, binding: Binding, preview: &Events) -> Self {
        for step in preview.begun.iter().filter(|step| step.op != Op::Refresh) {
            if let Some((goal, new)) = self.goal(&step.urn).zip(step.new.as_ref()) {
                bind_inputs(&mut goal["inputDiff"], binding, step, new);
            }
        }
        for step in preview.finished.iter().filter(|step| binding < Binding::Outputs && step.op != Op::Refresh) {
            let planned = self.resources.get(&step.urn).map(|plan| plan["state"].clone()).unwrap_or_default();
            if let Some((goal, new)) = self.goal(&step.urn).zip(step.new.as_ref().filter(|new| !new.custom)) {
                let old = step.old.as_ref().map(|old| &old.outputs);
                let any =
                    |(name, shown): (&String, &Value)| (name.clone(), any_like(planned.get(name).unwrap_or(shown)));
                let is_new = |(name, _): &(&String, &Value)| old.is_none_or(|old| !old.contains_key(*name));
                let adds: Value = new.outputs.iter().filter(is_new).map(any).collect();
                let updates: Value = old.into_iter().flatten().map(any).collect();
                goal["outputDiff"] = json!({"adds": adds, "updates": updates});
            }
        }
        self
    }

    fn goal(&mut self, urn: &str) -> Option<&mut Value> {
        self.resources.get_mut(urn)?.get_mut("goal").filter(|goal| goal.is_object())
    }

    /// The old and the new URN of each resource that is renamed, and replaced with the delete first.
    pub fn renames_that_delete_first(&self, preview: &Events) -> Vec<(String, String)> {
        let rename = |step: &EngineStep| {
            let old = step.old.as_ref().filter(|old| !self.resources.contains_key(&old.urn))?;
            let deletes_first = self.resources.get(&step.urn)?["steps"][0] == json!(Op::DeleteReplaced);
            deletes_first.then(|| (old.urn.clone(), step.urn.clone()))
        };
        preview.begun.iter().filter(|step| step.op == Op::Replace).filter_map(rename).collect()
    }

    pub fn move_first_step(&mut self, from_urn: &str, to_urn: &str) {
        if let Some(steps) = self.resources.get_mut(from_urn).and_then(|plan| plan.get_mut("steps")?.as_array_mut()) {
            let first = steps.remove(0);
            self.resources.insert(to_urn.into(), json!({"steps": [first]}));
        }
    }
}

/// A wildcard for this value. From Pulumi 3.279 on, the wildcard for a secret must itself be secret.
fn any_like(value: &Value) -> Value {
    // A replacement has several steps, so the value may be a secret wildcard already.
    let is_secret = value.get("ciphertext").or(value.get("plaintext")).is_some();
    match value.get(SIGNATURE).filter(|_| is_secret) {
        Some(signature) => json!({SIGNATURE: signature, "plaintext": json!(ANY).to_string()}),
        None => ANY.into(),
    }
}

fn bind_inputs(diff: &mut Value, binding: Binding, step: &EngineStep, new: &Resource) {
    for part in ["adds", "updates"] {
        for (name, value) in diff.get_mut(part).and_then(Value::as_object_mut).into_iter().flatten() {
            if binding == Binding::Steps || is_internal(name) {
                *value = any_like(value);
            }
        }
    }
    // Pulumi plans some replacements as if there were no old inputs, and then checks them against the old inputs.
    let old_inputs = step.old.iter().filter(|_| step.op == Op::Replace).flat_map(|old| old.inputs.keys());
    for name in old_inputs.filter(|name| !new.inputs.contains_key(*name)) {
        if diff["adds"].get(name).is_none() {
            diff["updates"][name] = ANY.into();
        }
    }
}
