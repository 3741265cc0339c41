//! The parts of a project's file, and of a stack's, that this command reads.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::reading::state::or_default;

/// Not in the `agentcloud:` namespace, since Pulumi passes all of that to the provider.
pub const OWNER: &str = "agentcloud-infra:owner";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ProjectFile {
    runtime: Option<Runtime>,
    pub main: Option<String>,
    stack_config_dir: Option<String>,
    config: Option<ProjectConfig>,
    #[serde(deserialize_with = "or_default")]
    plugins: Plugins,
    #[serde(deserialize_with = "or_default")]
    packages: BTreeMap<String, Package>,
    #[serde(deserialize_with = "or_default")]
    options: Options,
}

#[derive(Default, Deserialize)]
struct Options {
    refresh: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct StackFile {
    #[serde(deserialize_with = "or_default")]
    pub config: Config,
    pub encryptionsalt: Option<String>,
    pub encryptedkey: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Runtime {
    Name(String),
    WithOptions { name: String },
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ProjectConfig {
    ForAllStacks(Config),
    /// The older spelling of `stackConfigDir`.
    Folder(String),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Plugins {
    #[serde(deserialize_with = "or_default")]
    providers: Vec<PluginEntry>,
}

#[derive(Deserialize)]
struct PluginEntry {
    name: String,
}

/// An entry of `packages`, as `pulumi package add` writes it.
#[derive(Deserialize)]
#[serde(untagged)]
enum Package {
    /// `source@version`
    Short(String),
    Long {
        source: String,
        version: Option<String>,
    },
    Other(IgnoredAny),
}

impl Package {
    fn source(&self) -> Option<&str> {
        match self {
            Self::Short(source) | Self::Long { source, .. } => Some(source),
            Self::Other(_) => None,
        }
    }

    /// The version, if the source is our package's name. Any other source, such as a path, would replace our plugin.
    fn our_version(&self) -> Option<&str> {
        let (source, version) = match self {
            Self::Short(both) => both.split_once('@')?,
            Self::Long { source, version } => (source.as_str(), version.as_deref()?),
            Self::Other(_) => return None,
        };
        (source == "agentcloud").then(|| version.strip_prefix('v').unwrap_or(version))
    }
}

#[derive(Default, Deserialize)]
pub struct Config {
    #[serde(rename = "agentcloud:projectId", alias = "agentcloud:config:projectId")]
    pub project_id: Option<ConfigValue>,
    #[serde(rename = "agentcloud:apiUrl", alias = "agentcloud:config:apiUrl")]
    pub api_url: Option<ConfigValue>,
    #[serde(rename = "agentcloud-infra:owner")]
    pub owner: Option<ConfigValue>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum ConfigValue {
    Text(String),
    Number(serde_json::Number),
    Declared { value: Box<ConfigValue> },
    Other(IgnoredAny),
}

impl ConfigValue {
    pub fn text(&self, key: &str) -> Result<String> {
        match self {
            Self::Text(text) => Ok(text.clone()),
            Self::Number(number) => Ok(number.to_string()),
            Self::Declared { value } => value.text(key),
            Self::Other(_) => bail!("{key} has to be plain text, since the backend is found through it"),
        }
    }
}

impl ProjectFile {
    pub fn runtime(&self) -> &str {
        match &self.runtime {
            Some(Runtime::Name(name) | Runtime::WithOptions { name }) => name,
            None => "",
        }
    }

    pub fn stack_folder(&self) -> &str {
        match (&self.stack_config_dir, &self.config) {
            (Some(folder), _) | (None, Some(ProjectConfig::Folder(folder))) => folder,
            _ => "",
        }
    }

    pub fn config_for_all_stacks(&self) -> Option<&Config> {
        if let Some(ProjectConfig::ForAllStacks(config)) = &self.config { Some(config) } else { None }
    }

    pub fn always_refreshes(&self) -> bool {
        self.options.refresh.as_deref() == Some("always")
    }

    /// The sources that may be local folders. Pulumi strips a version suffix from each.
    pub fn package_paths(&self) -> impl Iterator<Item = &str> {
        let sources = self.packages.values().filter_map(Package::source);
        sources.flat_map(|source| [Some(source), source.rsplit_once('@').map(|(path, _)| path)]).flatten()
    }

    pub fn names_own_plugin(&self) -> bool {
        self.plugins.providers.iter().any(|plugin| plugin.name == "agentcloud")
    }

    pub fn names_package_other_than(&self, version: &str) -> bool {
        self.packages.get("agentcloud").is_some_and(|package| package.our_version() != Some(version))
    }
}

pub fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let parse = || -> Result<Option<T>> {
        if path.extension().is_some_and(|extension| extension == "json") {
            return Ok(serde_json::from_str(&text)?);
        }
        Ok(serde_norway::from_value(super::yaml_document::parse(&text)?)?)
    };
    parse().map(Option::unwrap_or_default).with_context(|| format!("{} is not valid", path.display()))
}
