//! What the command refuses before it needs Pulumi or the API.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use agentcloud_toolbox::cargo::{self, INFRA, PROVIDER};
use assert_cmd::Command;
use assert_cmd::assert::Assert;
use tempfile::TempDir;

/// The command needs the plugin beside it, which `cargo test` does not build.
static COMMAND: LazyLock<PathBuf> =
    LazyLock::new(|| cargo::executables(&mut cargo::debug_build(&[INFRA, PROVIDER])).unwrap()[INFRA].clone());

const VERSION: &str = env!("CARGO_PKG_VERSION");

struct Project(TempDir);

impl Project {
    /// A YAML project whose `Pulumi.yaml` also has these lines.
    fn with(lines: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("Pulumi.yaml"), format!("name: shop\nruntime: yaml\n{lines}")).unwrap();
        fs::write(folder.path().join("Pulumi.prod.yaml"), "config: {'agentcloud:projectId': prj_demo}").unwrap();
        Self(folder)
    }

    fn file(&self) -> PathBuf {
        self.0.path().canonicalize().unwrap().join("Pulumi.yaml")
    }

    fn run(&self, arguments: &str) -> Assert {
        let mut command = Command::new(&*COMMAND);
        command.current_dir(&self.0).env_clear().env("HOME", self.0.path()).env("AC_ALLOW_UNSIGNED", "1");
        command.args(arguments.split(' ')).assert()
    }
}

/// The exit status 2 means drift.
#[test]
fn an_unknown_flag_exits_with_1() {
    let refused = Project::with("").run("plan --no-such-flag").code(1).stdout("");
    let stderr = String::from_utf8_lossy(&refused.get_output().stderr);
    assert_eq!(stderr.lines().next(), Some("error: unexpected argument '--no-such-flag' found"));
}

#[test]
fn with_no_terminal_a_change_needs_yes() {
    for command in ["apply", "destroy", "adopt"] {
        let message =
            format!("error: {command} asks before it changes anything, and there is no terminal\nhint: pass --yes\n");
        Project::with("").run(command).code(1).stderr(message);
    }
}

#[test]
fn a_project_that_names_a_plugin_of_its_own_is_refused() {
    let project = Project::with("plugins: {providers: [{name: agentcloud, path: .}]}");
    project.run("plan").code(1).stderr(format!(
        "error: {} names an agentcloud plugin of its own, which is not verified\nhint: remove that entry\n",
        project.file().display()
    ));
}

#[test]
fn a_package_of_another_source_or_version_is_refused() {
    for entry in [
        "./elsewhere",
        "agentcloud",
        "agentcloud@9.9.9",
        "./agentcloud@VERSION",
        "{source: agentcloud}",
        "{source: agentcloud, version: 9.9.9}",
        "{source: git.test/a/agentcloud, version: VERSION}",
        "null",
    ] {
        let project = Project::with(&format!("packages: {{agentcloud: {}}}", entry.replace("VERSION", VERSION)));
        project.run("plan").code(1).stderr(format!(
            "error: the agentcloud package in {} is not the verified one\n\
             hint: make that entry `agentcloud: agentcloud@{VERSION}`, or remove it\n",
            project.file().display()
        ));
    }
}

#[test]
fn a_package_of_the_verified_version_is_accepted() {
    let without = Project::with("").run("plan").get_output().clone();
    for entry in [
        "agentcloud@VERSION",
        "agentcloud@vVERSION",
        "{source: agentcloud, version: VERSION, pluginDownloadURL: 'https://downloads.test'}",
    ] {
        let lines = format!("packages: {{agentcloud: {}, other: ./other}}", entry.replace("VERSION", VERSION));
        assert_eq!(Project::with(&lines).run("plan").get_output(), &without, "{entry}");
    }
}
