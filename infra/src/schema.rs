//! What the plugin's schema says about its resources.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Deserialize)]
pub struct Schema {
    /// By token.
    pub resources: BTreeMap<String, ResourceSchema>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ResourceSchema {
    input_properties: BTreeMap<String, Input>,
    list_inputs: ListInputs,
    language: Extension,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Input {
    secret: bool,
    language: Extension,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ListInputs {
    properties: BTreeMap<String, IgnoredAny>,
}

/// Pulumi's schema has no place for these facts but under `language`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Extension {
    agentcloud: Facts,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Facts {
    id_output: Option<String>,
    reference: bool,
}

impl ResourceSchema {
    /// The output that holds the API's own ID, such as `ruleId`.
    pub fn id_output(&self) -> Option<&str> {
        self.language.agentcloud.id_output.as_deref()
    }

    /// Whether the input names another object.
    pub fn is_reference(&self, input: &str) -> bool {
        self.input_properties.get(input).is_some_and(|input| input.language.agentcloud.reference)
    }

    pub fn write_only_inputs(&self) -> impl Iterator<Item = &String> {
        self.input_properties.iter().filter(|(_, input)| input.secret).map(|(name, _)| name)
    }

    /// The inputs that tell one object of a project from another, which are those that the plugin can list by.
    pub fn identity(&self) -> Vec<&str> {
        self.list_inputs.properties.keys().map(String::as_str).filter(|name| *name != "projectId").collect()
    }
}
