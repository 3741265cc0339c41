//! The copies of a scenario for the oldest engine and the realistic platform.

use agentcloud_harness::run::selection::with_twins;
use cucumber::gherkin::{Feature, GherkinEnv};

#[test]
fn each_tag_makes_one_twin_wherever_it_stands() {
    let source = "Feature: F\n@both-platforms\nRule: R\n@both-engines\nScenario: A\nGiven x\nScenario: B\nGiven x\n";
    let feature = with_twins(Feature::parse(source, GherkinEnv::default()).unwrap());
    let names: Vec<_> = feature.rules[0].scenarios.iter().map(|scenario| scenario.name.as_str()).collect();
    assert_eq!(names, ["A", "A (oldest engine)", "A (realistic platform)", "B", "B (realistic platform)"]);
}
