//! The patterns in which scenarios state what they expect.

use agentcloud_harness::pattern::{UNKNOWN, fits, glob, secret};
use serde_json::json;

#[test]
fn a_glob_keeps_order_and_both_ends() {
    assert!(glob("a*c*e", "abcde") && glob("*", "") && glob("a", "a"));
    assert!(!glob("a*d*c*e", "abcde") && !glob("b*", "ab") && !glob("*a", "ab") && !glob("ab*ba", "aba"));
}

#[test]
fn a_pattern_can_fail() {
    let actual = json!({"a": 1, "b": secret("x".into()), "c": UNKNOWN, "d": [1]});
    assert!(fits(&json!({"a": 1.0, "b": "(secret)", "c": "(unknown)", "e": null}), &actual));
    for wrong in [
        json!({"a": null}),
        json!({"a": "(secret)"}),
        json!({"b": "x"}),
        json!({"c": "*"}),
        json!({"d": []}),
        json!({"e": 1}),
    ] {
        assert!(!fits(&wrong, &actual), "{wrong}");
    }
}
