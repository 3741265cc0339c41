//! A model of Pulumi's engine: it makes the calls that a command leads to, and keeps state as the engine does.
//!
//! `features/suite/engine-model.feature` checks it against the real CLI. All else that the engine does is tested
//! through the CLI.

use std::cell::RefCell;

use futures::{StreamExt, stream};
use serde_json::json;
use tonic::Status;

use super::calls::{self, PARALLEL};
use super::journal::Journal;
use super::plugin::Plugin;
use super::update::Update;
use crate::members;
use crate::outcome::{Resource, Step};
use crate::program::Program;

pub struct Driver<'a> {
    pub plugin: &'a Plugin,
    pub state: Vec<Resource>,
    pub steps: Vec<Step>,
    pub journal: RefCell<Journal>,
}

impl<'a> Driver<'a> {
    pub fn new(plugin: &'a Plugin, state: Vec<Resource>) -> Self {
        Self { plugin, state, steps: vec![], journal: RefCell::default() }
    }

    async fn up(&mut self, program: &Program, preview: bool) -> Result<(), Status> {
        let update = Update::new(self.plugin, preview, &mut self.state, &self.journal);
        update.register_all(program, &mut self.steps).await?;
        self.delete_where(preview, |resource| resource.doomed || !program.0.contains_key(&resource.name)).await
    }

    async fn delete_where(&mut self, preview: bool, unwanted: impl Fn(&Resource) -> bool) -> Result<(), Status> {
        // Other resources depend on images and roles, so those are deleted last.
        for last in [false, true] {
            let is_due = |resource: &Resource| {
                unwanted(resource) && matches!(resource.kind.name, "Image" | "ProjectRole") == last
            };
            let due: Vec<Resource> = self.state.extract_if(.., |resource| is_due(resource)).collect();
            let work: Vec<_> =
                due.iter().map(|resource| calls::delete(self.plugin, resource, preview, &self.journal)).collect();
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

    async fn refreshed(&self, old: &Resource) -> Result<Option<Resource>, Status> {
        if old.awaits_replacement {
            return Ok(Some(old.clone()));
        }
        let found = calls::read(self.plugin, old).await?;
        // The engine asks what has drifted, with no Check before it.
        if let Some(found) = found.as_ref().filter(|_| members(&old.inputs).next().is_some()) {
            self.plugin.client().diff(calls::diff_request(found, &old.inputs)).await?;
        }
        Ok(found)
    }

    async fn refresh(&mut self) -> Result<(), Status> {
        let work: Vec<_> = self.state.iter().map(|resource| self.refreshed(resource)).collect();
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
    /// Each counts as a separate Pulumi run, except that a refresh joins the next command, as with `--refresh`.
    pub async fn run(&mut self, commands: &str, program: &Program) -> Result<(), Status> {
        let before = self.state.clone();
        let mut result = Ok(());
        let mut previous = "";
        for command in commands.split(" and ") {
            if std::mem::replace(&mut previous, command) != "refresh" {
                self.plugin.begin_run().await?;
            }
            result = match command {
                _ if result.is_err() => break,
                "preview" | "up" => self.up(program, command == "preview").await,
                "refresh" => self.refresh().await,
                "import" => self.import().await,
                "destroy" => self.delete_where(false, |_| true).await,
                other => panic!("no such command: {}", json!(other)),
            };
        }
        if commands.ends_with("preview") {
            self.state = before;
        }
        result
    }
}
