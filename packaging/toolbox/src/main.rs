//! Installs a set of tools, and prints a `PATH` that has them in front.

use agentcloud_toolbox::{conda, node, search_path};

fn main() -> anyhow::Result<()> {
    let folders = match std::env::args().nth(1).as_deref() {
        Some("linters") => vec![conda::linters()?, node::modules()?.join(".bin")],
        Some("oldest-pulumi") => vec![conda::oldest_pulumi()?],
        _ => anyhow::bail!("usage: agentcloud-toolbox linters|oldest-pulumi"),
    };
    println!("{}", search_path(folders)?.display());
    Ok(())
}
