//! The engines and platforms that one scenario may run on.

use cucumber::gherkin::Scenario;

use crate::suite::{OLDEST_ENGINE, REALISTIC_PLATFORM};

#[derive(Clone, Copy)]
pub enum Variant {
    /// The current engine, or none, on the instant platform.
    Usual,
    OldestEngine,
    RealisticPlatform,
}

impl Variant {
    pub const ALL: [Self; 3] = [Self::Usual, Self::OldestEngine, Self::RealisticPlatform];

    /// The tag that asks for a copy of the scenario, and the tag that the copy gets.
    fn tags(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Usual => None,
            Self::OldestEngine => Some(("both-engines", OLDEST_ENGINE)),
            Self::RealisticPlatform => Some(("both-platforms", REALISTIC_PLATFORM)),
        }
    }

    pub fn is_asked_for_by(self, tags: &[String]) -> bool {
        self.tags().is_none_or(|(asking, _)| tags.iter().any(|tag| tag == asking))
    }

    pub fn copy_of(self, scenario: &Scenario) -> Scenario {
        let mut copy = scenario.clone();
        if let Some((_, mark)) = self.tags() {
            copy.name += &format!(" ({})", mark.replace('-', " "));
            copy.tags.push(mark.into());
        }
        copy
    }
}
