//! Writes a stack's resources as a Pulumi program.

use std::fs;
use std::path::{Path, PathBuf};

use agentcloud_toolbox::{node, pulumi};
use anyhow::Result;
use serde_json::{Map, Value, json};

use crate::api::PROJECT;
use crate::program::Resource;

#[derive(Clone, Copy)]
pub enum Language {
    /// The quickest that Pulumi has, so it shows our own time best.
    Yaml,
    /// With the base class of Pulumi's SDK in place of ours, so that nothing has to be packed.
    TypeScript,
}

impl Language {
    pub fn name(self) -> &'static str {
        match self {
            Self::Yaml => "YAML",
            Self::TypeScript => "TypeScript",
        }
    }

    /// Installs what the project in this folder needs, and returns the further folders for `PATH`.
    pub fn install(self, folder: &Path) -> Result<Vec<PathBuf>> {
        match self {
            Self::Yaml => Ok(vec![]),
            Self::TypeScript => {
                std::os::unix::fs::symlink(node::modules()?, folder.join("node_modules"))?;
                fs::write(folder.join("package.json"), json!({"name": "bench"}).to_string())?;
                Ok(vec![pulumi::node_host()?])
            }
        }
    }

    pub fn write(self, resources: &[Resource], folder: &Path) -> Result<()> {
        let mut project = json!({"name": "bench", "config": {"agentcloud:projectId": {"value": PROJECT}}});
        match self {
            Self::Yaml => {
                project["runtime"] = "yaml".into();
                project["resources"] = resources.iter().map(in_yaml).collect::<Map<_, _>>().into();
            }
            Self::TypeScript => {
                project["runtime"] = "nodejs".into();
                let head =
                    "import * as pulumi from '@pulumi/pulumi';\nclass Resource extends pulumi.CustomResource {}\n";
                let declarations: String = resources.iter().map(in_typescript).collect();
                fs::write(folder.join("index.ts"), format!("{head}{declarations}"))?;
            }
        }
        Ok(fs::write(folder.join("Pulumi.yaml"), serde_norway::to_string(&project)?)?)
    }
}

fn in_yaml(resource: &Resource) -> (String, Value) {
    let mut properties = resource.inputs.clone();
    if let Some(role) = &resource.role {
        properties["roleId"] = format!("${{{role}.id}}").into();
    }
    (resource.name.clone(), json!({"type": format!("agentcloud:{}", resource.kind), "properties": properties}))
}

fn in_typescript(Resource { name, kind, inputs, role, .. }: &Resource) -> String {
    let role = role.as_ref().map(|role| format!(", roleId: {role}.id")).unwrap_or_default();
    format!("const {name} = new Resource('agentcloud:index:{kind}', '{name}', {{...{inputs}{role}}});\n")
}
