//! The doc string or the table below a step.

use anyhow::{Context, Result};
use cucumber::gherkin::Step;

pub fn docstring(step: &Step) -> Result<&str> {
    Ok(step.docstring.as_deref().context("the step needs a doc string")?.trim_matches('\n'))
}

pub fn rows(step: &Step) -> Result<&[Vec<String>]> {
    Ok(&step.table().context("the step needs a table")?.rows)
}
