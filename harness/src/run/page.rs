//! The page that lists each rule, its scenarios, and their results.

use std::collections::HashMap;
use std::path::PathBuf;

use cucumber::gherkin::{Feature, Rule, Scenario};

use super::selection::tags_of;
use super::variant::Variant;

const LEGEND: &str = "\
A rule is either fixed by the platform's specification, or this project's own. Each of its scenarios runs on the current
Pulumi engine, or over gRPC with no engine, against a platform that finishes its work at once. Some run again on the
oldest supported engine, or against a platform that takes its time. An empty cell is a run that the scenario does not
ask for.
";
const HEADER: &str = "| Scenario | Current engine | Oldest engine | Realistic platform |\n|---|---|---|---|\n";

/// Whether each run passed. A twin has the place of the scenario that it copies.
#[derive(Default)]
pub struct Results(HashMap<(Option<PathBuf>, usize, Variant), bool>);

impl Results {
    pub fn record(&mut self, feature: &Feature, scenario: &Scenario, passed: bool) {
        self.0.insert((feature.path.clone(), scenario.position.line, Variant::of(scenario)), passed);
    }

    pub fn totals(&self) -> String {
        let passed = self.0.values().filter(|passed| **passed).count();
        format!("{passed} passed, {} failed", self.0.len() - passed)
    }

    pub fn page(&self, features: &[Feature], subject: &str) -> String {
        let mut page = format!("# Conformance\n\nOf {}: {}.\n\n{LEGEND}", plain(subject), self.totals());
        for feature in features {
            page += &format!("\n## {}\n", plain(&feature.name));
            for rule in &feature.rules {
                let (specified, tags): (Vec<_>, Vec<_>) = rule.tags.iter().partition(|tag| *tag == "specified");
                let tags: String = tags.iter().map(|tag| format!(" `@{tag}`")).collect();
                let source = if specified.is_empty() { "This project's own." } else { "Fixed by the specification." };
                page += &format!("\n### {}\n\n{source}{tags}\n\n{HEADER}", plain(&rule.name));
                page.extend(rule.scenarios.iter().map(|scenario| self.row(feature, rule, scenario)));
            }
        }
        page
    }

    fn row(&self, feature: &Feature, rule: &Rule, scenario: &Scenario) -> String {
        let tags = tags_of(feature, Some(rule), scenario);
        let cell = |variant: Variant| match self.0.get(&(feature.path.clone(), scenario.position.line, variant)) {
            Some(true) => "passed",
            Some(false) => "**failed**",
            None if variant.is_asked_for_by(&tags) => "not run",
            None => "",
        };
        let through = if tags.iter().any(|tag| tag == "grpc") { " (gRPC)" } else { "" };
        format!("| {}{through} | {} |\n", plain(&scenario.name), Variant::ALL.map(cell).join(" | "))
    }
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
        let (first, mut results) = (&feature.rules[0].scenarios[0], Results::default());
        results.record(&feature, first, true);
        results.record(&feature, &Variant::RealisticPlatform.copy_of(first), false);
        results.record(&feature, &feature.rules[1].scenarios[1], true);
        assert_eq!(
            results.page(&[feature], "it"),
            format!(
                "# Conformance\n\nOf it: 2 passed, 1 failed.\n\n{LEGEND}\n## F\n\n\
                 ### R\n\nFixed by the specification. `@a`\n\n{HEADER}| x\\|y | passed | not run | **failed** |\n\n\
                 ### S\n\nThis project's own. `@b`\n\n{HEADER}| O (gRPC) | not run |  |  |\n| O (gRPC) | passed |  |  |\n"
            )
        );
    }
}
