//! Where a scenario is written, in cucumber's usual notation: `features/spec/errors.feature:12`.

use std::convert::Infallible;
use std::fmt::{self, Display, Formatter};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use agentcloud_toolbox::repository;
use cucumber::gherkin::{Feature, Scenario};

/// A folder, a file, or a line of a file. A row of an outline's examples has the row's line.
#[derive(Clone, Debug)]
pub struct Place {
    path: PathBuf,
    line: Option<usize>,
}

/// The feature's file, from the checkout's root.
pub fn path_of(feature: &Feature) -> &Path {
    let path = feature.path.as_deref().unwrap_or(Path::new(""));
    path.strip_prefix(repository()).unwrap_or(path)
}

impl Place {
    pub fn of(feature: &Feature, scenario: &Scenario) -> Self {
        Self { path: path_of(feature).to_owned(), line: Some(scenario.position.line) }
    }

    pub fn contains(&self, other: &Self) -> bool {
        other.path.starts_with(&self.path) && (self.line.is_none() || self.line == other.line)
    }
}

impl FromStr for Place {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let with_line = text.rsplit_once(':').and_then(|(path, line)| Some((path, Some(line.parse().ok()?))));
        let (path, line) = with_line.unwrap_or((text, None));
        Ok(Self { path: path.trim_start_matches("./").into(), line })
    }
}

impl Display for Place {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        self.line.map_or(Ok(()), |line| write!(formatter, ":{line}"))
    }
}
