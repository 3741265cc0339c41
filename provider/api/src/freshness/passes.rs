//! With paging by offset or number, a delete between two pages shifts the later rows, so that one may be skipped.
//! Such a list is read again until two passes agree.

use std::collections::HashSet;

/// A list whose rows keep changing is given up after this many passes.
const MOST_PASSES: usize = 10;

#[derive(Default)]
pub struct Passes {
    /// The keys of the rows of this pass, and of the one before.
    current: HashSet<String>,
    previous: Option<HashSet<String>>,
    finished: usize,
}

pub enum PassOutcome {
    Complete,
    ReadAgain,
    KeepsChanging,
}

impl Passes {
    pub fn add(&mut self, keys: impl Iterator<Item = String>) {
        self.current.extend(keys);
    }

    /// Forgets the rows of a pass that cannot be finished.
    pub fn abandon(&mut self) {
        self.current.clear();
    }

    /// Ends a pass that had this many `pages` with rows, each of which had room for `page_size`.
    pub fn finish(&mut self, pages: usize, page_size: usize) -> PassOutcome {
        let is_one_page = pages <= 1 && self.current.len() < page_size;
        // If all rows of the previous pass are still there, none was deleted during it, and so it skipped none.
        let agrees = self.previous.as_ref().is_some_and(|previous| previous.is_subset(&self.current));
        self.previous = Some(std::mem::take(&mut self.current));
        self.finished += 1;
        if is_one_page || agrees {
            PassOutcome::Complete
        } else if self.finished < MOST_PASSES {
            PassOutcome::ReadAgain
        } else {
            PassOutcome::KeepsChanging
        }
    }
}
