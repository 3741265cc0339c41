//! Scenarios that try many cases in turn. Their `When` records how each trial ended, and their `Then` judges that.

use std::fmt::Display;

use anyhow::{Result, ensure};
use cucumber::gherkin::Step;
use cucumber::then;
use serde_json::json;

use super::arguments::rows;
use crate::pattern::glob;
use crate::world::World;
use crate::{Json, items, text};

#[derive(Default)]
pub struct Trials(Vec<Json>);

impl Trials {
    /// An error is recorded as an ending that no scenario accepts. The result is then false, and the caller stops, so
    /// that the commands which the report shows are those of this trial.
    #[must_use]
    pub fn record(&mut self, case: impl Display, ending: Result<impl Display>) -> bool {
        let words = match &ending {
            Ok(words) => words.to_string(),
            Err(error) => format!("error: {error:#}"),
        };
        self.0.push(json!({"case": case.to_string(), "ending": words}));
        ending.is_ok()
    }

    /// Makes them the result of the step.
    pub fn finish(self, world: &mut World) {
        world.last.result = json!({"trials": self.0});
    }
}

fn trials(world: &World) -> Result<&[Json]> {
    let trials = items(&world.last.result["trials"]);
    ensure!(!trials.is_empty(), "the last step made no trial");
    Ok(trials)
}

#[then(regex = r#"^every trial ends (?:as "(.+)"|in one of these ways:)$"#)]
fn every_trial_ends(world: &mut World, ending: String, step: &Step) -> Result<()> {
    let accepted = if ending.is_empty() { rows(step)?.concat() } else { vec![ending] };
    for trial in trials(world)? {
        let ending = text(&trial["ending"]);
        ensure!(accepted.iter().any(|accepted| accepted == ending), "{}: {ending}", text(&trial["case"]));
    }
    Ok(())
}

#[then(regex = r#"^there (?:is|are) at least (\d+) (?:such trials|trials? that ends? as "(.+)")$"#)]
fn enough_trials(world: &mut World, least: usize, pattern: String) -> Result<()> {
    let counts = |trial: &&Json| pattern.is_empty() || glob(&pattern, text(&trial["ending"]));
    let count = trials(world)?.iter().filter(counts).count();
    ensure!(count >= least, "there are only {count}");
    Ok(())
}
