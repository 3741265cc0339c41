//! SDKs for Python and Go, and programs on them.

use std::fs;
use std::path::Path;
use std::process::Command;

use agentcloud_toolbox::{Run, copy_tree, go};
use anyhow::Result;
use cucumber::given;

use super::commands::run_line;
use crate::outcome::Ending;
use crate::world::World;

/// The module of the generated SDK, which here also holds the program.
const GO_MODULE: &str = "example.com/pulumi-agentcloud/sdk";

async fn pip_install(world: &mut World, source: &str) -> Result<()> {
    world.environment.insert("PYTHONPATH".into(), format!("{}/python", world.folder.display()));
    let install = "python -m pip install --quiet --no-index --no-deps --no-build-isolation --target ../python";
    run_line(world, &format!("{install} {source}"), &Ending::Success).await
}

#[given("the Python SDK is generated from the plugin, and installed")]
async fn python_sdk(world: &mut World) -> Result<()> {
    let generate = r#"pulumi package gen-sdk "$(command -v pulumi-resource-agentcloud)" --language python"#;
    run_line(world, generate, &Ending::Success).await?;
    pip_install(world, "./sdk/python").await
}

#[given("the release's wheel is installed")]
async fn wheel(world: &mut World) -> Result<()> {
    let wheel = world.expand("{{release}}/pulumi_agentcloud-*.whl")?;
    pip_install(world, &wheel).await
}

#[given(regex = r#"^the Go SDK is generated from "(.+)", and the program is built on it$"#)]
async fn go_program(world: &mut World, schema: String) -> Result<()> {
    let schema = world.project.join(schema);
    let module = world.folder.join("go-module");
    let project = world.project.clone();
    tokio::task::spawn_blocking(move || build_go_program(&schema, &module, &project)).await?
}

/// On the host, whose Go has compiled Pulumi's SDK already. It leaves the program `inline` in the project.
fn build_go_program(schema: &Path, module: &Path, project: &Path) -> Result<()> {
    let pinned = go::pulumi_sdk()?;
    go::generate_sdk("go", schema, &module.join("go"))?;
    copy_tree(&pinned.join("inline"), &module.join("inline"))?;
    for file in ["go.mod", "go.sum"] {
        fs::copy(pinned.join(file), module.join(file))?;
    }
    for file in ["main.go", "program.go"] {
        fs::copy(project.join(file), module.join(file))?;
    }
    let go = |arguments: &[&str]| Command::new("go").current_dir(module).env("GOPROXY", "off").args(arguments).run();
    go(&["mod", "edit", "-module", GO_MODULE])?;
    go(&["vet", "-trimpath", "."])?;
    let main = format!("package main\nimport \"{GO_MODULE}/inline\"\nfunc main() {{ inline.Run(program) }}\n");
    fs::write(module.join("main.go"), main)?;
    go(&["build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", &project.join("inline").to_string_lossy()])
        .map(drop)
}
