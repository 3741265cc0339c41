use agentcloud_generators::{python_example, reference, snippets};
use agentcloud_harness::catalog::SCHEMA;
use agentcloud_toolbox::repository;

fn read(path: &str) -> String {
    std::fs::read_to_string(repository().join(path)).unwrap()
}

#[test]
fn the_examples_in_the_schema_are_current() {
    let current = format!("{:#}\n", snippets::all().unwrap());
    assert!(read("schema/examples.json") == current, "schema/examples.json is stale: run `cargo generate`");
}

#[test]
fn the_python_example_is_current() {
    let path = python_example::PATH;
    let current = python_example::source();
    assert!(read(path) == current.unwrap(), "{path} is stale: run `cargo generate`");
}

#[test]
fn the_reference_is_current_and_has_an_example_of_everything() {
    for (path, content) in reference::pages(&SCHEMA).unwrap() {
        let checked_in = std::fs::read_to_string(repository().join(&path)).unwrap();
        assert!(checked_in == content, "{} is stale: run `cargo generate`", path.display());
    }
}
