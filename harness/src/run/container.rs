//! The one container that all commands run in. Its image is empty: the host's programs are
//! mounted read-only, so nothing is pulled, and only the suite's own folder can be written.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::TryStreamExt;
use testcontainers::bollard::query_parameters::CreateImageOptionsBuilder;
use testcontainers::core::client::docker_client_instance;
use testcontainers::core::{AccessMode, Mount};
use testcontainers::runners::AsyncRunner;
use testcontainers::{ContainerAsync, GenericImage, ImageExt, bollard};

use crate::suite::{Tools, is_strict};
use agentcloud_toolbox::Run;

const IMAGE: &str = "localhost/agentcloud-conformance";
const SYSTEM_FOLDERS: [&str; 6] = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc"];
const PODMAN_SETTINGS: &str = r#"
[containers]
default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
[engine]
events_logger = "none"
"#;

/// Runs each script whose path comes through the pipe `$0`, which costs far less than an `exec` through the engine.
/// `setsid` stands in for `&`, whose commands would ignore Ctrl-C. The first process has to reap orphans: `wait` does.
const RESIDENT_SHELL: &str = r#"
setsid -f /bin/sh -c 'while read -r script; do setsid -f /bin/sh "$script" </dev/null; done <>"$0"' "$0"
sleep 7200 & wait
"#;
const QUEUE: &str = "queue";

pub struct Container(ContainerAsync<GenericImage>);

impl Container {
    /// The pipe that the resident shell reads.
    pub fn queue(&self, scratch: &Path) -> Result<File> {
        Ok(File::options().read(true).write(true).open(scratch.join(QUEUE))?)
    }

    pub async fn remove(self) -> Result<()> {
        self.0.stop_with_timeout(Some(0)).await?;
        Ok(self.0.rm().await?)
    }
}

fn wants_container() -> bool {
    cfg!(target_os = "linux") && std::env::var("AC_CONFORMANCE_RUNNER").as_deref() != Ok("host")
}

fn has_engine_address() -> bool {
    std::env::var_os("DOCKER_HOST").is_some_and(|address| !address.is_empty())
}

/// Starts a private Podman service, and runs the suite again with `DOCKER_HOST` set to it,
/// which is the only way to tell testcontainers.
pub fn rerun_with_podman(needed: bool) -> Result<Option<ExitCode>> {
    if !needed || !wants_container() || has_engine_address() || which::which("podman").is_err() {
        return Ok(None);
    }
    let folder = tempfile::Builder::new().prefix("ac-podman-").tempdir()?;
    let settings = folder.path().join("containers.conf");
    let socket = folder.path().join("podman.sock");
    // crun fails under some hosts' cgroup layouts.
    std::fs::write(
        &settings,
        format!("{PODMAN_SETTINGS}{}", if which::which("runc").is_ok() { "runtime = \"runc\"" } else { "" }),
    )?;
    let address = format!("unix://{}", socket.display());
    let mut podman = Command::new("podman");
    podman.env("CONTAINERS_CONF", settings).args(["system", "service", "--time=0", &address]);
    let mut service = podman.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    while !socket.exists() && service.try_wait()?.is_none() {
        std::thread::sleep(Duration::from_millis(20));
    }
    let status =
        Command::new(std::env::current_exe()?).args(std::env::args_os().skip(1)).env("DOCKER_HOST", address).status();
    service.kill()?;
    service.wait()?;
    Ok(Some(if status?.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE }))
}

pub async fn start(scratch: &Path, tools: &Tools, binaries: &Path) -> Result<Option<Container>> {
    let started = async {
        ensure!(wants_container(), "containers are used on Linux, unless AC_CONFORMANCE_RUNNER is `host`");
        ensure!(
            has_engine_address() || Path::new("/var/run/docker.sock").exists(),
            "neither Podman nor Docker is at hand"
        );
        run(scratch, tools, binaries).await
    };
    match started.await {
        Ok(container) => {
            println!("Commands run in the container {:.12}.", container.id());
            Ok(Some(Container(container)))
        }
        Err(error) if is_strict() => Err(error).context("AC_CONFORMANCE_STRICT demands a container"),
        Err(error) => {
            println!("Commands run on the host, not in a container: {error:#}.");
            Ok(None)
        }
    }
}

async fn run(scratch: &Path, tools: &Tools, binaries: &Path) -> Result<ContainerAsync<GenericImage>> {
    let mut root = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::Directory);
    header.set_mode(0o1777);
    header.set_size(0);
    root.append_data(&mut header, "tmp", std::io::empty())?;
    let docker = docker_client_instance().await?;
    if docker.inspect_image(&format!("{IMAGE}:empty")).await.is_err() {
        let import = CreateImageOptionsBuilder::new().from_src("-").repo(&format!("{IMAGE}:empty")).build();
        docker
            .create_image(Some(import), Some(bollard::body_full(root.into_inner()?.into())), None)
            .try_collect::<Vec<_>>()
            .await?;
    }

    // A tool's `bin` needs the `lib` beside it.
    let whole = |folder: &PathBuf| {
        if folder.ends_with("bin") || folder.ends_with(".bin") { folder.with_file_name("") } else { folder.clone() }
    };
    let is_mounted = |folder: &PathBuf| {
        SYSTEM_FOLDERS.iter().any(|system| folder.starts_with(system)) || folder.starts_with(scratch)
    };
    let own = tools.folders().map(whole).chain([binaries.to_owned()]).filter(|folder| !is_mounted(folder));
    let read_only: BTreeSet<PathBuf> =
        own.chain(SYSTEM_FOLDERS.map(PathBuf::from)).filter(|folder| folder.exists()).collect();
    let mount = |folder: &Path| Mount::bind_mount(folder.to_string_lossy(), folder.to_string_lossy());

    let queue = scratch.join(QUEUE);
    Command::new("mkfifo").arg(&queue).run()?;
    // The fake listens on the host's loopback.
    let mut request = GenericImage::new(IMAGE, "empty")
        .with_cmd(["/bin/sh", "-c", RESIDENT_SHELL, &queue.to_string_lossy()])
        .with_host_config_modifier(|config| config.network_mode = Some("host".into()))
        .with_security_opt("label=disable")
        .with_mount(mount(scratch));
    for folder in read_only {
        request = request.with_mount(mount(&folder).with_access_mode(AccessMode::ReadOnly));
    }
    // Under a rootless engine, the container's root is this user already.
    if !docker.info().await?.security_options.unwrap_or_default().iter().any(|option| option.contains("rootless")) {
        request =
            request.with_user(format!("{}:{}", rustix::process::getuid().as_raw(), rustix::process::getgid().as_raw()));
    }
    Ok(request.start().await?)
}
