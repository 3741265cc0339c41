use agentcloud_generators::{python_example, reference, snippets};
use agentcloud_harness::{catalog::SCHEMA, members, text};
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
    let (path, current) = (python_example::PATH, python_example::source());
    assert!(read(path) == current.unwrap(), "{path} is stale: run `cargo generate`");
}

#[test]
fn the_overview_for_the_registry_fits_the_schema() {
    let page = read("docs/_index.md");
    assert!(page.starts_with(&format!("---\ntitle: {}\nmeta_desc: ", text(&SCHEMA["displayName"]))));
    for (name, _) in members(&SCHEMA["config"]["variables"]) {
        assert!(page.contains(&format!("\n- `{name}` (")), "{name}");
    }
    for (language, program) in members(&snippets::all().unwrap()["Database"]) {
        assert!(page.contains(text(program)), "{language}");
    }
}

#[test]
fn the_reference_is_current_and_has_an_example_of_everything() {
    for (path, content) in reference::pages(&SCHEMA).unwrap() {
        let checked_in = std::fs::read_to_string(repository().join(&path)).unwrap();
        assert!(checked_in == content, "{} is stale: run `cargo generate`", path.display());
    }
}

#[test]
fn the_readme_quotes_an_example_that_the_suite_runs() {
    assert!(read("README.md").contains(&format!("```ts\n{}```", read("examples/typescript/service.ts"))));
}

#[test]
fn the_suite_runs_each_command_of_the_guide_for_day_two() {
    let (guide, feature) =
        (read("docs/day-two.md"), read("features/guides/day-two.feature") + &read("features/infra/team.feature"));
    let commands: Vec<_> = guide.lines().filter_map(|line| line.strip_prefix("npx --no-install ")).collect();
    assert!(commands.len() > 10);
    for command in commands {
        assert!(
            feature.contains(&format!(
                "I run {}",
                ["prj_…", "imgv_…", "urn:…"].iter().fold(command, |rest, id| rest.trim_end_matches(id))
            )),
            "{command}"
        );
    }
}
