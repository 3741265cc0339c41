//! Programs as features write them: Pulumi YAML with less ceremony.
//!
//! `db: {Database: {name: orders}, options: {protect: true}}` is a resource. `variables` and `outputs`
//! are Pulumi's own. Text that starts with `hush` is a secret, and `(unknown)` is unknown over gRPC.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use crate::catalog::{ResourceType, TYPES, token};
use crate::pattern::rewrite;
use crate::{Json, Object, members};

/// Marks every secret and credential in the suite, so that any leak shows.
pub const SECRET_MARK: &str = "hush";
pub const PROJECT_NAME: &str = "shop";
const SECTIONS: [&str; 2] = ["variables", "outputs"];

#[derive(Clone, Default, PartialEq)]
pub struct Program(pub Object);

pub struct Declaration<'a> {
    pub name: &'a str,
    pub kind: &'static ResourceType,
    pub properties: &'a Json,
    pub options: &'a Json,
}

pub fn parse_yaml(text: &str) -> Result<Json> {
    serde_norway::from_str(text).map_err(|error| anyhow::anyhow!("{error} in: {text}"))
}

impl Program {
    pub fn parse(yaml: &str) -> Result<Self> {
        Ok(Self(serde_json::from_value(parse_yaml(yaml)?)?))
    }

    /// One of each resource, with every input set. `tag` makes its names unique.
    pub fn samples(tag: &str) -> Result<Self> {
        let mut samples = json!({});
        for kind in TYPES.iter() {
            samples[kind.sample][kind.name] = kind.inputs.clone();
            if let Some(options) = &kind.options {
                samples[kind.sample]["options"] = options.clone();
            }
        }
        Self::parse(&samples.to_string().replace("{{unique}}", tag))
    }

    pub fn copies_of_samples(count: usize) -> Result<Self> {
        let mut program = Self::default();
        for copy in 1..=count {
            let samples = Self::samples(&format!("c{copy}"))?;
            for name in samples.0.keys() {
                program.0.extend(samples.extract(name, &format!("c{copy}-"))?.0);
            }
        }
        Ok(program)
    }

    pub fn resources(&self) -> impl Iterator<Item = Declaration<'_>> {
        self.0.iter().filter_map(|(name, entry)| {
            let (kind, properties) =
                members(entry).find_map(|(key, value)| Some((ResourceType::named(key).ok()?, value)))?;
            Some(Declaration { name, kind, properties, options: &entry["options"] })
        })
    }

    /// Sets `resource.property` or `resource.options.option`. `None` removes that, or a whole resource.
    pub fn set(&mut self, path: &str, value: Option<Json>) -> Result<()> {
        let Some((name, property)) = path.split_once('.') else {
            return self.0.remove(path).map(drop).with_context(|| format!("the program has no {path}"));
        };
        let kind = self
            .resources()
            .find(|found| found.name == name)
            .with_context(|| format!("the program has no {name}"))?
            .kind;
        let (section, property) = property.split_once('.').unwrap_or((kind.name, property));
        let section = &mut self.0[name][section];
        match value {
            Some(value) => section[property] = value,
            None => drop(
                section
                    .as_object_mut()
                    .and_then(|object| object.remove(property))
                    .with_context(|| format!("{path} is not set"))?,
            ),
        }
        Ok(())
    }

    /// One resource and all that it depends on, with a prefix on their logical names.
    pub fn extract(&self, name: &str, prefix: &str) -> Result<Self> {
        let entry = self.0.get(name).with_context(|| format!("the program has no {name}"))?;
        let mut extracted = Self::default();
        for dependency in dependencies(entry) {
            extracted.0.extend(self.extract(&dependency, prefix)?.0);
        }
        let renamed = entry.to_string().replace("${", &format!("${{{prefix}"));
        extracted.0.insert(format!("{prefix}{name}"), serde_json::from_str(&renamed)?);
        Ok(extracted)
    }

    /// Secrets go to files of their own, since the YAML host quotes the source in its errors.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let mut resources = Object::new();
        for (name, entry) in self.0.iter().filter(|(name, _)| !SECTIONS.contains(&name.as_str())) {
            let mut resource = json!({});
            for (key, value) in members(entry) {
                if key.starts_with(char::is_lowercase) {
                    resource[key] = value.clone();
                    continue;
                }
                resource["type"] =
                    if key == "Provider" { "pulumi:providers:agentcloud".into() } else { token(key).into() };
                if members(value).next().is_some() {
                    resource["properties"] = value.clone();
                }
            }
            resources.insert(name.clone(), resource);
        }
        let mut project = json!({"name": PROJECT_NAME, "runtime": "yaml", "resources": resources});
        for section in SECTIONS.into_iter().filter(|section| self.0.contains_key(*section)) {
            project[section] = self.0[section].clone();
        }
        let mut secrets = Vec::new();
        let project = rewrite(&project, &mut |part| {
            secrets.push(part.as_str().filter(|text| text.starts_with(SECRET_MARK))?.to_owned());
            Some(json!({"fn::secret": {"fn::readFile": format!("./secret-{}", secrets.len())}}))
        });
        for (index, secret) in secrets.iter().enumerate() {
            std::fs::write(folder.join(format!("secret-{}", index + 1)), secret)?;
        }
        Ok(std::fs::write(folder.join("Pulumi.yaml"), serde_norway::to_string(&project)?)?)
    }
}

/// The names in a value's `${name.property}` references.
pub fn dependencies(value: &Json) -> Vec<String> {
    let text = value.to_string();
    text.split("${").skip(1).filter_map(|rest| rest.split(['.', '}']).next()).map(str::to_owned).collect()
}
