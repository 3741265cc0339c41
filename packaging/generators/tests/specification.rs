//! The feature files keep the shape that `features/README.md` describes.

use agentcloud_generators::specification::{PATH, SPECIFIED, is_over_grpc, page};
use agentcloud_harness::features::{self, StepType};
use agentcloud_toolbox::repository;

#[test]
fn the_list_of_rules_is_current() {
    let checked_in = std::fs::read_to_string(repository().join(PATH)).unwrap();
    assert!(checked_in == page().unwrap(), "{PATH} is stale: run `cargo generate`");
}

#[test]
fn exactly_the_rules_of_the_specification_are_tagged_as_specified() {
    let has_tag = |tags: &[String]| tags.iter().any(|tag| tag == SPECIFIED);
    for (path, feature) in features::as_written().unwrap() {
        assert!(!has_tag(&feature.tags), "{}", path.display());
        for rule in &feature.rules {
            assert_eq!(has_tag(&rule.tags), path.starts_with("spec"), "{}: {}", path.display(), rule.name);
            assert!(rule.scenarios.iter().all(|scenario| !has_tag(&scenario.tags)), "{}", rule.name);
        }
    }
}

#[test]
fn each_rule_of_the_specification_starts_with_an_example_that_a_user_could_run() {
    let features = features::as_written().unwrap();
    let specification = features.iter().filter(|(path, _)| path.starts_with("spec"));
    let rules: Vec<_> = specification.flat_map(|(_, feature)| &feature.rules).collect();
    assert!(!rules.is_empty());
    for rule in rules {
        assert!(rule.scenarios.first().is_some_and(|first| !is_over_grpc(first)), "{}", rule.name);
    }
}

#[test]
fn each_scenario_has_a_then() {
    for (path, feature) in features::as_written().unwrap() {
        for scenario in feature.rules.iter().flat_map(|rule| &rule.scenarios) {
            let has_then = scenario.steps.iter().any(|step| step.ty == StepType::Then);
            assert!(has_then, "{}: {}", path.display(), scenario.name);
        }
    }
}
