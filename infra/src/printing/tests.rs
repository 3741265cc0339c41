//! Tests of the complete rendered output, from sample engine events.

use agentcloud_protocol::codec::UNKNOWNS;
use serde_json::{Value, json};

use super::lines::Detail;
use super::markdown::Document;
use super::terminal;
use crate::reading::samples::{begun, secret, step};
use crate::reading::steps::{self, Step};

fn update(property: &str, old: Value, new: Value) -> Value {
    step("update", "Job job", json!({property: old}), json!({property: new}), &[(property, "update")])
}

fn plan(log: impl IntoIterator<Item = Value>) -> Vec<Step> {
    steps::planned(&begun(log), "prj")
}

fn text(steps: &[Step]) -> String {
    anstream::adapter::strip_str(&terminal::render(steps, &[], Detail::Values).unwrap()).to_string()
}

fn markdown(steps: &[Step]) -> String {
    Document { title: "Plan", stack: Some("prod"), project: Some("prj"), steps, ..Document::default() }.render()
}

#[test]
fn a_create_that_was_never_confirmed_leaves_nothing_to_delete() {
    let unconfirmed = |op: &str, what: &str, new: Value| {
        let mut step = step(op, what, json!({"name": "orders"}), new, &[]);
        step["old"]["id"] = "prj/database/unconfirmed-1767225600".into();
        step
    };
    let steps = plan([
        unconfirmed("create-replacement", "Database db", json!({"name": "orders"})),
        unconfirmed("replace", "Database db", json!({"name": "orders"})),
        unconfirmed("delete-replaced", "Database db", Value::Null),
        unconfirmed("delete", "Database dropped", Value::Null),
    ]);
    let expected = r#"+ create Database db
      name: "orders"

~ forget Database dropped (its create was never confirmed, so nothing is deleted)

1 to create, 1 to forget."#;
    assert_eq!(text(&steps), expected);
}

#[test]
fn a_plan_has_losses_first_and_leaves_out_the_unchanged() {
    let old = json!({"name": "orders"});
    let new = json!({"name": "sales"});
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
fn a_text_that_the_platform_has_trimmed_shows_only_the_programs_edit() {
    let mut step = update("x", json!("Be kind.\nNever refund"), json!("\nBe kind.\nAlways refund\n\n"));
    step["old"]["inputs"]["x"] = "\nBe kind.\nNever refund\n\n".into();
    let shown = text(&plan([step]));
    let edits: Vec<&str> = shown.lines().filter(|line| line.starts_with(['+', '-'])).collect();
    assert_eq!(edits, ["-         Never refund", "+         Always refund"]);
}

#[test]
fn users_text_stays_text() {
    let steps =
        plan([step("create", "Job a\n- delete", Value::Null, json!({"x": "```\n# @all <b>\u{1b}[2J\r\u{202e}"}), &[])]);
    let expected = r"### Plan for the stack `prod` in `prj`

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
    let expected = r#"### Plan for the stack `prod` in `prj`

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

#[test]
fn each_kind_of_step_has_its_meaning() {
    let old = json!({"name": "a"});
    let new = json!({"name": "b"});
    let half = |op: &str| step(op, "Job job", old.clone(), new.clone(), &[("name", "update-replace")]);
    let removal = |op: &str| step(op, "Job job", old.clone(), Value::Null, &[]);
    let with = |mut step: Value, side: &str, field: &str, value: Value| {
        step[side][field] = value;
        step
    };
    let once_read = |step| with(step, "old", "external", true.into());
    let aliased = |step| with(step, "old", "urn", "urn:pulumi:prod::shop::agentcloud:index:Job::before".into());
    for (log, headings) in [
        (vec![half("create-replacement"), half("replace"), removal("delete-replaced")], "! replace Job job"),
        (
            [half("create-replacement"), half("replace"), removal("delete-replaced")].map(aliased).into(),
            "! replace Job job",
        ),
        (vec![removal("delete-replaced"), half("replace")], "- delete Job job (its replacement was not created)"),
        (vec![half("create-replacement"), half("replace")], "+ create Job job (the old one is not deleted yet)"),
        (
            vec![half("replace"), half("create-replacement")],
            "+ create Job job (in place of one that is deleted already)",
        ),
        (
            [half("import-replacement"), half("replace"), removal("discard-replaced")].map(once_read).into(),
            "+ import Job job",
        ),
        (
            [half("create-replacement"), half("replace"), removal("discard-replaced")].map(once_read).into(),
            "+ create Job job",
        ),
        (
            vec![half("import-replacement"), half("replace"), removal("delete-replaced")],
            "- delete Job job (an imported one takes its place)|+ import Job job",
        ),
        (
            vec![half("read-replacement"), half("replace"), removal("delete-replaced")],
            "- delete Job job (the program now reads another in its place)",
        ),
        (vec![half("read")], "~ forget Job job (the object stays on the platform, and is now only read)"),
        (vec![once_read(half("read")), removal("discard"), half("refresh"), removal("remove-pending-replace")], ""),
        (vec![with(half("same"), "old", "protect", true.into())], "~ update Job job (in the stack only)"),
        (vec![half("teleport")], "! unknown step: Job job (Pulumi calls it teleport)"),
    ] {
        let shown: Vec<String> =
            plan(log).iter().map(|step| super::lines::of_step(step, Detail::Values).remove(0).text).collect();
        assert_eq!(shown.join("|"), headings);
    }
}

#[test]
fn a_property_under_hide_diffs_shows_no_value() {
    for path in ["x", "x.inner", "x[0]", "[\"x\"].inner", "*"] {
        let mut step = update("x", json!({"inner": "old"}), json!({"inner": "new"}));
        step["new"]["hideDiffs"] = json!([path]);
        assert_eq!(text(&plan([step])), "~ update Job job\n      x: [hidden] → [hidden]\n\n1 to update.");
    }
}

#[test]
fn the_markdown_fits_a_comment_and_keeps_losses_and_grants() {
    for (count, value) in [(100, "x".repeat(1_000)), (3, "`".repeat(15_000)), (5_000, "x".into())] {
        let job = |n| step("create", &format!("Job job-{n}"), Value::Null, json!({"x": value}), &[]);
        let binding = step("create", "ProjectRoleBinding all", Value::Null, json!({"subjectType": "public"}), &[]);
        let steps =
            plan((0..count).map(job).chain([binding, step("delete", "Secret key", json!({}), Value::Null, &[])]));
        let errors = vec![format!("its start {}", "`".repeat(70_000))];
        let shown =
            Document { steps: &steps, errors, warnings: vec!["w".repeat(99); 900], ..Document::default() }.render();
        assert!(shown.len() < 65_536, "{}", shown.len());
        assert!(
            ["its start", "- delete Secret key", "+ create ProjectRoleBinding all"]
                .iter()
                .all(|part| shown.contains(part))
        );
        let is_whole = shown.matches("+ create Job").count() == count && shown.contains("subjectType: \"public\"");
        assert_eq!((is_whole, shown.contains("whole steps.**")), (count < 5_000, count == 5_000));
    }
}
