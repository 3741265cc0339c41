//! The report of a run.

use agentcloud_harness::run::page::{HEADER, LEGEND, page};
use agentcloud_harness::run::results::{Results, ScenarioId};
use agentcloud_harness::run::variant::Variant;
use cucumber::feature::Ext as _;
use cucumber::gherkin::{Feature, GherkinEnv};

#[test]
fn each_run_has_its_own_cell() {
    let source = "Feature: F\n@a @specified\nRule: R\n@both-engines @both-platforms\nScenario: x|y\nGiven x\n\
                  @b\nRule: S\n@grpc\nScenario Outline: O\nGiven <n>\nExamples:\n|n|\n|1|\n|2|\n";
    let feature = Feature::parse(source, GherkinEnv::default()).unwrap().expand_examples().unwrap();
    let first = &feature.rules[0].scenarios[0];
    let mut results = Results::default();
    results.record(ScenarioId::of(&feature, first), true);
    results.record(ScenarioId::of(&feature, &Variant::RealisticPlatform.copy_of(first)), false);
    results.record(ScenarioId::of(&feature, &feature.rules[1].scenarios[1]), true);
    assert_eq!(
        page(&results, &[feature], "it"),
        format!(
            "# Conformance\n\nOf it: 2 passed, 1 failed.\n\n{LEGEND}\n## F\n\n\
             ### R\n\nFixed by the specification. `@a`\n\n{HEADER}| x\\|y | passed | not run | **failed** |\n\n\
             ### S\n\nThis project's own. `@b`\n\n{HEADER}| O (gRPC) | not run |  |  |\n| O (gRPC) | passed |  |  |\n"
        )
    );
}
