//! The steps that the engine takes for the resources that a program declares, and what each leaves in state.

use std::cell::RefCell;
use std::collections::HashSet;

use futures::{StreamExt, stream};
use prost::Message;
use tonic::Status;

use super::calls::{self, PARALLEL};
use super::journal::Journal;
use super::messages::{accept, urn};
use super::plugin::Plugin;
use super::proto::diff_response::DiffChanges;
use super::proto::*;
use super::values::{from_struct, literal, to_struct};
use crate::outcome::{Resource, Step};
use crate::pattern::{UNKNOWN, rewrite};
use crate::program::{Declaration, Program, dependencies};
use crate::shown::{Action, ShownStep};
use crate::{Json, items, members, text};

mod rpc {
    tonic::include_proto!("google.rpc");
}

/// The engine's own refusal.
pub const IMPORT_AND_REPLACE: &str = "a resource with the import option may not be replaced";

pub struct Update<'a> {
    plugin: &'a Plugin,
    preview: bool,
    state: RefCell<&'a mut Vec<Resource>>,
    /// The resources that this run has deleted early, because something that they depend on is being replaced.
    deleted_early: RefCell<HashSet<String>>,
    journal: &'a RefCell<Journal>,
}

fn partial_state(status: &Status) -> Option<ErrorResourceInitFailed> {
    ErrorResourceInitFailed::decode(&*rpc::Status::decode(status.details()).ok()?.details.first()?.value).ok()
}

/// The resource as the program declares it, before it has an ID or any values.
fn blank(declared: &Declaration) -> Resource {
    let sources = |(property, value): (&String, &Json)| (property.clone(), dependencies(value));
    Resource {
        sources: members(declared.properties).map(sources).collect(),
        ignored: items(&declared.options["ignoreChanges"]).iter().map(|path| text(path).to_owned()).collect(),
        import_id: text(&declared.options["import"]).to_owned(),
        is_retained: declared.options["retainOnDelete"] == true,
        ..Resource::new(declared.name, declared.kind)
    }
}

impl<'a> Update<'a> {
    pub fn new(plugin: &'a Plugin, preview: bool, state: &'a mut Vec<Resource>, journal: &'a RefCell<Journal>) -> Self {
        Self { plugin, preview, state: state.into(), deleted_early: RefCell::default(), journal }
    }

    pub async fn register_all(&self, program: &Program, steps: &mut Vec<Step>) -> Result<(), Status> {
        let mut waiting: Vec<Declaration> = program.resources().collect();
        while !waiting.is_empty() {
            let names: HashSet<&str> = waiting.iter().map(|declared| declared.name).collect();
            let is_ready = |declared: &Declaration| {
                dependencies(declared.properties).iter().all(|name| !names.contains(name.as_str()))
            };
            let ready: Vec<Declaration>;
            (ready, waiting) = waiting.into_iter().partition(is_ready);
            assert!(!ready.is_empty(), "the program has a cycle");
            let work: Vec<_> = ready.iter().map(|declared| self.register(declared)).collect();
            let (taken, results): (Vec<_>, Vec<_>) = stream::iter(work).buffered(PARALLEL).unzip().await;
            steps.extend(taken);
            results.into_iter().collect::<Result<(), _>>()?;
        }
        Ok(())
    }

    fn held(&self, name: &str) -> Option<Resource> {
        self.state.borrow().iter().find(|resource| resource.name == name && !resource.doomed).cloned()
    }

    /// With `replaces`, the object that the resource had stays in state until the run's deletes.
    fn save(&self, resource: Resource, replaces: bool) {
        let mut state = self.state.borrow_mut();
        if let Some(at) = state.iter().position(|old| old.name == resource.name && !old.doomed) {
            match replaces && !state[at].awaits_replacement {
                true => state[at].doomed = true,
                false => drop(state.remove(at)),
            }
        }
        state.push(resource);
    }

    fn resolve(&self, properties: &Json) -> Json {
        rewrite(&literal(properties), &mut |part| {
            let (name, property) = part.as_str()?.strip_prefix("${")?.strip_suffix('}')?.split_once('.')?;
            let resource = self.held(name)?;
            Some(match property {
                "id" if resource.id.is_empty() => UNKNOWN.into(),
                "id" => resource.id.as_str().into(),
                _ => resource.outputs[property].clone(),
            })
        })
    }

    async fn register(&self, declared: &Declaration<'_>) -> (Step, Result<(), Status>) {
        let mut step = Step { name: declared.name.into(), operation: "same".into(), ..Step::default() };
        let result = self.take_step(declared, &mut step).await;
        if let Some(resource) = self.held(declared.name) {
            step.outputs = resource.outputs;
            step.outputs["id"] = resource.id.into();
        }
        (step, result)
    }

    async fn take_step(&self, declared: &Declaration<'_>, step: &mut Step) -> Result<(), Status> {
        let new = blank(declared);
        let mut old = self.held(declared.name);
        let is_imported =
            |old: &Resource| new.import_id == *if old.import_id.is_empty() { &old.id } else { &old.import_id };
        if !new.import_id.is_empty() && !old.as_ref().is_some_and(is_imported) {
            let found = calls::read(self.plugin, &Resource { id: new.import_id.clone(), ..new.clone() }).await?;
            let found = found.ok_or_else(|| Status::not_found("what is to be imported does not exist"))?;
            self.save(old.insert(found).clone(), true);
            step.operation = "import".into();
            step.has_imported = true;
        }
        let Some(old) = old.filter(|_| !self.deleted_early.borrow().contains(declared.name)) else {
            step.operation = if self.held(declared.name).is_some() { "delete-first replace" } else { "create" }.into();
            return self.create(declared, self.check(declared, &Json::Null).await?).await;
        };

        let inputs = self.check(declared, &old.inputs).await?;
        let request = DiffRequest { ignore_changes: new.ignored.clone(), ..calls::diff_request(&old, &inputs) };
        let diff = self.plugin.client().diff(request.clone()).await?.into_inner();
        step.properties = diff.detailed_diff.keys().cloned().collect();
        step.properties.sort();
        if !diff.replaces.is_empty() || old.awaits_replacement {
            if !new.import_id.is_empty() {
                return Err(Status::failed_precondition(IMPORT_AND_REPLACE));
            }
            step.operation = if diff.delete_before_replace { "delete-first replace" } else { "replace" }.into();
            let inputs = self.check(declared, &Json::Null).await?;
            if diff.delete_before_replace {
                self.delete_with_dependents(old).await?;
            }
            return self.create(declared, inputs).await;
        }
        let kept = Resource { id: old.id, inputs, outputs: old.outputs, ..new };
        if diff.changes() != DiffChanges::DiffSome && !old.unfinished {
            self.save(kept, false);
            return Ok(());
        }

        step.operation = "update".into();
        let DiffRequest { id, urn, olds, news, ignore_changes, old_inputs } = request;
        let timeout = timeout_of(declared);
        let request = UpdateRequest { id, urn, olds, news, timeout, ignore_changes, preview: self.preview, old_inputs };
        self.show(ShownStep { properties: step.properties.clone(), ..calls::shown(Action::Update, &kept) });
        let written = self.plugin.client().update(request).await;
        let saved = match &written {
            Ok(reply) => Some(Resource { outputs: from_struct(reply.get_ref().properties.clone()), ..kept }),
            // After a failed update the engine keeps the old inputs.
            Err(status) => {
                partial_state(status).map(|partial| failed(Resource { inputs: old.inputs, ..kept }, partial))
            }
        };
        saved.into_iter().for_each(|resource| self.save(resource, false));
        written.map(drop).map_err(|status| self.as_the_user_sees(status))
    }

    fn show(&self, step: ShownStep) {
        self.journal.borrow_mut().shown.extend((!self.preview).then_some(step));
    }

    /// With partial state, the engine shows the reasons in place of the message.
    fn as_the_user_sees(&self, status: Status) -> Status {
        let message = partial_state(&status).map_or(status.message().to_owned(), |partial| partial.reasons.join("\n"));
        self.journal.borrow_mut().errors.push(message.clone());
        Status::new(status.code(), message)
    }

    async fn check(&self, declared: &Declaration<'_>, old_inputs: &Json) -> Result<Json, Status> {
        let mut inputs = self.resolve(declared.properties);
        let ignored = items(&declared.options["ignoreChanges"]).iter().map(text);
        for property in ignored.filter(|path| !old_inputs.is_null() && path.chars().all(char::is_alphanumeric)) {
            inputs[property] = old_inputs[property].clone();
        }
        let request = CheckRequest {
            urn: urn(declared.kind.name, declared.name),
            olds: to_struct(old_inputs),
            news: to_struct(&inputs),
            random_seed: fastrand::u128(..).to_be_bytes().into(),
            autonaming: None,
        };
        let checked = self.plugin.client().check(request).await?.into_inner();
        accept(&checked.failures).map(|()| from_struct(checked.inputs))
    }

    async fn create(&self, declared: &Declaration<'_>, inputs: Json) -> Result<(), Status> {
        let urn = urn(declared.kind.name, declared.name);
        let properties = to_struct(&inputs);
        let request = CreateRequest { urn, properties, timeout: timeout_of(declared), preview: self.preview };
        let new = Resource { inputs, ..blank(declared) };
        self.show(calls::shown(Action::Create, &new));
        let written = self.plugin.client().create(request).await;
        let saved = match written.as_ref().map(|reply| reply.get_ref().clone()) {
            Ok(CreateResponse { id, properties }) => Some(Resource { id, outputs: from_struct(properties), ..new }),
            Err(status) => {
                partial_state(status).map(|partial| failed(Resource { id: partial.id.clone(), ..new }, partial))
            }
        };
        saved.into_iter().for_each(|resource| self.save(resource, true));
        written.map(drop).map_err(|status| self.as_the_user_sees(status))
    }

    /// The engine calls Diff, with no Check, to ask whether each dependent is replaced when those values are unknown.
    async fn delete_with_dependents(&self, root: Resource) -> Result<(), Status> {
        let mut going = vec![root];
        let mut next = 0;
        while let Some(source) = going.get(next).map(|resource| resource.name.clone()) {
            next += 1;
            let is_dependent = |other: &&Resource| other.sources.values().flatten().any(|name| *name == source);
            let dependents: Vec<Resource> = self.state.borrow().iter().filter(is_dependent).cloned().collect();
            for dependent in dependents {
                let mut inputs = dependent.inputs.clone();
                let touched = dependent.sources.iter().filter(|(_, names)| names.contains(&source));
                touched.for_each(|(property, _)| inputs[property] = UNKNOWN.into());
                let diff = self.plugin.client().diff(calls::diff_request(&dependent, &inputs)).await?.into_inner();
                if !diff.replaces.is_empty() && !going.iter().any(|other| other.is(&dependent)) {
                    going.push(dependent);
                }
            }
        }
        while let Some(resource) = going.pop() {
            calls::delete(self.plugin, &resource, self.preview, self.journal).await?;
            let mut state = self.state.borrow_mut();
            state.retain(|other| !(other.doomed && other.is(&resource)));
            state.iter_mut().filter(|other| other.is(&resource)).for_each(|other| other.awaits_replacement = true);
            if !resource.doomed {
                self.deleted_early.borrow_mut().insert(resource.name);
            }
        }
        Ok(())
    }
}

fn timeout_of(declared: &Declaration) -> f64 {
    declared.options["timeout"].as_f64().unwrap_or_default()
}

fn failed(resource: Resource, partial: ErrorResourceInitFailed) -> Resource {
    Resource { outputs: from_struct(partial.properties), unfinished: true, ..resource }
}
