//! Measures of whole Pulumi commands.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use agentcloud_toolbox::cargo::PROVIDER;
use agentcloud_toolbox::{Run, pulumi, search_path};
use anyhow::{Result, ensure};

use crate::{Contender, PROJECT, RESOURCES, Samples};

pub async fn up_and_refresh(
    engine: &Path,
    contender: &Contender,
    refresh_too: bool,
    samples: &mut Samples,
) -> Result<()> {
    let ((api, variables), folder) = (contender.arena().await?, tempfile::tempdir()?);
    std::os::unix::fs::symlink(&contender.binary, folder.path().join(PROVIDER))?;
    let resources: String = (0..RESOURCES)
        .map(|n| format!("  db{n}: {{type: 'agentcloud:Database', properties: {{name: db{n}}}}}\n"))
        .collect();
    let program = format!(
        "name: bench\nruntime: yaml\nconfig: {{'agentcloud:projectId': {{value: {PROJECT}}}}}\nresources:\n{resources}"
    );
    std::fs::write(folder.path().join("Pulumi.yaml"), program)?;

    let timed = |arguments: &str, expected: &str| {
        let mut command = Command::new(engine.join("pulumi"));
        command
            .args(arguments.split(' '))
            .current_dir(&folder)
            .env_clear()
            .envs(variables.clone())
            .envs(pulumi::isolation(folder.path())?);
        // With checkpoints, the engine's own writing is all that one would measure.
        command
            .env("PULUMI_SKIP_CHECKPOINTS", "true")
            .env("USER", "bench")
            .env("PATH", search_path([folder.path().to_owned()])?);
        let clock = Instant::now();
        let output = tokio::task::block_in_place(|| command.run())?;
        ensure!(output.contains(expected), "`pulumi {arguments}` did not say \"{expected}\"");
        Ok(clock.elapsed().as_secs_f64())
    };
    timed("stack init bench", "")?;
    samples.up_s.push(timed("up --yes --skip-preview", &format!("{} created", RESOURCES + 1))?);
    if refresh_too {
        let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
        let settings = reqwest::Client::builder().no_proxy().build()?.patch(format!("{}/_fake/settings", api.url()));
        settings.body(r#"{"latency_ms": 100}"#).send().await?.error_for_status()?;
        samples
            .refresh_s
            .push(timed("refresh --yes --skip-preview --parallel 8", &format!("{} unchanged", RESOURCES + 1))?);
    }
    Ok(())
}
