//! Pulumi's messages, and the few of them that this command has to understand.

use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(default)]
pub struct Diagnostic {
    pub severity: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub urn: String,
    pub message: String,
    /// It is a transient progress message.
    #[serde(skip_serializing)]
    pub ephemeral: bool,
}

impl Diagnostic {
    pub fn new(severity: &str, urn: &str, message: &str) -> Self {
        let severity = severity.replace("#err", "");
        let message = message.trim_end().trim_start_matches('\n');
        let message = message.strip_prefix(&format!("{severity}: ")).unwrap_or(message).to_owned();
        Self { severity, urn: urn.into(), message, ephemeral: false }
    }

    pub fn is_error(&self) -> bool {
        self.severity == "error"
    }

    pub fn is_program_output(&self) -> bool {
        self.severity == "info"
    }

    /// Whether this is the provider's warning that the resource will take back the object with this ID.
    pub fn announces_take_back(&self, urn: &str, id: &str) -> bool {
        let is_announcement = self.severity == "warning" && self.message.starts_with("this resource had the ");
        is_announcement && self.urn == urn && self.message.contains(&format!(" {id} before. "))
    }

    /// Whether it is only Pulumi's closing line, such as `update failed`.
    pub fn is_verdict(&self) -> bool {
        ["preview failed", "update failed", "refresh failed", "destroy failed"].contains(&self.message.as_str())
    }
}

/// A plan violation that the engine reported. Its text is discarded, since older engines put secrets into it.
#[derive(Debug, PartialEq)]
pub struct Refusal {
    /// Empty where the engine does not name the resource.
    pub urn: String,
    pub departure: Departure,
}

#[derive(Debug, PartialEq)]
pub enum Departure {
    /// A property or an option has another value.
    Value(String),
    /// A step of this kind is not in the plan.
    Step(String),
    /// A planned step did not happen.
    MissingStep,
    Other,
}

impl Refusal {
    pub fn find(diagnostic: &Diagnostic) -> Option<Self> {
        let message = diagnostic.message.as_str();
        let is_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
        let mut urn = diagnostic.urn.as_str();
        let departure = if let Some((subject, cause)) = message.split_once(" violates plan: ") {
            urn = subject.find("urn:").map_or(urn, |start| &subject[start..]);
            // Take only the first property's name. Later text may be part of a value, which could be secret.
            let property = cause.strip_prefix("properties changed: ").and_then(|list| list.get(2..));
            let name = property.or(cause.split_once(" changed").map(|(option, _)| option));
            let name = name.and_then(|name| name.split(|c| !is_name(c)).next()).filter(|name| !name.is_empty());
            name.map_or(Departure::Other, |name| Departure::Value(name.into()))
        } else if let Some((op, _)) = message.split_once(" is not allowed by the plan") {
            Departure::Step(op.rsplit(|c| !is_name(c)).next().unwrap_or(op).into())
        } else if message.contains("expected resource operations for ") {
            Departure::MissingStep
        } else if message.contains("no plan for resource ") {
            Departure::Other
        } else {
            return None;
        };
        Some(Self { urn: urn.into(), departure })
    }
}

/// The holders of the stack's lock, if the message says that it is locked.
pub fn lock_holders(message: &str) -> Option<Vec<&str>> {
    let signs = ["the stack is currently locked", "Another update is currently in progress"];
    let (_, locks) = signs.iter().find_map(|sign| message.split_once(sign))?;
    Some(locks.lines().filter_map(|line| Some(line.rsplit_once(": created by ")?.1)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_keeps_names_and_no_values() {
        let value = |name: &str| Departure::Value(name.into());
        for (message, urn, departure) in [
            (
                "resource urn:a b violates plan: properties changed: ~~value[{hush}!={x changed}]",
                "urn:a b",
                value("value"),
            ),
            ("resource urn:a violates plan: properties changed: =-port", "urn:a", value("port")),
            ("resource urn:a violates plan: protect changed (expected true)", "urn:a", value("protect")),
            ("resource urn:a violates plan: resource unexpectedly not deleted", "urn:a", Departure::Other),
            ("delete is not allowed by the plan: no steps were expected", "urn:own", Departure::Step("delete".into())),
            ("expected resource operations for urn:own but none were seen", "urn:own", Departure::MissingStep),
        ] {
            let found = Refusal::find(&Diagnostic::new("error", "urn:own", message));
            assert_eq!(found, Some(Refusal { urn: urn.into(), departure }));
        }
        assert_eq!(Refusal::find(&Diagnostic::new("error", "", "403 forbidden")), None);
    }
}
