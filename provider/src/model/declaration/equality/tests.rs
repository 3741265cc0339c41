use serde_json::{Value as Json, json};

use super::Equality::{self, *};

fn check(equality: Equality, rows: &[(Json, Json, bool)]) {
    for (ours, theirs, is_equal) in rows {
        let holds = equality.holds(&ours.clone().into(), &theirs.clone().into());
        assert_eq!(holds, *is_equal, "{equality:?}: {ours} against {theirs}");
    }
}

#[test]
fn exact() {
    check(
        Exact,
        &[
            (json!(" a\r\nb\n"), json!("a\nb"), true),
            (json!("a b"), json!("a  b"), false),
            (json!("a\nb"), json!("a b"), false),
            (json!(["ls", "-r"]), json!(["ls", "-R"]), false),
            (json!(["ls", "-r"]), json!(["ls", "-r"]), true),
            (json!(["ls", "-r"]), json!(["ls"]), false),
            (json!(["ls "]), json!(["ls"]), true),
            (json!(0.4), json!(0.5), true),
            (json!(0.6), json!(0.5), true),
            (json!(0.3), json!(0.5), false),
            (json!(2.4), json!(2.5), true),
            (json!(1), json!(1.1), false),
            (json!(512), json!(512.0), true),
            (json!({"a": 1}), json!({"a": 1, "b": 2}), false),
        ],
    );
}

#[test]
fn an_absent_value_equals_only_a_blank_one() {
    let blank = [json!(null), json!(" "), json!(0), json!(false), json!([]), json!({})];
    let set = [json!("."), json!(1), json!(true), json!([0]), json!({"a": 0})];
    for (values, is_equal) in [(&blank[..], true), (&set[..], false)] {
        for value in values {
            check(Exact, &[(value.clone(), json!(null), is_equal), (json!(null), value.clone(), is_equal)]);
            assert_eq!(super::is_blank(&value.clone().into()), is_equal, "{value}");
        }
    }
}

#[test]
fn names() {
    check(Name, &[(json!("Ärzte"), json!("ärzte"), true), (json!("orders"), json!("order"), false)]);
}

#[test]
fn paths() {
    check(
        Path,
        &[
            (json!("Dockerfile"), json!("./Dockerfile"), true),
            (json!("/src/"), json!("src"), true),
            (json!("."), json!(""), true),
            (json!("."), json!(null), true),
            (json!(null), json!("./"), true),
            (json!("Dockerfile"), json!("dockerfile"), false),
            (json!("Dockerfile"), json!(null), false),
            (json!("../app"), json!("app"), false),
            (json!(".app"), json!("app"), false),
        ],
    );
}

#[test]
fn image_references() {
    let rows = [
        ("r.test/app:1", "r.test/app:1@sha256:a", true),
        ("r.test/app:1", "r.test/app@sha256:a", true),
        ("r.test/app:1@sha256:a", "r.test/app@sha256:a", true),
        ("r.test:5000/app", "r.test:5000/app@sha256:a", true),
        ("app:stable", "r.test/library/app:stable@sha256:a", true),
        ("app", "r.test/library/app:latest", true),
        ("app", "r.test/library/app:2", false),
        ("app:1", "r.test/my-app:1", false),
        ("r.test:5000/app", "r.test@sha256:a", false),
        ("r.test/app:1", "r.test/app:2@sha256:a", false),
        ("r.test/app@sha256:a", "r.test/app@sha256:b", false),
        ("r.test/app@sha256:a", "r.test/app", false),
        ("r.test/app:1", "r.test/app", false),
    ];
    check(ImageReference, &rows.map(|(ours, theirs, is_equal)| (json!(ours), json!(theirs), is_equal)));
}

#[test]
fn schemas() {
    check(
        JsonSchema,
        &[
            (json!({"type": "object"}), json!({"type": "object", "$schema": "draft"}), true),
            (json!({"default": null}), json!({}), true),
            (json!({"required": ["b", "a"]}), json!({"required": ["a", "b"]}), true),
            (json!({"anyOf": [{"type": "a"}]}), json!({"anyOf": [{"type": "a", "title": "A"}]}), true),
            (json!({"required": ["a"]}), json!({"required": ["a", "b"]}), false),
            (json!({"required": ["a", "b"]}), json!({"required": ["a"]}), false),
            (json!({"prefixItems": ["b", "a"]}), json!({"prefixItems": ["a", "b"]}), false),
            (json!({"additionalProperties": false}), json!({}), false),
            (json!({"properties": {"a": {"minimum": 0.4}}}), json!({"properties": {"a": {"minimum": 0.5}}}), false),
        ],
    );
}
