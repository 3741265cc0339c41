//! Holds the status words of what the provider waits for against the map.

use std::collections::BTreeSet;

use crate::findings::Standing;
use crate::guesses::distance;
use crate::list::List;
use agentcloud_api::{Phase, Statuses};

const LONGEST_WORD: usize = 32;

/// Anything else may be a sentence that quotes a user's value.
fn is_word(status: &&str) -> bool {
    (1..=LONGEST_WORD).contains(&status.len()) && status.chars().all(|it| it.is_ascii_alphabetic() || "_-".contains(it))
}

pub fn check(list: &mut List, statuses: &Statuses) {
    let List { expected, subject, endpoint, items: Some(items), .. } = list else { return };
    if !expected.is_waited_for() || items.is_empty() {
        return;
    }
    let seen = items.iter().filter_map(|item| item.get(&endpoint.fields["status"])?.as_str()).filter(is_word);
    let mut settled: BTreeSet<&str> =
        seen.filter(|word| matches!(statuses.phase(word), Phase::Settled | Phase::Unknown)).collect();
    let mut success = None;
    for (ours, assumed) in &mut endpoint.words {
        let synonym = || settled.iter().filter_map(|word| Some((distance(ours, word)?, *word))).min();
        match settled.get(assumed.as_str()).copied().or_else(|| Some(synonym()?.1)) {
            Some(word) => {
                settled.remove(word);
                subject.settle(&format!("the status {ours}"), &format!("words.{ours}"), assumed, word);
            }
            None if ours == "superseded" => {}
            None => success = Some(ours),
        }
    }
    let others = settled.into_iter().collect::<Vec<_>>().join(", ");
    match (success, others.is_empty()) {
        (None, true) => {}
        (None, false) => {
            subject.add(Standing::Note, format!("these statuses end a wait, and are no failure: {others}"))
        }
        (Some(ours), true) => subject.add(Standing::Unseen, format!("the status {ours}, which no object has")),
        (Some(ours), false) => subject.add(
            Standing::Differs,
            format!("no status means {ours}, and these are unknown: {others}; name them in words.{ours} or [statuses]"),
        ),
    }
}
