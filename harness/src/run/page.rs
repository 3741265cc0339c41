//! The page that lists each rule, its scenarios, and their results.

use cucumber::gherkin::{Feature, Rule, Scenario};

use super::results::{Results, ScenarioId};
use super::selection::tags_of;
use super::variant::Variant;

pub const LEGEND: &str = "\
A rule is either fixed by the platform's specification, or this project's own. Each of its scenarios runs on the current
Pulumi engine, or over gRPC with no engine, against a platform that finishes its work at once. Some run again on the
oldest supported engine, or against a platform that takes its time. An empty cell is a run that the scenario does not
ask for.
";
pub const HEADER: &str = "| Scenario | Current engine | Oldest engine | Realistic platform |\n|---|---|---|---|\n";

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
