//! The page that lists each rule, its scenarios, and their results.

use cucumber::gherkin::{Feature, Rule, Scenario};

use super::results::{Results, ScenarioId};
use super::selection::tags_of;
use super::variant::Variant;

const LEGEND: &str = "\
A rule is either fixed by the platform's specification, or this project's own. Each of its scenarios runs on the current
Pulumi engine, or over gRPC with no engine, against a platform that finishes its work at once. Some run again on the
oldest supported engine, or against a platform that takes its time. An empty cell is a run that the scenario does not
ask for.
";
const HEADER: &str = "| Scenario | Current engine | Oldest engine | Realistic platform |\n|---|---|---|---|\n";

pub fn page(results: &Results, features: &[Feature], subject: &str) -> String {
    let mut page = format!("# Conformance\n\nOf {}: {}.\n\n{LEGEND}", plain(subject), results.totals());
    for feature in features {
        page += &format!("\n## {}\n", plain(&feature.name));
        for rule in &feature.rules {
            let (specified, tags): (Vec<_>, Vec<_>) = rule.tags.iter().partition(|tag| *tag == "specified");
            let tags: String = tags.iter().map(|tag| format!(" `@{tag}`")).collect();
            let source = if specified.is_empty() { "This project's own." } else { "Fixed by the specification." };
            page += &format!("\n### {}\n\n{source}{tags}\n\n{HEADER}", plain(&rule.name));
            page.extend(rule.scenarios.iter().map(|scenario| row(results, feature, rule, scenario)));
        }
    }
    page
}

fn row(results: &Results, feature: &Feature, rule: &Rule, scenario: &Scenario) -> String {
    let tags = tags_of(feature, Some(rule), scenario);
    let cell = |variant: Variant| match results.has_passed(&ScenarioId::of(feature, &variant.copy_of(scenario))) {
        Some(true) => "passed",
        Some(false) => "**failed**",
        None if variant.is_asked_for_by(&tags) => "not run",
        None => "",
    };
    let through = if tags.iter().any(|tag| tag == "grpc") { " (gRPC)" } else { "" };
    format!("| {}{through} | {} |\n", plain(&scenario.name), Variant::ALL.map(cell).join(" | "))
}

/// Keeps Markdown from reading anything into the text.
fn plain(text: &str) -> String {
    text.chars().flat_map(|c| r"\`*_[]<>|&~$@".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

#[cfg(test)]
mod tests {
    use cucumber::feature::Ext as _;
    use cucumber::gherkin::GherkinEnv;

    use super::*;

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
}
