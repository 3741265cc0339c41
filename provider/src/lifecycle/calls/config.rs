//! The provider's own config.

use std::collections::BTreeSet;

use super::diff::{Change, Diff};
use crate::lifecycle::inputs::validation;
use crate::model::{Field, Operation, PROJECT_ID, Problem, Properties, Session, Value, explained, fields, is_internal};
use agentcloud_api::{Error, Result, parse_base_url};

const API_URL: &str = "apiUrl";
const ENGINE_KEYS: [&str; 2] = ["version", "pluginDownloadURL"];

pub fn variables() -> Vec<Field> {
    fields! {
        /// The API's base URL. If it is left out, `AC_API_URL` supplies it.
        api_url: Option<String>,
        /// The project of every resource and function that names none.
        project_id: Option<String>,
        /// Accepted because `agentcloud-infra init` sets it. It has no effect.
        environment: Option<String>,
    }
}

/// A config value. Null and the empty string count as not set.
fn setting<'a>(config: &'a Properties, name: &str) -> Option<&'a Value> {
    config.get(name).filter(|value| *value.revealed() != Value::Null && value.text() != Some(""))
}

fn problems(config: &Properties) -> impl Iterator<Item = Problem> {
    let url = setting(config, API_URL).filter(|url| !url.has_unknown()).and_then(|url| {
        let error = parse_base_url(url.text().unwrap_or_default(), "agentcloud:apiUrl").err()?;
        Some(Problem { property: API_URL.into(), reason: explained(&error) })
    });
    url.into_iter().chain(setting(config, PROJECT_ID).and_then(validation::project_problem))
}

/// Validates the config. It adds no defaults, since the checked config is saved in state.
pub fn check(operation: &Operation, config: &Properties) -> Vec<Problem> {
    let variables = variables();
    let is_known = |name: &str| {
        is_internal(name) || ENGINE_KEYS.contains(&name) || variables.iter().any(|field| field.name == name)
    };
    // Only a warning, as a later engine may add keys of its own.
    for name in config.keys().filter(|name| !is_known(name)) {
        operation.warn(format!(
            "agentcloud:{name} is ignored: the settings are apiUrl, projectId and environment, and credentials come from the environment"
        ));
    }
    problems(config).collect()
}

/// A config change never replaces the provider, as that would replace every resource. A new project shows in each
/// resource's own diff.
pub fn diff(old: &Properties, new: &Properties) -> Diff {
    let names: BTreeSet<&String> = old.keys().chain(new.keys()).filter(|name| !is_internal(name)).collect();
    let changed = names.into_iter().filter(|name| old.get(*name) != new.get(*name));
    Diff { changes: changed.map(|name| Change::update(name)).collect(), deletes_first: false }
}

pub fn session(config: &Properties, version: &str) -> Result<Session> {
    if let Some(problem) = problems(config).next() {
        return Err(Error::invalid(problem.reason));
    }
    let text = |name| setting(config, name).and_then(Value::text).map(str::to_owned);
    let api_url = text(API_URL).map(|url| parse_base_url(&url, "agentcloud:apiUrl")).transpose()?;
    Ok(Session::new(api_url, text(PROJECT_ID), version))
}
