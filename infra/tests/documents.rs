//! What users copy from the docs and the examples is safe to run.

use std::fs;

use agentcloud_toolbox::{read_tree, repository};
use serde_json::Value;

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
    let file = fs::read_to_string(repository().join("examples/team/workflow.yml")).unwrap();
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
