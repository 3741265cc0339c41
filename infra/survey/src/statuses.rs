//! Checks the status words against the map, for the collections whose objects the provider waits for.

use std::collections::BTreeSet;

use crate::findings::Standing;
use crate::guesses::{distance, is_word};
use crate::list::List;
use agentcloud_api::map::member;
use agentcloud_api::{Phase, Statuses};

pub fn check(list: &mut List, statuses: &Statuses) {
    let List { expected, subject, endpoint, items: Some(items), .. } = list else { return };
    if !expected.is_waited_for() || items.is_empty() {
        return;
    }
    let seen =
        items.iter().filter_map(|item| member(item, &endpoint.fields["status"])?.as_str()).filter(|it| is_word(it));
    let mut settled: BTreeSet<&str> =
        seen.filter(|word| matches!(statuses.phase(word), Phase::Settled | Phase::Unknown)).collect();
    let mut success = None;
    for (ours, assumed) in endpoint.words.iter_mut().filter(|(_, assumed)| !assumed.is_empty()) {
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
    let (known, unknown): (Vec<&str>, Vec<&str>) =
        settled.into_iter().partition(|word| statuses.phase(word) == Phase::Settled);
    let others = [known.as_slice(), &unknown].concat().join(", ");
    match success {
        Some(ours) if others.is_empty() => {
            subject.add(Standing::Unseen, format!("the status {ours}, which no object has"))
        }
        Some(ours) => subject.add(
            Standing::Differs,
            format!("no status means {ours}, and these are unknown: {others}; name them in words.{ours} or [statuses]"),
        ),
        None if !unknown.is_empty() => subject.add(
            Standing::Differs,
            format!(
                "these statuses are unknown, so a wait for one fails: {}; name them in [statuses]",
                unknown.join(", ")
            ),
        ),
        None if !known.is_empty() => {
            subject.add(Standing::Note, format!("these statuses end a wait, and are no failure: {others}"))
        }
        None => {}
    }
}
