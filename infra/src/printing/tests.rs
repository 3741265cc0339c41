//! Whole outputs, from events as the engine writes them.

use agentcloud_protocol::codec::{SIGNATURE, UNKNOWNS};
use serde_json::{Value, json};

use super::markdown::Document;
use super::terminal;
use crate::reading::events::Events;
use crate::reading::steps::{self, Step};

fn secret() -> Value {
    json!({SIGNATURE: "1b47061264138c4ac30d75fd1eb44270", "ciphertext": "[secret]"})
}

/// `what` is a type and a name. A side that is null does not exist.
fn step(op: &str, what: &str, old: Value, new: Value, diffs: &[(&str, &str)]) -> Value {
    let (kind, name) = what.split_once(' ').unwrap();
    let kind = format!("agentcloud:index:{kind}");
    let urn = format!("urn:pulumi:prod::shop::{kind}::{name}");
    let side = |values: Value, is_old: bool| {
        let mut inputs = values.as_object()?.clone();
        inputs.remove("status");
        Some(json!({"urn": urn, "type": kind, "inputs": inputs, "outputs": is_old.then_some(values)}))
    };
    let diffs: Value = diffs.iter().map(|(path, kind)| (*path, json!({"diffKind": kind}))).collect();
    let metadata = json!({"op": op, "urn": urn, "type": kind, "old": side(old, true), "new": side(new, false), "detailedDiff": diffs});
    json!({"resourcePreEvent": {"metadata": metadata, "planning": true}})
}

fn update(property: &str, old: Value, new: Value) -> Value {
    step("update", "Job job", json!({property: old}), json!({property: new}), &[(property, "update")])
}

fn plan(log: impl IntoIterator<Item = Value>) -> Vec<Step> {
    let log = log.into_iter().map(|event| serde_json::from_value(event).unwrap()).collect();
    steps::planned(&Events::new(log, "", true), "prj")
}

fn text(steps: &[Step]) -> String {
    anstream::adapter::strip_str(&terminal::render(steps, &[]).unwrap()).to_string()
}

fn markdown(steps: &[Step]) -> String {
    let (errors, conflicts, warnings) = Default::default();
    Document { title: "Plan", stack: Some("prod"), steps, outputs: &[], errors, conflicts, warnings, closing: &[] }
        .render()
}

#[test]
fn a_plan_has_losses_first_and_leaves_out_the_unchanged() {
    let (old, new) = (json!({"name": "orders"}), json!({"name": "sales"}));
    let steps = plan([
        step("same", "Machine box", old.clone(), old.clone(), &[]),
        step(
            "create",
            "Secret key",
            Value::Null,
            json!({"key": UNKNOWNS[0], "value": secret(), "projectId": "prj", "__x": 1}),
            &[],
        ),
        update("instructions", json!("1\n2\n3\n4\nNever refund\n5\n"), json!("1\n2\n3\n4\nAlways refund\n5\n")),
        step(
            "update",
            "Machine slow",
            json!({"status": "failed", "size": "s"}),
            json!({}),
            &[("status", "update"), ("size", "delete")],
        ),
        step("delete-replaced", "Database db", old.clone(), Value::Null, &[]),
        step("replace", "Database db", old.clone(), new.clone(), &[("name", "update-replace")]),
        step("create-replacement", "Database db", old.clone(), new, &[("name", "update-replace")]),
        step("delete-replaced", "Database left-over", old, Value::Null, &[]),
    ]);
    let expected = r#"- delete Database left-over
      name: "orders"

! replace Database db (the old one is deleted first)
      name: "orders" → "sales" (forces the replacement)

~ update Job job
      instructions:
          …
          2
          3
          4
-         Never refund
+         Always refund
          5

~ update Machine slow
      size: "s" → (not set)
      status: "failed" → [unknown]

+ create Secret key
      key: [unknown]
      value: [secret]

1 to delete, 1 to replace, 2 to update, 1 to create."#;
    assert_eq!(text(&steps), expected);
}

#[test]
fn what_is_secret_on_either_side_is_masked_on_both() {
    for (old, new, shown) in [
        (json!("hush"), secret(), "[secret] → [secret]"),
        (secret(), json!("hush"), "[secret] → [secret]"),
        (json!(["a", "hush"]), json!([secret(), "a"]), "[secret] → [secret]"),
        (
            json!({"a": "hush", "b": 1}),
            json!({"a": secret(), "b": 2}),
            r#"{"a":"[secret]","b":1} → {"a":"[secret]","b":2}"#,
        ),
    ] {
        assert_eq!(text(&plan([update("x", old, new)])), format!("~ update Job job\n      x: {shown}\n\n1 to update."));
    }
}

#[test]
fn users_text_stays_text() {
    let steps =
        plan([step("create", "Job a\n- delete", Value::Null, json!({"x": "```\n# @all <b>\u{1b}[2J\r\u{202e}"}), &[])]);
    let expected = r"### Plan for the stack `prod`

**1 to create.**

#### Changes

````diff
+ create Job a\n- delete
      x:
+         ```
+         # @all <b>\u{1b}[2J\r\u{202e}
````";
    assert_eq!(markdown(&steps), expected);
}

#[test]
fn a_huge_value_pushes_no_step_out_of_the_markdown() {
    let steps = plan([
        step("delete", "Job big", json!({"x": "x".repeat(70_000)}), Value::Null, &[]),
        step("delete", "Secret key", json!({"key": "KEY"}), Value::Null, &[]),
    ]);
    let expected = r#"### Plan for the stack `prod`

**2 to delete.**

#### Deletions and replacements

```diff
- delete Job big
- delete Secret key
      key: "KEY"
```

**Cut for length: the values of 1 step.**"#;
    assert_eq!(markdown(&steps), expected);
}
