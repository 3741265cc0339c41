//! The suite, run from inside itself against an API that it does not control.

use std::process::Stdio;

use agentcloud_toolbox::cargo::FAKE_API;
use anyhow::{Context, Result};
use cucumber::when;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;

use super::phrases::translate;
use super::platform_settings::SETTINGS;
use crate::Json;
use crate::outcome::{Ending, Outcome};
use crate::platform::http_client;
use crate::world::World;

/// The run gets this scenario's map, and writes its report to the folder `report`.
/// Semicolons separate the sentences of `SETTINGS`.
#[when(regex = r#"^I run the scenario "(.+)" against a separately started API where (.+?)(, which fails)?$"#)]
async fn run_remotely(world: &mut World, scenario: String, behaviours: String, ending: Ending) -> Result<()> {
    let mut fake = Command::new(world.suite.binary(FAKE_API));
    fake.args(["--port", "0", "--project", "prj_remote", "--token", "hush-remote"])
        .stdout(Stdio::piped())
        .kill_on_drop(true);
    let mut fake = fake.spawn()?;
    let url = BufReader::new(fake.stdout.take().context("no stdout")?)
        .lines()
        .next_line()
        .await?
        .context("it printed no URL")?;
    let http = http_client().no_proxy().build()?;
    for behaviour in behaviours.split("; ") {
        http.patch(format!("{url}/_fake/settings"))
            .json(&translate(SETTINGS, behaviour)?)
            .send()
            .await?
            .error_for_status()?;
    }

    let output = Command::new(std::env::current_exe()?)
        .args(["--name", &format!("^{scenario}$")])
        .arg("--report")
        .arg(world.project.join("report"))
        .env_remove("CUCUMBER_FILTER_TAGS")
        .env_remove("AC_BOOTSTRAP_TOKEN")
        .env("AC_API_MAP", world.environment.get("AC_API_MAP").map_or("", String::as_str))
        .envs([
            ("AC_CONFORMANCE_API_URL", url.as_str()),
            ("AC_CONFORMANCE_PROJECT_ID", "prj_remote"),
            ("AC_TOKEN", "hush-remote"),
        ])
        .env("AC_CONFORMANCE_BINARIES", &world.suite.binaries)
        .output()
        .await?;
    let objects: Json = http.get(format!("{url}/_fake/objects")).send().await?.json().await?;
    let requests: Json = http.get(format!("{url}/_fake/requests")).send().await?.json().await?;
    let left = crate::members(&objects["prj_remote"]).map(|(_, objects)| crate::items(objects).len()).sum::<usize>();
    let writes = crate::items(&requests).iter().filter(|request| request["method"] != "GET").count();
    world.last = Outcome {
        failure: (!output.status.success()).then(|| output.status.to_string()),
        text: String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
        result: json!({"objectsLeft": left, "wasWrittenTo": writes > 0}),
        ..Outcome::default()
    };
    world.transcript += &world.last.text;
    world.last.ended_in(&ending)
}
