//! What the provider needs of each collection, beyond the names that the map gives. It is read from `openapi.yaml`.

use std::sync::LazyLock;

use agentcloud_api::http::read_time;
use agentcloud_api::map::Verb;
use serde_json::Value;

const OPENAPI: &str = include_str!("../../../schema/openapi.yaml");
const GENERAL_FIELDS: [&str; 4] = ["id", "created_at", "status", "failure_reason"];

static DESCRIPTION: LazyLock<Value> = LazyLock::new(|| serde_norway::from_str(OPENAPI).expect("openapi.yaml is YAML"));

/// The collections in the order of `openapi.yaml`, where each comes after those that it refers to.
pub static COLLECTIONS: LazyLock<Vec<Expected>> = LazyLock::new(|| {
    let mut paths: Vec<_> = members(&DESCRIPTION["paths"]).map(|(path, _)| path).collect();
    paths.sort_by_key(|path| OPENAPI.find(&format!("{path}:")));
    paths.into_iter().filter_map(|path| Expected::at(path)).collect()
});

pub struct Expected {
    pub name: &'static str,
    /// The schema of its objects.
    object: &'static Value,
    /// The names of the list's optional filters.
    pub filters: Vec<&'static str>,
    /// Whether one object is read by its ID.
    pub is_read_singly: bool,
    /// The writes that the provider sends to it.
    pub writes: Vec<Verb>,
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn referred_to(reference: &Value) -> Option<&'static Value> {
    DESCRIPTION.pointer(reference["$ref"].as_str()?.strip_prefix('#')?)
}

/// Whether `value` is this word, or a list that contains it.
fn says(value: &Value, word: &str) -> bool {
    value == word || value.as_array().is_some_and(|words| words.iter().any(|own| own == word))
}

/// Every schema's definition of a field of this name.
fn described(field: &str) -> impl Iterator<Item = &'static Value> {
    members(&DESCRIPTION["components"]["schemas"]).filter_map(move |(_, schema)| schema["properties"].get(field))
}

pub fn is_write_only(field: &str) -> bool {
    described(field).any(|property| property["writeOnly"] == true)
}

/// Whether an API may omit the field when it is not set.
pub fn is_optional(field: &str) -> bool {
    COLLECTIONS.iter().any(|Expected { object, .. }| {
        let property = object["properties"].get(field);
        property.is_some_and(|property| says(&property["type"], "null") || !says(&object["required"], field))
    })
}

impl Expected {
    /// `None` for a path that lists nothing.
    fn at(path: &'static str) -> Option<Self> {
        let listing = &DESCRIPTION["paths"][path]["get"];
        let page = referred_to(&listing["responses"]["200"]["content"]["application/json"]["schema"])?;
        let optional = listing["parameters"].as_array()?.iter().filter(|parameter| parameter["required"] != true);
        let one = &DESCRIPTION["paths"][format!("{path}/{{id}}")];
        let writes = [
            (Verb::Create, DESCRIPTION["paths"][path]["post"].is_object() || one["put"].is_object()),
            (Verb::Update, one["patch"].is_object() || one["put"].is_object()),
            (Verb::Delete, one["delete"].is_object()),
        ];
        Some(Self {
            name: path.rsplit('/').next()?,
            object: referred_to(&page["properties"]["items"]["items"])?,
            filters: optional.filter_map(|parameter| parameter["name"].as_str()).collect(),
            is_read_singly: one["get"].is_object(),
            writes: writes.into_iter().filter_map(|(verb, exists)| exists.then_some(verb)).collect(),
        })
    }

    pub fn of(name: &str) -> &'static Self {
        COLLECTIONS.iter().find(|expected| expected.name == name).expect("a collection of openapi.yaml")
    }

    pub fn has(&self, field: &str) -> bool {
        !GENERAL_FIELDS.contains(&field) || self.object["properties"].get(field).is_some()
    }

    /// Whether a write answers with one of its objects.
    pub fn is_written(&self) -> bool {
        !["permissions", "agents", "agent-runs", "messages", "job-runs", "logs"].contains(&self.name)
    }

    pub fn is_waited_for(&self) -> bool {
        self.has("failure_reason")
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Text,
    /// Text or a number.
    Id,
    Time,
    Number,
    Boolean,
    List,
    Object,
}

impl Type {
    pub fn of_field(field: &str) -> Self {
        let is = |name| described(field).any(|property| says(&property["type"], name));
        match field {
            "created_at" | "updated_at" | "timestamp" | "expires_at" => Self::Time,
            _ if field == "id" || field.ends_with("_id") => Self::Id,
            _ if is("integer") || is("number") => Self::Number,
            _ if is("array") => Self::List,
            _ if is("object") => Self::Object,
            _ => Self::Text,
        }
    }

    pub fn of(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Null => return None,
            Value::String(text) if text.parse::<jiff::Timestamp>().is_ok() => Self::Time,
            Value::String(_) => Self::Text,
            Value::Number(_) => Self::Number,
            Value::Bool(_) => Self::Boolean,
            Value::Array(_) => Self::List,
            Value::Object(_) => Self::Object,
        })
    }

    pub fn admits(self, value: &Value) -> bool {
        match (self, Self::of(value)) {
            (_, None) | (Self::Text | Self::Id, Some(Self::Text | Self::Time)) | (Self::Id, Some(Self::Number)) => true,
            (Self::Time, _) => read_time(value).is_some(),
            (wanted, Some(found)) => wanted == found,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Id => "text or a number",
            Self::Time => "a time",
            Self::Number => "a number",
            Self::Boolean => "a boolean",
            Self::List => "a list",
            Self::Object => "an object",
        }
    }
}
