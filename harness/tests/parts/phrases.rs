//! Steps that are rows of a table.

use agentcloud_harness::steps::phrases::translate;
use serde_json::json;

#[test]
fn a_sentence_becomes_its_meaning() {
    let table = [("<requests> takes <time>", "{<requests>, ms: <time>}"), ("it says <text>", "{says: <text>}")];
    let meaning = |sentence| translate(&table, sentence).unwrap();
    assert_eq!(meaning("the create takes 1.5 s"), json!({"method": "POST", "ms": 1500}));
    assert_eq!(
        meaning("every read of one of the jobs after the delete takes 5 ms"),
        json!({"method": "GET", "forever": true, "path": "/jobs/", "after": {"method": "DELETE"}, "ms": 5})
    );
    assert_eq!(meaning(r#"it says "<time>""#), json!({"says": "<time>"}));
    assert!(translate(&table, "the create takes long").is_err());
}
