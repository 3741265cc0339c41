use serde_json::{Value as Json, json};

use super::difference::describe;
use super::judge::Sending::{self, *};
use super::judge::Verdict::{self, *};
use super::judge::{Case, judge};
use crate::model::{Equality, Field};

/// Each row has the value in state, the one read before the write, the program's, and the one found afterwards.
fn check(field: &Field, rows: &[(Sending, Json, Verdict)]) {
    for (sending, values, expected) in rows {
        let [in_state, before, wanted, found] = [0, 1, 2, 3].map(|index| values[index].clone().into());
        let verdict = judge(field, &Case { sending: *sending, in_state, before }, &wanted, &found);
        assert_eq!(verdict, *expected, "{sending:?} with {values}");
    }
}

fn plain() -> Field {
    Field::new::<Option<String>>("field", "")
}

#[test]
fn an_input_that_was_sent() {
    check(
        &plain(),
        &[
            (Changed, json!([null, null, "b", "b"]), Holds),
            (Changed, json!(["a", "a", "b\n", "b"]), Holds),
            (Changed, json!(["b", "b", "b\n", "b"]), Holds),
            (Changed, json!([0.5, 0.5, 0.4, 0.5]), Holds),
            (Changed, json!(["a", "a", null, ""]), Holds),
            (Changed, json!([512, 512, 4096, 1024]), OwnValue),
            (Changed, json!(["a", "a", null, "default"]), OwnValue),
            (Changed, json!([null, null, "b", null]), NotTaken),
            (Changed, json!(["a", "a", "b", ""]), NotTaken),
            (Changed, json!([512, 512, 500, 512]), NotTaken),
            (Changed, json!(["a", "a", null, "a"]), NotTaken),
            (Changed, json!(["a", "by hand", "b", "by hand"]), NotTaken),
            (Changed, json!(["a", "stale", "b", "a"]), NotTaken),
            (Changed, json!([["-r"], ["-r"], ["-R"], ["-r"]]), NotTaken),
        ],
    );
}

#[test]
fn an_input_that_was_sent_again() {
    check(
        &plain(),
        &[
            (Repeated, json!(["sonnet-2", "sonnet-2", "sonnet", "sonnet-2"]), OwnValue),
            (Repeated, json!([1024, 1024, 512, 512]), Holds),
            (Repeated, json!([null, null, "a", null]), NotTaken),
            (Repeated, json!(["a", "a", null, "a"]), NotTaken),
        ],
    );
}

#[test]
fn an_input_that_was_not_sent() {
    check(
        &plain(),
        &[
            (NotSent, json!([1024, 1024, 4096, 1024]), Holds),
            (NotSent, json!([1024, 4096, 4096, 4096]), Holds),
            (NotSent, json!(["a", "stale", "a", "a"]), Holds),
            (NotSent, json!(["a", "by hand", "a", "by hand"]), ChangedOutside),
            (NotSent, json!(["a", null, "a", null]), ChangedOutside),
            (NotSent, json!([3000, 3000, 3000, 8080]), Reset),
            (NotSent, json!(["a", "by hand", "a", null]), Reset),
        ],
    );
}

#[test]
fn a_reference_has_to_be_the_one_that_was_sent() {
    check(
        &plain().image_version(),
        &[
            (Changed, json!(["v1", "v1", "v2", "v3"]), NotTaken),
            (Repeated, json!(["v1", "v1", "v2", "v1"]), NotTaken),
            (Changed, json!(["v1", "v1", "v2", "v2"]), Holds),
        ],
    );
}

#[test]
fn a_path_may_keep_its_value_only_when_it_is_cleared() {
    check(
        &plain().path(),
        &[
            (Changed, json!(["/health", "/health", null, "/health"]), OwnValue),
            (Changed, json!([".", ".", null, "."]), Holds),
            (Changed, json!(["/health", "/health", "/ready", "/health"]), NotTaken),
        ],
    );
}

#[test]
fn a_schema_that_still_has_what_was_removed_gets_a_warning() {
    let [small, large, other] = [json!({"a": 1}), json!({"a": 1, "b": 2}), json!({"a": 2})];
    check(
        &plain().json_schema(),
        &[
            (Changed, json!([large, large, small, large]), OwnValue),
            (Changed, json!([small, small, {"a": 1, "b": null}, small]), Holds),
            (Changed, json!([other, other, small, large]), Holds),
            (Repeated, json!([large, large, small, large]), Holds),
            (Changed, json!([other, other, small, other]), NotTaken),
        ],
    );
}

#[test]
fn a_difference_is_shown_where_it_begins() {
    let long = "x".repeat(100);
    let lead_in = &long[..20];
    for (sent, held, expected) in [
        (json!(512), json!(64), "it was sent 512, and holds 64".to_owned()),
        (json!("a\n\u{1b}"), json!(null), r#"it was sent "a\n\u001b", and holds no value"#.to_owned()),
        (json!(["ls", "-R"]), json!(["ls"]), r#"at /1, it was sent "-R", and holds no value"#.to_owned()),
        (
            json!({"required": ["b", "a"], "type": {"of": 1}}),
            json!({"required": ["a", "b"], "type": {"of": 2}}),
            "at /type/of, it was sent 1, and holds 2".to_owned(),
        ),
        (
            json!(format!("{long}é")),
            json!(format!("{long}{long}")),
            format!("at character 101, it was sent \"…{lead_in}é\", and holds \"…{}…\"", &long[..60]),
        ),
    ] {
        assert_eq!(describe(Equality::JsonSchema, &sent.into(), &held.into()), expected);
    }
}
