//! Commands and providers that are interrupted while they run.

use std::process::Command;
use std::time::Duration;

use agentcloud_toolbox::Run;
use agentcloud_toolbox::cargo::PROVIDER;
use anyhow::{Context, Result, bail, ensure};
use cucumber::{given, then, when};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use super::commands::quoted;
use super::files::write_script;
use super::infra::prepare_infra;
use super::phrases::milliseconds;
use crate::catalog::token;
use crate::grpc::Plugin;
use crate::grpc::proto::InvokeRequest;
use crate::outcome::{Ending, request_line};
use crate::pattern::glob;
use crate::shell::eventually;
use crate::world::World;

/// How long a call may go on after Cancel. Without Cancel, the waits in these scenarios would last minutes.
const CANCELLATION_LIMIT: Duration = Duration::from_secs(2);

#[when(regex = r"^I start (pulumi|agentcloud-infra) (.+)$")]
async fn start(world: &mut World, program: String, arguments: String) -> Result<()> {
    let line = match program.as_str() {
        "pulumi" => watched_pulumi(world, &arguments).await?,
        _ => format!("exec {}", prepare_infra(world, &arguments)?),
    };
    world.running = Some(world.start_command(&line)?);
    Ok(())
}

async fn watched_pulumi(world: &mut World, arguments: &str) -> Result<String> {
    // A wrapper notes the provider's process ID, for the step that kills it.
    let wrappers = world.folder.join("wrappers");
    let folder = world.folder.display();
    let provider = world.suite.binary(PROVIDER);
    let script = format!("echo $$ >{folder}/provider.pid\nexec {} \"$@\"", provider.display());
    write_script(&wrappers.join(PROVIDER), &script)?;
    let line = world.prepare_pulumi(&quoted(world, arguments)?).await?;
    Ok(format!("PATH={}:$PATH; {line}", wrappers.display()))
}

#[given(regex = r"^the provider may have (\d+) files open$")]
fn limit_open_files(world: &mut World, limit: u32) -> Result<()> {
    let folder = world.folder.join("limited");
    let script = format!("ulimit -n {limit}\nexec {} \"$@\"", world.suite.binary(PROVIDER).display());
    write_script(&folder.join(PROVIDER), &script)?;
    world.put_first_on_path(&folder);
    Ok(())
}

async fn until_received(platform: &crate::platform::Platform, pattern: &str) -> Result<()> {
    eventually(pattern, async || {
        Ok(platform.peek_requests().await?.iter().any(|request| glob(pattern, &request_line(request))))
    })
    .await
}

#[when(regex = r#"^the API has received "(.+)"$"#)]
async fn received(world: &mut World, pattern: String) -> Result<()> {
    until_received(&world.platform, &pattern).await
}

#[when(regex = r"^(I press Ctrl-C|its terminal is closed)$")]
async fn interrupt(world: &mut World, how: String) -> Result<()> {
    let signal = if how.ends_with("closed") { "HUP" } else { "INT" };
    world.suite.shell.signal(signal, &world.running.as_ref().context("nothing is running")?.pid_file()).await
}

/// Under `agentcloud-infra`, Pulumi's process ID is known only after the step "Pulumi can be killed".
#[when(regex = r"^(the command|the provider|Pulumi) is killed$")]
async fn kill(world: &mut World, process: String) -> Result<()> {
    let running = world.running.as_ref().context("nothing is running")?;
    let pid_file = match process.as_str() {
        "the provider" => world.folder.join("provider.pid"),
        "Pulumi" => world.folder.join("pulumi.pid"),
        _ => running.pid_file(),
    };
    world.suite.shell.signal("KILL", &pid_file).await
}

#[then(regex = r"^the command ends(, which fails(?: with \d+)?)?$")]
async fn ends(world: &mut World, ending: Ending) -> Result<()> {
    ends_in_any_way(world).await?;
    world.last.ended_in(&ending)
}

#[then("the command ends, with any exit status")]
async fn ends_in_any_way(world: &mut World) -> Result<()> {
    let running = world.running.take().context("nothing is running")?;
    world.last = world.finish_command(running).await?;
    Ok(())
}

#[when(regex = r#"^I call (\w+) over gRPC and cancel once the API has received "(.+)"(, which fails(?: with \w+)?)?$"#)]
async fn cancel(world: &mut World, command: String, pattern: String, ending: Ending) -> Result<()> {
    let plugin = world.plugin().await?;
    let platform = world.platform.clone();
    let mut late = false;
    let outcome = world.with_plugin(&plugin, &command, async |driver, program| {
        let cancelling = async {
            until_received(&platform, &pattern).await?;
            plugin.client().cancel(()).await?;
            tokio::time::sleep(CANCELLATION_LIMIT).await;
            anyhow::Ok(())
        };
        tokio::select! {
            biased;
            result = driver.run(&command, program) => result.map(|()| json!({})),
            _ = cancelling => {
                late = true;
                Ok(json!({}))
            }
        }
    });
    world.last = outcome.await?;
    ensure!(!late, "it still ran {CANCELLATION_LIMIT:?} after Cancel");
    world.last.ended_in(&ending)
}

#[then(regex = r"^a running provider exits when (it gets SIGTERM|it gets SIGINT|the engine dies)$")]
async fn exits(world: &mut World, cause: String) -> Result<()> {
    let mut plugin = world.start_plugin().await?;
    plugin.client().cancel(()).await?;
    plugin.client().get_plugin_info(()).await.context("it has to stay alive after Cancel")?;
    let pid = plugin.process.id().and_then(|id| Pid::from_raw(id as i32)).context("it has no ID")?;
    // Waiting would close stdin by itself.
    let mut stdin = plugin.process.stdin.take();
    match cause.as_str() {
        "it gets SIGTERM" => kill_process(pid, Signal::TERM)?,
        "it gets SIGINT" => kill_process(pid, Signal::INT)?,
        _ => drop(stdin.take()),
    }
    exit_of(&mut plugin).await
}

#[then("a provider that is stuck reading its SSL_CERT_FILE exits when the engine dies")]
async fn exits_though_stuck(world: &mut World) -> Result<()> {
    let pipe = world.folder.join("pipe");
    Command::new("mkfifo").arg(&pipe).run()?;
    let url = world.variable("closed")?.replace("http:", "https:");
    world.environment.extend([("SSL_CERT_FILE".into(), pipe.display().to_string()), ("AC_API_URL".into(), url)]);
    let mut plugin = world.start_plugin().await?;
    plugin.configure(&json!({"projectId": world.variable("project")?})).await?;
    let mut client = plugin.client();
    tokio::spawn(async move { client.invoke(InvokeRequest { tok: token("permissionCatalog"), args: None }).await });
    // Opening waits for the reader, which then waits for content that never comes.
    let _writer = tokio::task::spawn_blocking(|| std::fs::File::create(pipe)).await??;
    drop(plugin.process.stdin.take());
    exit_of(&mut plugin).await
}

async fn exit_of(plugin: &mut Plugin) -> Result<()> {
    match tokio::time::timeout(Duration::from_secs(30), plugin.process.wait()).await {
        Ok(status) => ensure!(status?.success(), "it did not exit by itself"),
        Err(_) => bail!("it is still running"),
    }
    Ok(())
}

#[given("one provider process serves every call from now on")]
async fn resident_provider(world: &mut World) -> Result<()> {
    let plugin = world.start_plugin().await?;
    plugin.configure(&world.provider_config()).await?;
    world.resident = Some(plugin.into());
    Ok(())
}

#[given("its engine's handshake has refresh-before-update, and no views")]
async fn early_handshake(world: &mut World) -> Result<()> {
    Ok(world.resident.as_ref().context("no provider is running")?.greet(false).await?)
}

#[when("the provider is configured again")]
async fn configure_again(world: &mut World) -> Result<()> {
    Ok(world.resident.as_ref().context("no provider is running")?.configure(&world.provider_config()).await?)
}

#[given("Pulumi attaches to one running provider")]
async fn attached_provider(world: &mut World) -> Result<()> {
    let plugin = world.start_plugin().await?;
    world.environment.insert("PULUMI_DEBUG_PROVIDERS".into(), format!("agentcloud:{}", plugin.port));
    world.resident = Some(plugin.into());
    Ok(())
}

#[when(regex = r"^([\d.]+ m?s) pass(?:es)?$")]
async fn time_passes(_: &mut World, time: String) -> Result<()> {
    tokio::time::sleep(Duration::from_millis(milliseconds(&time)?)).await;
    Ok(())
}
