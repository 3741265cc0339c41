//! Builds a release: binaries, SDK, signatures, checksums and the npm tarball.

mod archive;
mod binaries;
mod gate;
mod inspection;
mod package;
mod sdk;
mod signing;

use std::path::PathBuf;

use clap::{Args, Parser};
use semver::Version;

#[derive(Parser)]
#[command(name = "agentcloud-packaging")]
enum Command {
    /// Build the npm tarball, the plugin archives and SHA256SUMS
    #[command(bin_name = "cargo package-npm")]
    Package {
        #[command(flatten)]
        release: Release,
        /// Build for this machine only, and mark the package private
        #[arg(long)]
        host_only: bool,
        /// Use debug builds, which are quick to make
        #[arg(long, requires = "host_only")]
        debug: bool,
    },
    /// Build the full package, then install and use that very tarball
    #[command(bin_name = "cargo release-gate")]
    Gate {
        #[command(flatten)]
        release: Release,
        /// Check what is in --out already, as another machine built it
        #[arg(long)]
        no_build: bool,
    },
    /// Write npm/dist from schema/schema.json
    Sdk,
}

#[derive(Args)]
struct Release {
    /// The one version of the package, the schema and the binaries, such as 1.2.3
    #[arg(long, value_parser = parse_version)]
    version: Version,
    /// Where the plugin archives will be hosted
    #[arg(long, value_name = "URL", value_parser = parse_download_url)]
    plugin_download_url: Option<String>,
    /// The source repository, which npm's provenance has to match
    #[arg(long, value_name = "URL")]
    repository: Option<String>,
    #[command(flatten)]
    signer: signing::Signer,
    /// Where to write [default: target/package-npm]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

impl Release {
    fn folder(&self) -> anyhow::Result<PathBuf> {
        Ok(std::path::absolute(
            self.out.clone().unwrap_or_else(|| agentcloud_toolbox::repository().join("target/package-npm")),
        )?)
    }

    fn tarball_name(&self) -> String {
        format!("sl-testing-ac-pulumi-{}.tgz", self.version)
    }
}

fn parse_version(text: &str) -> Result<Version, String> {
    match Version::parse(text) {
        Ok(version) if version.build.is_empty() => Ok(version),
        Ok(_) => Err("npm drops what follows a +, so the versions would differ".into()),
        Err(error) => Err(format!("{error}; a version looks like 1.2.3 or 1.2.3-rc.1")),
    }
}

fn parse_download_url(text: &str) -> Result<String, String> {
    let known = ["https://", "http://", "github://", "gitlab://"];
    match known.iter().any(|scheme| text.starts_with(scheme)) {
        true => Ok(text.to_owned()),
        false => Err(format!("Pulumi downloads only from {}", known.join(", "))),
    }
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Package { release, host_only: false, .. } => package::build(&release, binaries::Mode::Cross),
        Command::Package { release, debug, .. } => package::build(&release, binaries::Mode::Host { debug }),
        Command::Gate { release, no_build } => {
            if !no_build {
                package::build(&release, binaries::Mode::Cross)?;
            }
            gate::run(&release)
        }
        Command::Sdk => sdk::write_dist(),
    }
}
