//! Predicts the steps for which the provider does something other than what Pulumi's plan says.
//!
//! A create may reuse an object that exists, and a delete is skipped if the program still has the object. For example,
//! a rule is renamed in the program: Pulumi plans a create and a delete, and the platform keeps the one rule throughout.
//! When the outcome is uncertain, a delete is shown as a real one.

use std::collections::{HashMap, HashSet};

use agentcloud_protocol::Id;

use super::event_log::{EngineStep, Op};
use super::schema::Schema;
use super::state::Resource;
use super::values::{has_masked_text, is_secret, is_unknown};

/// A resource goes back to an object that it had replaced, and that still exists.
#[derive(Clone)]
pub struct TakeBack {
    pub urn: String,
    /// The object's canonical ID.
    pub id: String,
}

#[derive(Clone, Default)]
pub struct Fates {
    /// Maps the URN and ID of each skipped delete to the name of the resource that still uses the object.
    keepers: HashMap<(String, String), String>,
    /// The URNs of the resources whose create makes no object.
    reusing: HashSet<String>,
}

/// An object's identity. A rule or a binding is identified by its values, and any other object by its ID.
#[derive(PartialEq, Eq, Hash)]
struct ObjectKey<'a> {
    /// Empty for a default provider. Another one may use another API.
    provider: &'a str,
    r#type: &'a str,
    project: &'a str,
    values: Vec<Option<&'a str>>,
}

impl<'a> ObjectKey<'a> {
    fn with(resource: &'a Resource, project: &'a str, values: Vec<Option<&'a str>>) -> Self {
        let provider = if resource.has_default_provider() { "" } else { resource.provider_urn() };
        Self { provider, r#type: &resource.r#type, project, values }
    }

    fn of(resource: &'a Resource, schema: &Schema) -> Option<Self> {
        if !resource.is_grant() {
            let project = Id::split(&resource.id).map(|id| id.project).or(resource.text_output("projectId"))?;
            return Some(Self::with(resource, project, vec![Some(resource.bare_id(schema)?)]));
        }
        let of_type = schema.resources.get(&resource.r#type)?;
        let mut inputs = of_type.identity().into_iter().filter_map(|name| resource.inputs.get(name));
        let is_known = !inputs.any(|value| is_secret(value) || is_unknown(value) || has_masked_text(value));
        is_known.then_some(Self::with(resource, resource.text_input("projectId")?, resource.identity(of_type)))
    }
}

/// The resource that still uses an existing object after this step. A newly created object cannot be the target of a
/// delete, so it is ignored.
fn kept_by(step: &EngineStep) -> Option<&Resource> {
    let new = step.new.as_ref()?;
    match step.op {
        Op::Same | Op::Update | Op::Create | Op::CreateReplacement if new.is_grant() => Some(new),
        Op::Same | Op::Update => step.old.as_ref(),
        Op::Import | Op::ImportReplacement | Op::Read | Op::ReadReplacement => Some(new),
        _ => None,
    }
}

impl Fates {
    /// `reaches_provider` is false for a URN that `--target` excludes, since the provider never sees that resource.
    pub fn of(
        begun: &[EngineStep],
        finished: &[EngineStep],
        take_backs: &[TakeBack],
        schema: &Schema,
        reaches_provider: impl Fn(&str) -> bool,
    ) -> Self {
        // Only a finished read or import knows its object.
        let looked_up = finished.iter().filter(|step| step.looks_up());
        let mut keeping = HashMap::<ObjectKey, Vec<&EngineStep>>::new();
        for step in begun.iter().filter(|step| !step.looks_up()).chain(looked_up) {
            let taken_back = take_backs.iter().find(|it| it.urn == step.urn).and_then(|it| Id::split(&it.id));
            let key = match taken_back.zip(step.new.as_ref()) {
                Some((id, new)) => Some(ObjectKey::with(new, id.project, vec![Some(id.bare)])),
                None => kept_by(step).and_then(|resource| ObjectKey::of(resource, schema)),
            };
            if let Some(key) = key.filter(|_| reaches_provider(&step.urn)) {
                keeping.entry(key).or_default().push(step);
            }
        }

        let mut fates = Self { reusing: take_backs.iter().map(|it| it.urn.clone()).collect(), ..Self::default() };
        // Only the final deletes are certain to be skipped. An earlier one, from a delete-first replacement, may run
        // before the provider has seen the other resource that uses the object.
        let last_deletes = begun.iter().rev().take_while(|step| step.new.is_none());
        for old in last_deletes.filter_map(EngineStep::deleted_object) {
            let Some(steps) = ObjectKey::of(old, schema).and_then(|key| keeping.get(&key)) else { continue };
            let keeper = agentcloud_protocol::split_urn(&steps[0].urn).1;
            fates.keepers.insert((old.urn.clone(), old.id.clone()), keeper.to_owned());
            fates.reusing.extend(steps.iter().filter(|step| step.creates()).map(|step| step.urn.clone()));
        }
        fates
    }

    /// Marks the steps whose create reuses an object, or whose delete is skipped.
    pub fn mark<'a>(&self, steps: impl IntoIterator<Item = &'a mut EngineStep>) {
        for step in steps {
            step.reuses_object = self.reusing.contains(&step.urn);
            if let Some(old) = &mut step.old {
                old.kept_by = self.keepers.get(&(old.urn.clone(), old.id.clone())).cloned();
            }
        }
    }
}
