//! Events as the engine writes them, for tests.

use agentcloud_protocol::codec::SIGNATURE;
use serde_json::{Value, json};

use super::events::Events;

pub fn secret() -> Value {
    json!({SIGNATURE: "1b47061264138c4ac30d75fd1eb44270", "ciphertext": "[secret]"})
}

/// `what` is a type and a name. A side that is null does not exist.
pub fn step(op: &str, what: &str, old: Value, new: Value, diffs: &[(&str, &str)]) -> Value {
    let (kind, name) = what.split_once(' ').unwrap();
    let kind = format!("agentcloud:index:{kind}");
    let urn = format!("urn:pulumi:prod::shop::{kind}::{name}");
    let side = |values: Value, is_old: bool| {
        let mut inputs = values.as_object()?.clone();
        inputs.remove("status");
        Some(json!({"urn": urn, "type": kind, "custom": true, "inputs": inputs, "outputs": is_old.then_some(values)}))
    };
    let diffs: Value = diffs.iter().map(|(path, kind)| (*path, json!({"diffKind": kind}))).collect();
    let old = side(old, true);
    let new = side(new, false);
    let logical = !op.contains('-');
    json!({"op": op, "urn": urn, "type": kind, "old": old, "new": new, "detailedDiff": diffs, "logical": logical})
}

/// An operation that began these steps.
pub fn begun(steps: impl IntoIterator<Item = Value>) -> Events {
    Events { begun: steps.into_iter().map(|step| serde_json::from_value(step).unwrap()).collect(), ..Events::default() }
}
