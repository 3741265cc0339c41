//! Counts what the sequences met, so that a run fails if some kind of trouble never occurred.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Met {
    FaultStruck,
    /// A write was carried out, and its reply said otherwise or was lost.
    FaultStruckAfterWrite,
    /// Work that the platform had accepted failed, or outlasted its time-out.
    WorkFailed,
    FailedThenKept,
    FailedThenWentBack,
    FailedThenEdited,
    FailedThenRefreshed,
    FailedInMidReplacement,
    Imported,
    /// A name was taken, a fault occurred, and some create relied on a shared name lookup.
    ContestedLook,
    TookBack,
    /// A create's outcome was unknown, and state recorded nothing.
    LostCreate,
    StrangerTookAName,
    Retained,
    /// An update changed an object, and left a hand edit of it alone.
    KeptHandEdit,
}

const ALL: [Met; 15] = [
    Met::FaultStruck,
    Met::FaultStruckAfterWrite,
    Met::WorkFailed,
    Met::FailedThenKept,
    Met::FailedThenWentBack,
    Met::FailedThenEdited,
    Met::FailedThenRefreshed,
    Met::FailedInMidReplacement,
    Met::Imported,
    Met::ContestedLook,
    Met::TookBack,
    Met::LostCreate,
    Met::StrangerTookAName,
    Met::Retained,
    Met::KeptHandEdit,
];

#[derive(Default)]
pub struct Tally(BTreeMap<Met, usize>);

impl Tally {
    pub fn count(&mut self, met: Met, happened: bool) {
        *self.0.entry(met).or_default() += usize::from(happened);
    }

    pub fn add(&mut self, other: Self) {
        other.0.into_iter().for_each(|(met, count)| *self.0.entry(met).or_default() += count);
    }

    pub fn report(&self) -> Result<()> {
        ALL.iter().try_for_each(|met| {
            let count = self.0.get(met).copied().unwrap_or_default();
            println!("{count:>7} {met:?}");
            ensure!(count > 0, "no sequence met {met:?}");
            Ok(())
        })
    }
}
