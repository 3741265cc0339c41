//! Shows the provider at work: real Pulumi, the fake API, and `examples/all-resources`.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use agentcloud_toolbox::{Run, cargo, copy_tree, pulumi, repository, search_path};
use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::{Value as Json, json};

type Variables = BTreeMap<String, String>;

const PROJECT: &str = "prj_demo";
const TOKEN: &str = "demo-token";

/// Runs an example with every resource through preview, up, a failed release, a rollback, a hand edit, drift, import and
/// destroy.
#[derive(Parser)]
#[command(name = "cargo demo")]
struct Arguments {
    /// Leave the stack and the fake API up, and say how to go on by hand
    #[arg(long)]
    keep: bool,
}

/// Stops the fake however the demo ends, unless it was taken out.
struct Fake(Option<Child>);

impl Drop for Fake {
    fn drop(&mut self) {
        if let Some(process) = &mut self.0 {
            let _ = process.kill().and_then(|()| process.wait());
        }
    }
}

struct Demo<'a> {
    project: &'a Path,
    environment: &'a Variables,
}

impl Demo<'_> {
    fn pulumi(&self, arguments: &str) -> Result<()> {
        println!("$ pulumi {arguments}");
        let mut command = Command::new("pulumi");
        command.args(arguments.split(' ')).current_dir(self.project).env_clear();
        command.envs(std::env::var("TERM").map(|terminal| ("TERM", terminal))).envs(self.environment).run_visibly()
    }
}

fn heading(title: &str) {
    println!("\n━━ {title}\n");
}

fn text(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}

/// The folders for `PATH` that hold Pulumi.
fn engine() -> Result<Vec<PathBuf>> {
    if let Some(folders) = pulumi::users_engine()? {
        return Ok(folders);
    }
    println!("No supported Pulumi is on PATH, so the demo builds one with Go. The first time, that takes ten minutes.");
    Ok(vec![pulumi::engine()?])
}

/// Builds the plugin and the fake, and puts copies into the folder, which later builds leave alone.
fn build_programs(folder: &Path) -> Result<()> {
    let mut build = cargo::command();
    build.args(["build", "--package", env!("CARGO_PKG_NAME")]);
    for name in [cargo::PROVIDER, cargo::FAKE_API] {
        build.args(["--package", name, "--bin", name]);
    }
    cargo::copy_executables(&mut build, folder)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let engine = engine()?;
    let folder = tempfile::Builder::new().prefix("agentcloud-demo-").tempdir()?;
    let binaries = folder.path().join("bin");
    build_programs(&binaries)?;
    let project = folder.path().join("project");
    copy_tree(&repository().join("examples/all-resources"), &project)?;

    let mut command = Command::new(binaries.join(cargo::FAKE_API));
    let mut process = command
        .args(["--project", PROJECT, "--token", TOKEN, "--profile", "realistic"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let stdout = process.stdout.take();
    let pid = process.id();
    let mut fake = Fake(Some(process));
    let url = BufReader::new(stdout.context("no stdout")?).lines().next().context("the fake API did not start")??;

    let mut environment: Variables = pulumi::isolation(folder.path())?.into_iter().collect();
    let yaml_host = engine.iter().map(|folder| folder.join(pulumi::YAML_HOST)).find(|host| host.exists());
    let path = search_path(engine)?.to_string_lossy().into_owned();
    environment.extend([("PATH".into(), path), ("AC_API_URL".into(), url.clone()), ("AC_TOKEN".into(), TOKEN.into())]);
    // The fake's times are short, so the provider's can be too.
    environment.insert("AC_WAIT_SCALE".into(), "0.2".into());
    environment.insert("USER".into(), std::env::var("USER").unwrap_or_else(|_| "demo".into()));
    if let Some(host) = yaml_host {
        // Pulumi warns at every command about a host that it finds on PATH, but not about one in its plugin cache.
        let cached = Path::new(&environment["PULUMI_HOME"]).join("plugins/language-yaml-v0.0.0");
        std::fs::create_dir_all(&cached)?;
        std::fs::copy(host, cached.join(pulumi::YAML_HOST))?;
        environment.insert("PULUMI_IGNORE_AMBIENT_PLUGINS".into(), "true".into());
    }
    let demo = Demo { project: &project, environment: &environment };
    heading("Install the plugin, into a Pulumi home that belongs to this demo");
    let version = Command::new(binaries.join(cargo::PROVIDER)).arg("--version").run()?;
    demo.pulumi(&format!("plugin install resource agentcloud {} --file ../bin/{}", version.trim(), cargo::PROVIDER))?;
    show(&demo, &url).await?;

    if !arguments.keep {
        heading("Destroy. The databases are protected, so that takes a step first.");
        demo.pulumi("state unprotect --all --yes")?;
        return demo.pulumi("destroy --yes --skip-preview");
    }
    let quoted = |(name, value): (&String, &String)| Ok(format!("export {name}={}\n", shlex::try_quote(value)?));
    let folder = folder.keep();
    std::fs::write(folder.join("env.sh"), environment.iter().map(quoted).collect::<Result<String>>()?)?;
    fake.0.take();
    heading("The stack and the fake API are still up. To go on, in a new shell:");
    println!("  . {0}/env.sh && cd {0}/project\n  pulumi preview\n  curl {url}/_fake/objects\n", folder.display());
    println!("To end it:\n\n  kill {pid} && rm -r {}", folder.display());
    Ok(())
}

async fn show(demo: &Demo<'_>, url: &str) -> Result<()> {
    heading(&format!("A new stack, against a fake agentcloud API at {url}, where work takes time"));
    // Fails only if it is installed already.
    let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
    let http = reqwest::Client::builder().no_proxy().build()?;
    // Longer than the profile's own times, so that the waits can be seen.
    let times = json!({"build_ms": 2000, "provision_ms": 1500, "deploy_ms": 1000});
    let change_settings = async |settings: Json| {
        http.patch(format!("{url}/_fake/settings")).json(&settings).send().await?.error_for_status().map(drop)
    };
    change_settings(times).await?;
    demo.pulumi("stack init demo")?;
    demo.pulumi(&format!("config set agentcloud:projectId {PROJECT}"))?;
    demo.pulumi("config set-all --secret paymentKey=pk-demo-1234 --secret slackBotToken=xoxb-demo-5678")?;
    demo.pulumi("config set --secret slackSigningSecret demo-9012")?;
    heading("Preview, then create every kind of resource. The update waits for the build and the database.");
    demo.pulumi("preview")?;
    demo.pulumi("up --yes --skip-preview")?;

    let objects = format!("{url}/_fake/objects");
    let newest = async |collection: &str| {
        let all: Json = http.get(&objects).send().await?.json().await?;
        all[PROJECT][collection].get(0).cloned().with_context(|| format!("there are no {collection}"))
    };
    let running = async || {
        let version = text(&newest("services").await?["running_version_id"]).to_owned();
        println!("\nThe platform runs {version}.");
        anyhow::Ok(version)
    };
    let first = running().await?;

    heading("Ship a second version: a new commit builds the image again, and deploys it.");
    demo.pulumi("config set commit second")?;
    demo.pulumi("up --yes --skip-preview")?;
    ensure!(running().await? != first, "the first version still runs");

    heading("A release fails halfway: the resized machine does not come up, and nor does the new version.");
    let file = demo.project.join("Pulumi.yaml");
    let good_program = std::fs::read_to_string(&file)?;
    let bad_program = good_program.replacen("size: medium", "size: large", 1);
    std::fs::write(&file, bad_program.replacen("dockerfilePath: Dockerfile", "dockerfilePath: Broken", 1))?;
    change_settings(json!({"deploy_outcome": "failed", "provision_outcome": "failed"})).await?;
    ensure!(demo.pulumi("up --yes --skip-preview --continue-on-error").is_err(), "the release did not fail");
    let platform_has = async || {
        let machine = newest("machines").await?;
        let image = newest("images").await?;
        let [size, status, source] = [&machine["size"], &machine["status"], &image["dockerfile_path"]].map(text);
        let summary = format!("a {size} machine that is {status}, and an image from {source}");
        println!("\nThe platform has {summary}.");
        anyhow::Ok(summary)
    };
    platform_has().await?;

    heading("Go back to the program from before. One update makes the platform what that program says.");
    std::fs::write(&file, good_program)?;
    change_settings(json!({"deploy_outcome": "healthy", "provision_outcome": "ready"})).await?;
    demo.pulumi("up --yes --skip-preview")?;
    let as_before = "a medium machine that is running, and an image from Dockerfile";
    ensure!(platform_has().await? == as_before, "the program says {as_before}");
    ensure!(
        running().await? == text(&newest("image-versions").await?["id"]),
        "the image's newest version does not run"
    );

    heading("Roll the service back, by naming the first version in the program.");
    let latest = "serviceId: ${web.id}\n      imageVersionId: ${image.latestVersionId}";
    let pinned = latest.replace("${image.latestVersionId}", &first);
    std::fs::write(&file, std::fs::read_to_string(&file)?.replacen(latest, &pinned, 1))?;
    demo.pulumi("up --yes --skip-preview")?;
    ensure!(running().await? == first, "the second version still runs");

    heading("Someone edits the agent's instructions by hand. An update of its model writes only the model.");
    let hand_edit = "Never promise a refund.";
    let agent = text(&newest("agent-configurations").await?["id"]).to_owned();
    let agent_url = format!("{objects}/{PROJECT}/agent-configurations/{agent}");
    http.patch(agent_url).json(&json!({"instructions": hand_edit})).send().await?.error_for_status()?;
    let program = std::fs::read_to_string(&file)?;
    std::fs::write(&file, program.replacen("provider: claude", "provider: claude\n      model: larger", 1))?;
    demo.pulumi("up --yes --skip-preview")?;
    let agent = newest("agent-configurations").await?;
    println!("\nThe agent has the model {}, and still the instructions {}.", agent["model"], agent["instructions"]);
    ensure!(agent["model"] == "larger" && agent["instructions"] == hand_edit, "the update has lost the hand edit");

    heading("Someone resizes the machine too. A refresh sees both edits, and up puts them right.");
    let machine = text(&newest("machines").await?["id"]).to_owned();
    http.patch(format!("{objects}/{PROJECT}/machines/{machine}"))
        .json(&json!({"size": "large"}))
        .send()
        .await?
        .error_for_status()?;
    demo.pulumi("refresh --yes --skip-preview --diff")?;
    demo.pulumi("up --yes --skip-preview")?;

    heading("Someone made a database by hand. Import it, and add the printed code to the program.");
    let made: Json = http
        .post(format!("{objects}/{PROJECT}/databases"))
        .json(&json!({"name": "legacy"}))
        .send()
        .await?
        .json()
        .await?;
    demo.pulumi(&format!(
        "import agentcloud:index:Database legacy {PROJECT}/database/{} --yes --skip-preview --out legacy.yaml",
        text(&made["id"])
    ))?;
    let code = std::fs::read_to_string(demo.project.join("legacy.yaml"))?;
    println!("{code}");
    let program = std::fs::read_to_string(&file)?;
    std::fs::write(&file, program.replacen("resources:\n", &code, 1))?;
    demo.pulumi("preview --expect-no-changes")
}
