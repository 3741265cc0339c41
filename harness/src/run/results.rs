//! Which scenarios of a run passed.

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

use cucumber::gherkin::{Feature, Scenario};

/// The line alone is not unique: copies of a scenario share it, and generated example rows have made-up lines.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ScenarioId {
    file: Option<PathBuf>,
    line: usize,
    name: String,
}

impl ScenarioId {
    pub fn of(feature: &Feature, scenario: &Scenario) -> Self {
        Self { file: feature.path.clone(), line: scenario.position.line, name: scenario.name.clone() }
    }
}

#[derive(Default)]
pub struct Results(HashMap<ScenarioId, bool>);

pub struct Totals {
    pub passed: usize,
    pub failed: usize,
}

impl Results {
    pub fn record(&mut self, scenario: ScenarioId, passed: bool) {
        self.0.insert(scenario, passed);
    }

    /// `None` for a scenario that did not run.
    pub fn has_passed(&self, scenario: &ScenarioId) -> Option<bool> {
        self.0.get(scenario).copied()
    }

    pub fn totals(&self) -> Totals {
        self.count(|_| true)
    }

    pub fn totals_of(&self, feature: &Feature) -> Totals {
        self.count(|scenario| scenario.file == feature.path)
    }

    fn count(&self, counts: impl Fn(&ScenarioId) -> bool) -> Totals {
        let with_result =
            |wanted: bool| self.0.iter().filter(|(scenario, passed)| counts(scenario) && **passed == wanted).count();
        Totals { passed: with_result(true), failed: with_result(false) }
    }
}

impl Display for Totals {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} passed, {} failed", self.passed, self.failed)
    }
}
