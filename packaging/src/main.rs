//! Builds a release: binaries, SDK, signatures, checksums and the npm tarball.

mod api_map;
mod archive;
mod binaries;
mod emulation;
mod gate;
mod inspection;
mod package;
mod platform;
mod release;
mod sdk;
mod signing;
mod wheel;

use clap::Parser;

use crate::binaries::Mode;
use crate::release::Release;

#[derive(Parser)]
#[command(name = "agentcloud-packaging")]
enum Command {
    /// Build the npm tarball, the plugin archives, the Python wheel and SHA256SUMS
    #[command(bin_name = "cargo package-npm")]
    Package {
        #[command(flatten)]
        release: Release,
        /// Build for this machine only, and mark the package private
        #[arg(long, conflicts_with = "platforms")]
        host_only: bool,
        /// Use debug builds, which are quick to make
        #[arg(long, requires = "host_only")]
        debug: bool,
        /// Build the Python wheel as well, which needs micromamba
        #[arg(long, requires = "host_only")]
        wheel: bool,
        /// Compile this map of the API into the programs, so that they need no AC_API_MAP
        #[arg(long, value_name = "FILE", value_parser = api_map::read)]
        api_map: Option<String>,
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

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Package { mut release, host_only, debug, wheel, api_map } => {
            release.api_map = api_map;
            let (mode, wheel) = if host_only { (Mode::Host { debug }, wheel) } else { (Mode::Cross, true) };
            package::build(&release, mode, wheel)
        }
        Command::Gate { release, no_build } => {
            if !no_build {
                // Now, rather than after an hour of building.
                emulation::ensure_tools(&release.platforms())?;
                package::build(&release, Mode::Cross, true)?;
            }
            gate::run(&release)
        }
        Command::Sdk => sdk::write_dist(),
    }
}
