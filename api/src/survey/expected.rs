//! What the provider needs of each collection, beyond the names that the map gives.

use serde_json::Value;

pub struct Expected {
    pub name: &'static str,
    /// Those of the map's general fields that its objects have.
    pub general: &'static [&'static str],
    pub filters: &'static [&'static str],
    /// Whether one object is read by its ID.
    pub is_read_singly: bool,
}

const PLAIN: &[&str] = &["id", "created_at"];
const WITH_STATUS: &[&str] = &["id", "created_at", "status"];
const WAITED_FOR: &[&str] = &["id", "created_at", "status", "failure_reason"];

const fn named(name: &'static str, general: &'static [&'static str]) -> Expected {
    Expected { name, general, filters: &["name"], is_read_singly: true }
}

const fn listed(name: &'static str, general: &'static [&'static str], filters: &'static [&'static str]) -> Expected {
    Expected { name, general, filters, is_read_singly: false }
}

/// Each comes after those that it refers to.
pub const COLLECTIONS: &[Expected] = &[
    Expected { filters: &["key"], ..named("secrets", PLAIN) },
    named("roles", PLAIN),
    listed("role-bindings", PLAIN, &["subject_type", "subject_id", "role_id"]),
    named("databases", WAITED_FOR),
    named("images", PLAIN),
    listed("image-versions", WAITED_FOR, &["image_id", "status"]),
    named("machines", WAITED_FOR),
    named("agent-configurations", PLAIN),
    named("jobs", PLAIN),
    named("services", WITH_STATUS),
    Expected { filters: &["service_id", "image_version_id", "status"], ..named("service-deployments", WAITED_FOR) },
    named("slack-connections", WITH_STATUS),
    listed("permissions", &[], &[]),
    listed("agent-runs", WITH_STATUS, &["agent_configuration_id", "agent_id", "status"]),
    listed("messages", PLAIN, &["agent_id", "run_id"]),
    listed("job-runs", WITH_STATUS, &["job_id", "status"]),
];

/// These two can be listed only with the ID of another object.
pub const RULES: Expected = listed("rules", PLAIN, &["permission", "scope", "resource_type", "resource_id"]);
pub const LOGS: Expected = listed("logs", PLAIN, &["since"]);

pub const WRITE_ONLY: &[&str] = &["value", "bot_token", "signing_secret"];

/// An API may leave these out where they are not set.
pub const OPTIONAL: &[&str] = &[
    "agent_configuration_id",
    "agent_id",
    "context_path",
    "description",
    "dockerfile_path",
    "failure_reason",
    "healthcheck_path",
    "input_schema",
    "instructions",
    "latest_version_id",
    "registry_ref",
    "resource_id",
    "resource_type",
    "service_url",
    "subject_id",
];

impl Expected {
    pub fn has(&self, field: &str) -> bool {
        self.general.contains(&field) || !WAITED_FOR.contains(&field)
    }

    pub fn is_waited_for(&self) -> bool {
        self.general == WAITED_FOR
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Text,
    Time,
    Number,
    Boolean,
    List,
    Object,
}

impl Type {
    pub fn of_field(field: &str) -> Self {
        match field {
            "created_at" | "timestamp" => Self::Time,
            "cpu" | "memory_mb" | "port" | "max_parallel_runs" | "expires_in" => Self::Number,
            _ if field.ends_with("_seconds") => Self::Number,
            "command" => Self::List,
            "input_schema" => Self::Object,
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
        Self::of(value).is_none_or(|found| found == self || (self, found) == (Self::Text, Self::Time))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Time => "an RFC 3339 time",
            Self::Number => "a number",
            Self::Boolean => "a boolean",
            Self::List => "a list",
            Self::Object => "an object",
        }
    }
}
