use agentcloud_harness::{catalog::SCHEMA, reference};
use agentcloud_toolbox::repository;

#[test]
fn the_reference_is_current_and_has_an_example_of_everything() {
    for (path, content) in reference::pages(&SCHEMA).unwrap() {
        let checked_in = std::fs::read_to_string(repository().join(&path)).unwrap();
        assert!(checked_in == content, "{} is stale: run `cargo generate`", path.display());
    }
}
