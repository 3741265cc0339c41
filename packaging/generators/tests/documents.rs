//! The docs say what the product does, and what users copy from them is safe to run. `.ci/run` checks their links.

use std::fs;

use agentcloud_generators::snippets;
use agentcloud_harness::{catalog::SCHEMA, members, text};
use agentcloud_toolbox::{read_tree, repository};
use regex::Regex;
use serde_json::Value;

fn read(path: &str) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

/// The name and the text of each file below the folder that has this extension.
fn files(folder: &str, extension: &str) -> Vec<(String, String)> {
    let all = read_tree(&repository().join(folder)).unwrap().into_iter();
    all.filter(|(path, _)| path.extension().is_some_and(|found| found == extension))
        .map(|(path, content)| (format!("{folder}/{}", path.display()), String::from_utf8(content).unwrap()))
        .collect()
}

/// The content of each fenced block in this language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let opening = format!("```{language}\n");
    page.split(&opening).skip(1).map(|rest| rest.split_once("```").unwrap().0).collect()
}

/// The words of a command, without those that only a scenario needs: its answer, its format and a secret's value.
fn arguments(command: &str) -> Vec<&str> {
    let is_for_the_suite = |word: &str| ["--yes", "--json"].contains(&word) || word.starts_with("hush-");
    command.split_whitespace().filter(|word| !is_for_the_suite(word)).collect()
}

/// In a guide, a word that ends in `…` stands for any value, as in `prj_…`.
fn is_same_command(in_guide: &str, in_scenario: &str) -> bool {
    let shown = arguments(in_guide);
    let run = arguments(in_scenario);
    shown.len() == run.len() && shown.iter().zip(run).all(|(shown, run)| *shown == run || shown.ends_with('…'))
}

#[test]
fn the_suite_runs_each_command_of_each_guide() {
    let step = Regex::new(r"(?m)I run (?:`npx --no-install )?agentcloud-infra (.+?)`?(?:, which fails.*)?$").unwrap();
    let features: String = files("features", "feature").into_iter().map(|(_, content)| content).collect();
    let run: Vec<&str> = step.captures_iter(&features).map(|found| found.get(1).unwrap().as_str()).collect();

    let command = Regex::new(r"(?m)^ *(?:\$ )?npx --no-install agentcloud-infra (.+)$").unwrap();
    for (name, guide) in files("docs/guides", "md") {
        // A block of output may hold commands too, but only what follows a prompt is typed.
        let prompts = blocks(&guide, "console").into_iter().flat_map(str::lines).filter(|line| line.starts_with("$ "));
        let typed = prompts.chain(blocks(&guide, "sh").into_iter().flat_map(str::lines));
        let shown: Vec<&str> = typed.filter_map(|line| Some(command.captures(line)?.get(1)?.as_str())).collect();
        assert!(!shown.is_empty(), "{name} shows no command");
        for shown in shown {
            assert!(run.iter().any(|run| is_same_command(shown, run)), "no scenario runs `{shown}` from {name}");
        }
    }
}

#[test]
fn the_readme_quotes_an_example_that_the_suite_runs() {
    assert_eq!(blocks(&read("README.md"), "ts"), [read("examples/typescript/service.ts")]);
}

#[test]
fn the_scenarios_that_the_docs_quote_are_in_the_specification() {
    let unindented = |text: &str| text.trim().lines().map(|line| format!("{}\n", line.trim())).collect::<String>();
    let features: String = files("features/spec", "feature").iter().map(|(_, feature)| unindented(feature)).collect();
    for page in ["README.md", "docs/contributing/testing.md"] {
        let quote = unindented(blocks(&read(page), "gherkin")[0]);
        assert!(features.contains(&quote), "{page} quotes what features/spec does not have:\n{quote}");
    }
}

#[test]
fn the_readme_links_to_every_resource_and_function() {
    let readme = read("README.md");
    for page in ["resources", "functions"] {
        for (token, _) in members(&SCHEMA[page]) {
            let name = token.rsplit(':').next().unwrap();
            let link = format!("[`{name}`](docs/reference/{page}.md#{})", name.to_lowercase());
            assert!(readme.contains(&link), "the README lacks {link}");
        }
    }
}

#[test]
fn each_message_of_the_troubleshooting_page_is_in_the_source_or_in_a_scenario() {
    let places = [("provider", "rs"), ("infra", "rs"), ("features", "feature")];
    let all = places.into_iter().flat_map(|(folder, extension)| files(folder, extension));
    let known: String = all.map(|(_, content)| content).collect();
    let page = read("docs/reference/troubleshooting.md");
    let messages: Vec<&str> = page.lines().filter_map(|line| line.strip_prefix("### ")).collect();
    assert!(!messages.is_empty());
    for message in messages {
        assert!(known.contains(message.trim_matches(['`', ' '])), "nothing says {message}");
    }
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

/// A bare npx fetches a command that the project lacks, from whoever has published that name. Until the package is
/// published, the same goes for installing it by name.
#[test]
fn no_documented_command_can_fetch_a_package() {
    let single = ["README.md", "CHANGELOG.md", "npm/README.md", "npm/postinstall.js"];
    let mut files = Vec::from(single.map(|name| (name.into(), fs::read(repository().join(name)).unwrap())));
    files.extend(["docs", "examples"].iter().flat_map(|folder| read_tree(&repository().join(folder)).unwrap()));
    for (name, content) in files {
        let content = String::from_utf8_lossy(&content);
        for fetching in [
            "npx agentcloud",
            "npx ac-pulumi",
            "npx -y",
            "npx --yes",
            "bunx ",
            " dlx ",
            "install @sl-testing",
            "add @sl-testing",
        ] {
            assert!(!content.contains(fetching), "{} has `{fetching}`", name.display());
        }
    }
}

#[test]
fn the_workflow_meets_production_only_after_the_merge_and_can_be_cancelled() {
    let file = read("examples/team/workflow.yml");
    let workflow: Value = serde_norway::from_str(&file).unwrap();
    assert_eq!(workflow["on"]["push"]["branches"], Value::from(["main"]));
    assert_eq!(workflow["concurrency"]["cancel-in-progress"], false);
    assert!(!workflow["env"].to_string().contains("secrets") && !workflow["permissions"].to_string().contains("write"));
    assert!(workflow["jobs"]["apply"].to_string().contains("agentcloud-infra apply"));
    for (name, job) in workflow["jobs"].as_object().unwrap() {
        let text = job.to_string();
        if text.contains("agentcloud-infra apply") || job["environment"] == "prod" {
            assert_eq!(job["if"], "github.event_name == 'push'", "{name}");
        }
        if text.contains("--stack prod") || job["environment"].as_str().is_some_and(|it| it.starts_with("prod")) {
            let on_main = ["github.event_name == 'push'", "github.event_name == 'schedule'"];
            assert!(on_main.iter().any(|condition| job["if"] == *condition), "{name} can run a pull request's code");
        }
        assert!(!(text.contains("actions/checkout") && job["permissions"].to_string().contains("write")), "{name}");
        for line in job["steps"].as_array().unwrap().iter().filter_map(|step| step["run"].as_str()) {
            assert!(!line.contains("agentcloud-infra") || line.starts_with("exec node_modules/.bin/"), "{line}");
        }
    }
}
