use agentcloud_harness::{catalog::SCHEMA, reference};
use agentcloud_toolbox::repository;

#[test]
fn the_reference_is_current_and_has_an_example_of_everything() {
    for (path, content) in reference::pages(&SCHEMA).unwrap() {
        let checked_in = std::fs::read_to_string(repository().join(&path)).unwrap();
        assert!(checked_in == content, "{} is stale: run `cargo generate`", path.display());
    }
}

#[test]
fn the_readme_quotes_an_example_that_the_suite_runs() {
    let read = |path| std::fs::read_to_string(repository().join(path)).unwrap();
    assert!(read("README.md").contains(&format!("```ts\n{}```", read("examples/typescript/service.ts"))));
}
