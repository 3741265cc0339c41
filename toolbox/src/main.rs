//! Installs the linters that are not Rust's, and prints a `PATH` that has them.

use agentcloud_toolbox::{conda, node, search_path};

fn main() -> anyhow::Result<()> {
    println!("{}", search_path([conda::linters()?, node::modules()?.join(".bin")])?.display());
    Ok(())
}
