//! The sentences that features are written in. `docs/contributing/testing.md` explains their notation.

mod api;
mod api_maps;
mod arguments;
mod backends;
mod calls;
mod commands;
mod environment;
mod failures;
mod faults;
mod files;
mod grant_edits;
mod guesses;
mod imports;
mod infra;
mod infra_edits;
mod infra_mishaps;
mod infra_truth;
mod inputs;
mod installs;
mod languages;
mod network;
mod new_user;
mod package;
pub mod phrases;
mod platform_settings;
mod processes;
mod programs;
mod releases;
mod requests;
mod results;
mod schema;
mod shared_objects;
mod starters;
mod state;
mod suite;
mod sweeps;
mod tampering;
mod trials;

use cucumber::World as _;
use cucumber::step::{Collection, Step};

use crate::world::World;

/// The steps that `#[given]`, `#[when]` and `#[then]` declare, and one for each row of `SETTINGS` and `FAULTS`.
pub fn all() -> Collection<World> {
    let tables: [(&[phrases::Phrase], Step<World>); 2] =
        [(platform_settings::SETTINGS, platform_settings::step), (faults::FAULTS, faults::step)];
    let mut steps = World::collection();
    for (table, step) in tables {
        for (words, _) in table {
            steps = steps.given(None, phrases::regex(words), step).when(None, phrases::regex(words), step);
        }
    }
    steps
}
