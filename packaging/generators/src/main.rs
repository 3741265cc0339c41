//! Writes the files that follow from the provider's declarations, the examples and the features.

use std::process::Command;

use agentcloud_generators::{python_example, reference, snippets, specification};
use agentcloud_harness::grpc::Plugin;
use agentcloud_harness::grpc::proto::GetSchemaRequest;
use agentcloud_harness::{Json, Variables};
use agentcloud_toolbox::{Run, cargo, repository};
use anyhow::{Context, Result};
use clap::Parser;

/// Writes examples/python, the JSON files of schema/, docs/reference/, npm/dist/ and features/spec/README.md.
/// Tests fail while any of them is stale.
#[derive(Parser)]
#[command(name = "cargo generate")]
struct Arguments {}

#[tokio::main]
async fn main() -> Result<()> {
    Arguments::parse();
    std::fs::write(repository().join(specification::PATH), specification::page()?)?;
    std::fs::write(repository().join(python_example::PATH), python_example::source()?)?;
    // Before the build, since the provider has them compiled in.
    std::fs::write(repository().join("schema/examples.json"), format!("{:#}\n", snippets::all()?))?;
    let binaries = cargo::executables(&mut cargo::debug_build(&[cargo::PROVIDER, cargo::PACKAGING]))?;
    let plugin = Plugin::start(&binaries[cargo::PROVIDER], &Variables::new()).await?;
    let mut schema: Json =
        serde_json::from_str(&plugin.client().get_schema(GetSchemaRequest {}).await?.into_inner().schema)?;
    schema.as_object_mut().context("the schema is an object")?.remove("version");

    let mut files = reference::pages(&schema)?;
    files.insert("schema/schema.json".into(), format!("{schema:#}\n"));
    for (path, content) in files {
        std::fs::write(repository().join(&path), content)?;
        println!("Wrote {}", path.display());
    }
    Command::new(&binaries[cargo::PACKAGING]).arg("sdk").run_visibly()
}
