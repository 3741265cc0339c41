//! The sentences that features are written in. `docs/testing.md` explains their notation.

mod api;
mod calls;
mod commands;
mod environment;
mod faults;
mod infra;
mod inputs;
mod network;
mod package;
mod processes;
mod programs;
mod results;
mod schema;
mod state;
mod suite;

use anyhow::{Context, Result};
use cucumber::gherkin::Step;

fn docstring(step: &Step) -> Result<&str> {
    Ok(step.docstring.as_deref().context("the step needs a doc string")?.trim_matches('\n'))
}

/// The rows below the header.
fn rows(step: &Step) -> Result<&[Vec<String>]> {
    Ok(&step.table.as_ref().context("the step needs a table")?.rows[1..])
}
