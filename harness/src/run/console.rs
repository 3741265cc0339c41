//! What a run prints: a line for each feature, each failure in full, and a progress bar at a terminal.

use std::collections::HashMap;
use std::sync::Arc;

use cucumber::event::{self, Hook, RetryableScenario, Step};
use cucumber::gherkin::{Feature, Scenario};
use cucumber::{Event, Writer, cli, parser};
use indicatif::{ProgressBar, ProgressStyle};

use super::place::{Place, path_of};
use super::results::{Results, ScenarioId};
use crate::world::World;

pub struct Console<'a> {
    results: &'a mut Results,
    /// The command that runs one scenario again, without the scenario's place.
    rerun: String,
    bar: ProgressBar,
    running: HashMap<ScenarioId, Transcript>,
}

/// A scenario's steps so far, and what went wrong in them.
#[derive(Default)]
struct Transcript {
    text: String,
    has_failed: bool,
}

impl Transcript {
    fn add_failure(&mut self, error: &str, world: Option<Arc<World>>) {
        self.has_failed = true;
        self.text += &format!("\n{error}\n");
        if let Some(world) = world {
            self.text += &world.transcript;
        }
    }
}

impl<'a> Console<'a> {
    pub fn new(results: &'a mut Results, rerun: String) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} scenarios, {elapsed}");
        let bar = ProgressBar::no_length().with_style(style.expect("the template is well formed"));
        Self { results, rerun, bar, running: HashMap::new() }
    }

    fn print(&self, text: &str) {
        self.bar.suspend(|| println!("{text}"));
    }

    fn follow_feature(&mut self, feature: &Feature, event: event::Feature<World>) {
        match event {
            event::Feature::Rule(_, event::Rule::Scenario(scenario, RetryableScenario { event, .. })) => {
                self.follow_scenario(feature, &scenario, event);
            }
            event::Feature::Finished => {
                let totals = self.results.totals_of(feature);
                let verdict = if totals.failed == 0 { "ok" } else { "FAILED" };
                self.print(&format!("{verdict:<6} {}: {totals}", path_of(feature).display()));
            }
            _ => {}
        }
    }

    fn follow_scenario(&mut self, feature: &Feature, scenario: &Scenario, event: event::Scenario<World>) {
        let id = ScenarioId::of(feature, scenario);
        let transcript = self.running.entry(id.clone()).or_default();
        match event {
            event::Scenario::Background(step, event) | event::Scenario::Step(step, event) => match event {
                Step::Started => transcript.text += &format!("  {} {}\n", step.keyword.trim(), step.value),
                Step::Failed(_, _, world, error) => transcript.add_failure(&error.to_string(), world),
                // `fail_on_skipped` turns a skipped step into a failed one.
                Step::Passed(..) | Step::Skipped => {}
            },
            event::Scenario::Hook(_, Hook::Failed(world, panic)) => {
                transcript.add_failure(panic.downcast_ref::<String>().map_or("A hook failed.", String::as_str), world);
            }
            event::Scenario::Finished => {
                let Transcript { text, has_failed } = self.running.remove(&id).unwrap_or_default();
                if has_failed {
                    let place = Place::of(feature, scenario);
                    self.print(&format!("\nFailed: {}\n{text}\nRerun it: {} {place}\n", scenario.name, self.rerun));
                }
                self.results.record(id, !has_failed);
                self.bar.inc(1);
            }
            _ => {}
        }
    }
}

impl Writer<World> for Console<'_> {
    type Cli = cli::Empty;

    async fn handle_event(&mut self, event: parser::Result<Event<event::Cucumber<World>>>, _: &Self::Cli) {
        match event.expect("the features were parsed before the run").value {
            event::Cucumber::ParsingFinished { scenarios, .. } => self.bar.set_length(scenarios as u64),
            event::Cucumber::Feature(feature, event) => self.follow_feature(&feature, event),
            event::Cucumber::Finished => self.bar.finish_and_clear(),
            event::Cucumber::Started => {}
        }
    }
}
