//! What the plugin's schema says about its resources.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

pub const DATABASE: &str = "agentcloud:index:Database";
pub const ROLE: &str = "agentcloud:index:ProjectRole";
pub const RULE: &str = "agentcloud:index:ProjectRoleRule";
pub const BINDING: &str = "agentcloud:index:ProjectRoleBinding";
pub const DEPLOYMENT: &str = "agentcloud:index:ServiceDeploymentResource";
/// The types that a binding can give a role to.
pub const SUBJECTS: [&str; 3] =
    ["agentcloud:index:AgentConfiguration", "agentcloud:index:Job", "agentcloud:index:Service"];

/// A type's name for display, without our package's prefix.
pub fn short_type(token: &str) -> &str {
    token.strip_prefix("agentcloud:index:").unwrap_or(token)
}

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
    /// The outputs that are always there.
    required: Vec<String>,
    language: Extension,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Input {
    r#type: Option<String>,
    secret: bool,
    will_replace_on_changes: bool,
    language: Extension,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ListInputs {
    properties: BTreeMap<String, IgnoredAny>,
}

/// Our own metadata. Pulumi's schema allows extensions only under `language`.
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

    pub fn always_has(&self, output: &str) -> bool {
        self.required.iter().any(|required| required == output)
    }

    /// Whether an input may hold any JSON.
    pub fn has_free_form_input(&self) -> bool {
        self.input_properties.values().any(|input| input.r#type.as_deref().is_none_or(|kind| kind == "object"))
    }

    /// Rules, bindings and deployments have no name.
    pub fn is_named(&self) -> bool {
        self.identity().len() == 1
    }

    /// The inputs that no update can change.
    pub fn fixed_inputs(&self) -> impl Iterator<Item = &String> {
        self.input_properties.iter().filter(|(_, input)| input.will_replace_on_changes).map(|(name, _)| name)
    }

    pub fn write_only_inputs(&self) -> impl Iterator<Item = &String> {
        self.input_properties.iter().filter(|(_, input)| input.secret).map(|(name, _)| name)
    }

    /// The inputs that identify an object within its project. They are the ones that the plugin can list by.
    pub fn identity(&self) -> Vec<&str> {
        self.list_inputs.properties.keys().map(String::as_str).filter(|name| *name != "projectId").collect()
    }
}
