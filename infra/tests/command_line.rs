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

    fn write(&self, name: &str, content: &str) {
        let file = self.0.path().join(name);
        fs::create_dir_all(file.with_file_name("")).and_then(|()| fs::write(file, content)).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&*COMMAND);
        command.current_dir(&self.0).env_clear().env("HOME", self.0.path()).env("AC_ALLOW_UNSIGNED", "1");
        command.args(arguments.split(' '));
        command
    }

    fn run(&self, arguments: &str) -> Assert {
        self.command(arguments).assert()
    }

    fn error_of(&self, arguments: &str) -> String {
        String::from_utf8_lossy(&self.run(arguments).code(1).get_output().stderr).into_owned()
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

#[test]
fn a_nested_project_that_names_another_plugin_is_refused() {
    for (lines, nested) in [
        ("packages: {outer: ./outer}", "inner/PulumiPlugin.yaml"),
        ("packages: {outer: {source: ./outer}}", "inner/PulumiPlugin.yaml"),
        ("main: inner", "inner/Pulumi.yaml"),
    ] {
        let project = Project::with(lines);
        project.write("outer/PulumiPlugin.yaml", "packages: {inner: ./inner, again: ./outer}");
        project.write(nested, "packages: {agentcloud: ./elsewhere}");
        let refusal = project.error_of("plan");
        assert!(refusal.contains(&format!("{nested} is not the verified one")), "{refusal}");
    }
}

/// Each gets as far as asking the API for the backend.
#[test]
fn a_stack_file_is_read_as_pulumi_reads_it() {
    let usual = Project::with("").error_of("plan");
    assert!(usual.contains("AC_API_URL"), "{usual}");
    for content in [
        "config: {'agentcloud:projectId': prj_demo}\n---\n",
        "config: {'agentcloud:projectId': prj_demo, 'shop:big': 123456789012345678901234567890}",
        "config: {'agentcloud:config:projectId': prj_demo}",
        "\u{feff}base: &base {'agentcloud:projectId': prj_demo}\r\nconfig: {<<: *base, 'shop:x': !odd 1}\r\n",
    ] {
        let project = Project::with("");
        project.write("Pulumi.prod.yaml", content);
        assert_eq!(project.error_of("plan"), usual, "{content}");
    }
}

#[test]
fn a_token_file_with_an_assignment_is_not_called_a_cookie() {
    let project = Project::with("");
    project.write("token", "AC_TOKEN=canary\n");
    let mut command = project.command("plan");
    let refused = command.env("AC_API_URL", "http://127.0.0.1:1").env("AC_TOKEN_FILE", "token").assert().code(1);
    let refusal = String::from_utf8_lossy(&refused.get_output().stderr);
    assert!(
        refusal.contains("it is to hold the token or the cookie alone") && !refusal.contains("canary"),
        "{refusal}"
    );
}

#[test]
fn an_init_that_fails_leaves_the_folder_as_it_was() {
    let project = Project(tempfile::tempdir().unwrap());
    project.write("notes.txt", "mine");
    let before = agentcloud_toolbox::read_tree(project.0.path()).unwrap();
    for flags in ["", " --language typescript", " --language python", " --language yaml --cwd new/shop"] {
        let refusal = project.error_of(&format!("init --project-id prj_demo{flags}"));
        assert!(refusal.contains("AC_API_URL"), "{refusal}");
        assert_eq!(agentcloud_toolbox::read_tree(project.0.path()).unwrap(), before);
        assert!(!project.0.path().join("new").exists());
    }
}

#[test]
fn a_starter_never_writes_over_a_file() {
    for name in ["index.ts", "Pulumi.json"] {
        let project = Project(tempfile::tempdir().unwrap());
        project.write(name, "mine");
        let refusal = project.error_of("init --project-id prj_demo --language typescript");
        assert!(refusal.contains(&format!("{name} exists")), "{refusal}");
        let left = agentcloud_toolbox::read_tree(project.0.path()).unwrap();
        assert_eq!(Vec::from_iter(left), [(name.into(), b"mine".to_vec())]);
    }
}
