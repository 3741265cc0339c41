//! Makes the calls that a program leads to, and keeps their state. It is no stand-in for the
//! engine: whatever depends on the engine's own behaviour is tested through the CLI.

use futures::{StreamExt, stream};
use prost::Message;
use serde_json::json;
use tonic::Status;

use super::messages::{accept, urn};
use super::plugin::Plugin;
use super::proto::diff_response::DiffChanges;
use super::proto::*;
use super::values::{from_struct, literal, to_struct};
use crate::outcome::{Resource, Step};
use crate::pattern::{UNKNOWN, rewrite};
use crate::program::{Declaration, Program, dependencies};
use crate::{Json, items, text};

mod rpc {
    tonic::include_proto!("google.rpc");
}

const PARALLEL: usize = 8;

pub struct Driver<'a> {
    pub plugin: &'a Plugin,
    pub state: Vec<Resource>,
    pub steps: Vec<Step>,
}

/// What became of one declared resource, kept up to date in case a call fails.
struct Progress {
    step: Step,
    current: Option<Resource>,
    replaced: Option<Resource>,
}

fn partial_state(status: &Status) -> Option<ErrorResourceInitFailed> {
    ErrorResourceInitFailed::decode(&*rpc::Status::decode(status.details()).ok()?.details.first()?.value).ok()
}

impl<'a> Driver<'a> {
    pub fn new(plugin: &'a Plugin, state: Vec<Resource>) -> Self {
        Self { plugin, state, steps: vec![] }
    }

    fn held(&self, name: &str) -> Option<&Resource> {
        self.state.iter().find(|resource| resource.name == name && !resource.doomed)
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

    pub async fn up(&mut self, program: &Program, preview: bool) -> Result<(), Status> {
        let mut waiting: Vec<Declaration> = program.resources().collect();
        while !waiting.is_empty() {
            let names: Vec<&str> = waiting.iter().map(|declared| declared.name).collect();
            let is_ready = |declared: &Declaration| {
                dependencies(declared.properties).iter().all(|name| !names.contains(&name.as_str()))
            };
            let ready: Vec<Declaration>;
            (ready, waiting) = waiting.into_iter().partition(is_ready);
            assert!(!ready.is_empty(), "the program has a cycle");
            let work: Vec<_> = ready.iter().map(|declared| self.settle(declared, preview)).collect();
            let mut result = Ok(());
            for (Progress { step, current, replaced }, settled) in
                stream::iter(work).buffered(PARALLEL).collect::<Vec<_>>().await
            {
                self.state.retain(|resource| resource.name != step.name || resource.doomed);
                self.state.extend(replaced.into_iter().chain(current));
                self.steps.push(step);
                result = result.and(settled);
            }
            result?;
        }
        self.delete_where(preview, |resource| resource.doomed || !program.0.contains_key(&resource.name)).await
    }

    async fn settle(&self, declared: &Declaration<'_>, preview: bool) -> (Progress, Result<(), Status>) {
        let step = Step { name: declared.name.into(), operation: "same".into(), ..Step::default() };
        let mut progress = Progress { step, current: self.held(declared.name).cloned(), replaced: None };
        let result = self.advance(declared, preview, &mut progress).await;
        if let Some(resource) = &progress.current {
            progress.step.outputs = resource.outputs.clone();
            progress.step.outputs["id"] = resource.id.as_str().into();
        }
        (progress, result)
    }

    async fn check(&self, declared: &Declaration<'_>, old_inputs: &Json) -> Result<Json, Status> {
        let request = CheckRequest {
            urn: urn(declared.kind.name, declared.name),
            olds: to_struct(old_inputs),
            news: to_struct(&self.resolve(declared.properties)),
            random_seed: fastrand::u128(..).to_be_bytes().into(),
            autonaming: None,
        };
        let checked = self.plugin.client().check(request).await?.into_inner();
        accept(&checked.failures).map(|()| from_struct(checked.inputs))
    }

    async fn advance(&self, declared: &Declaration<'_>, preview: bool, progress: &mut Progress) -> Result<(), Status> {
        let Progress { step, current, replaced } = progress;
        let (urn, mut client) = (urn(declared.kind.name, declared.name), self.plugin.client());
        let timeout = declared.options["timeout"].as_f64().unwrap_or_default();
        let mut inputs = self.check(declared, current.as_ref().map_or(&Json::Null, |old| &old.inputs)).await?;

        let mut update = None;
        step.operation = "create".into();
        if let Some(old) = current.clone() {
            let (id, olds, old_inputs, news) =
                (old.id.clone(), to_struct(&old.outputs), to_struct(&old.inputs), to_struct(&inputs));
            let ignore_changes =
                items(&declared.options["ignoreChanges"]).iter().map(|path| text(path).to_owned()).collect();
            let request = DiffRequest { id, urn: urn.clone(), olds, news, ignore_changes, old_inputs };
            let diff = client.diff(request.clone()).await?.into_inner();
            step.properties = diff.detailed_diff.keys().cloned().collect();
            step.properties.sort();
            if !diff.replaces.is_empty() {
                step.operation = if diff.delete_before_replace { "delete-first replace" } else { "replace" }.into();
                inputs = self.check(declared, &Json::Null).await?;
                if diff.delete_before_replace {
                    self.delete(&old, preview).await?;
                    *current = None;
                }
            } else if diff.changes() == DiffChanges::DiffSome || old.unfinished {
                step.operation = "update".into();
                let DiffRequest { id, urn, olds, news, ignore_changes, old_inputs } = request;
                update = Some(UpdateRequest { id, urn, olds, news, timeout, ignore_changes, preview, old_inputs });
            } else {
                step.operation = "same".into();
                *current = Some(Resource { inputs, ..old });
                return Ok(());
            }
        }

        let creating = update.is_none();
        let written = match update {
            Some(request) => {
                client.update(request.clone()).await.map(|reply| (request.id, reply.into_inner().properties))
            }
            None => {
                let reply =
                    client.create(CreateRequest { urn, properties: to_struct(&inputs), timeout, preview }).await;
                reply.map(tonic::Response::into_inner).map(|reply| (reply.id, reply.properties))
            }
        };
        let ((id, outputs), result) = match written {
            Ok(written) => (written, Ok(())),
            Err(status) => match partial_state(&status) {
                Some(partial) => ((partial.id, partial.properties), Err(status)),
                None => return Err(status),
            },
        };
        let (name, kind, outputs) = (declared.name.to_owned(), declared.kind, from_struct(outputs));
        let old =
            current.replace(Resource { name, kind, id, inputs, outputs, doomed: false, unfinished: result.is_err() });
        *replaced = old.filter(|_| creating).map(|old| Resource { doomed: true, ..old });
        result
    }

    async fn delete(&self, resource: &Resource, preview: bool) -> Result<(), Status> {
        let urn = urn(resource.kind.name, &resource.name);
        let request =
            DeleteRequest { id: resource.id.clone(), urn, properties: to_struct(&resource.outputs), timeout: 0.0 };
        if preview { Ok(()) } else { self.plugin.client().delete(request).await.map(drop) }
    }

    async fn delete_where(&mut self, preview: bool, unwanted: impl Fn(&Resource) -> bool) -> Result<(), Status> {
        // Others depend on images and roles, so those go last.
        for last in [false, true] {
            let is_due = |resource: &Resource| {
                unwanted(resource) && matches!(resource.kind.name, "Image" | "ProjectRole") == last
            };
            let due: Vec<Resource> = self.state.extract_if(.., |resource| is_due(resource)).collect();
            let work: Vec<_> = due.iter().map(|resource| self.delete(resource, preview)).collect();
            let results: Vec<_> = stream::iter(work).buffered(PARALLEL).collect().await;
            for (resource, result) in due.into_iter().zip(&results) {
                match result {
                    Err(_) => self.state.push(resource),
                    Ok(()) if resource.doomed => {}
                    Ok(()) => {
                        self.steps.push(Step { name: resource.name, operation: "delete".into(), ..Step::default() })
                    }
                }
            }
            results.into_iter().collect::<Result<(), _>>()?;
        }
        Ok(())
    }

    pub async fn destroy(&mut self) -> Result<(), Status> {
        self.delete_where(false, |_| true).await
    }

    async fn read(&self, resource: &Resource) -> Result<Option<Resource>, Status> {
        let (id, urn) = (resource.id.clone(), urn(resource.kind.name, &resource.name));
        let request = ReadRequest {
            id,
            urn,
            properties: to_struct(&resource.outputs),
            inputs: to_struct(&resource.inputs),
            timeout: 0.0,
        };
        let ReadResponse { id, properties, inputs } = self.plugin.client().read(request).await?.into_inner();
        let (inputs, outputs) = (from_struct(inputs), from_struct(properties));
        Ok((!id.is_empty()).then(|| Resource { id, inputs, outputs, unfinished: false, ..resource.clone() }))
    }

    pub async fn refresh(&mut self) -> Result<(), Status> {
        let work: Vec<_> = self.state.iter().map(|resource| self.read(resource)).collect();
        let results: Vec<_> = stream::iter(work).buffered(PARALLEL).collect().await;
        let keep_if_failed = |(old, read): (&Resource, &Result<Option<Resource>, Status>)| {
            read.clone().unwrap_or_else(|_| Some(old.clone()))
        };
        self.state = self.state.iter().zip(&results).filter_map(keep_if_failed).collect();
        results.into_iter().try_for_each(|read| read.map(drop))
    }

    /// Reads each resource from its ID alone.
    async fn import(&mut self) -> Result<(), Status> {
        self.state.iter_mut().for_each(|resource| (resource.inputs, resource.outputs) = (json!({}), json!({})));
        self.refresh().await
    }

    /// Runs `preview`, `up`, `refresh`, `import` and `destroy`, joined by ` and `, in this one process.
    pub async fn run(&mut self, commands: &str, program: &Program) -> Result<(), Status> {
        let before = self.state.clone();
        let mut result = Ok(());
        for command in commands.split(" and ") {
            result = match command {
                _ if result.is_err() => break,
                "preview" | "up" => self.up(program, command == "preview").await,
                "refresh" => self.refresh().await,
                "import" => self.import().await,
                "destroy" => self.destroy().await,
                other => panic!("no such command: {}", json!(other)),
            };
        }
        if commands.ends_with("preview") {
            self.state = before;
        }
        result
    }
}
