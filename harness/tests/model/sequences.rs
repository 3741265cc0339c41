//! What a sequence is made of: a mix of the platform's traits, and actions.

use agentcloud_harness::Json;
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// A property, and two values for it. Null removes it.
const EDITS: [(&str, &str); 28] = [
    ("secret.key", "[K1, K2]"),
    ("secret.value", "[hush-1, hush-2]"),
    ("role.name", "[r1, null]"),
    ("role.description", "[d1, null]"),
    ("role.description", "['d2 ', '']"),
    ("app.registryRef", "['app:1', 'app:2']"),
    ("app.triggers", "[{commit: a}, null]"),
    ("deployment.imageVersionId", "['${app.latestVersionId}', imgv_ba5eba5eba5eba5e]"),
    ("deployment.triggers", "[{round: 2}, null]"),
    ("slack.agentConfigurationId", "['${agent.agentConfigurationId}', null]"),
    ("rule.permission", "[job.read, job.write]"),
    ("rule.scope", "[project, resource]"),
    ("rule.resourceId", "[db_1, null]"),
    ("binding.subjectType", "[user, job]"),
    ("db.name", "[d1, d2]"),
    ("image.name", "[i1, i2]"),
    ("image.contextPath", "[c1, null]"),
    ("machine.size", "[small, null]"),
    ("agent.provider", "[claude, codex]"),
    ("agent.instructions", "[hush-3, null]"),
    ("job.name", "[j1, j2]"),
    ("job.command", "[[a], [b, hush-4]]"),
    ("service.type", "[function, web]"),
    ("service.port", "[81, 82]"),
    ("slack.botToken", "[hush-5, hush-6]"),
    ("slack.signingSecret", "[hush-7, null]"),
    ("m0.size", "[large, medium]"),
    ("m7.size", "[large, medium]"),
];

/// Each is on in about half of the sequences. At the model's scale the provider allows reads a lag of 100 ms.
const TRAITS: [&str; 14] = [
    "{build_ms: 30}",
    "{provision_ms: 20}",
    "{deploy_ms: 20}",
    "{delete_ms: 20}",
    "{read_lag_ms: 40}",
    "{empty_replies: updates, stale_read_ms: 20}",
    "{empty_replies: writes}",
    "{old_deployments: healthy}",
    "{failure_word: canceled}",
    "{busy_ms: 15}",
    "{late_fields: true}",
    "{respell: true}",
    "{ignore_filters: true, oldest_first: true}",
    "{rate_limit: 150, rate_limit_header: none}",
];

const FAULTS: [&str; 10] = [
    "{status: 429}",
    "{status: 503}",
    "{status: 403}",
    "{status: 500}",
    "{drop: true}",
    "{status: 404, body: Not Found}",
    "{status: 504, after_write: true}",
    "{status: 500, after_write: true}",
    "{drop: true, after_write: true}",
    "{cut: true}",
];

#[derive(Clone, Debug)]
pub enum Action {
    Edit(&'static str, Json),
    /// Takes a resource that nothing depends on out of the program, or puts it back.
    Toggle(&'static str),
    ChangeOutside(Index),
    DeleteOutside(Index),
    /// The commands, a fault, and the request that it strikes.
    Run(&'static str, &'static str, u8),
    /// An `up` while the work that this setting names fails, then these commands once it no longer does.
    RunWhileFailing(&'static str, &'static str),
    /// All machines have to be made anew, and someone else has the name of one. Then a fault, the method that it
    /// strikes, and how many such requests for machines it spares.
    RunWithNameTaken(Index, &'static str, &'static str, u8),
}

pub fn yaml(text: &str) -> Json {
    serde_norway::from_str(text).unwrap()
}

fn action() -> impl Strategy<Value = Action> {
    let commands = select(&["up", "up", "refresh", "refresh and up", "refresh and up and refresh", "destroy"][..]);
    prop_oneof![
        4 => (select(&EDITS[..]), 0..2usize).prop_map(|((path, values), which)| Action::Edit(path, yaml(values)[which].take())),
        1 => select(&["secret", "rule", "binding", "deployment", "slack", "m3"][..]).prop_map(Action::Toggle),
        1 => any::<Index>().prop_map(Action::ChangeOutside),
        1 => any::<Index>().prop_map(Action::DeleteOutside),
        4 => (commands, select(&FAULTS[..]), prop_oneof![0..4u8, 0..45u8]).prop_map(|(commands, fault, at)| Action::Run(commands, fault, at)),
        1 => (select(&["build_outcome", "deploy_outcome"][..]), select(&["up", "refresh and up"][..])).prop_map(|(work, then)| Action::RunWhileFailing(work, then)),
        1 => (any::<Index>(), select(&FAULTS[..]), select(&["GET", "POST", "POST"][..]), 0..7u8).prop_map(|(machine, fault, method, at)| Action::RunWithNameTaken(machine, fault, method, at)),
    ]
}

pub fn sequence() -> impl Strategy<Value = (Vec<&'static str>, Vec<Action>)> {
    (prop::sample::subsequence(&TRAITS[..], 0..=TRAITS.len()), prop::collection::vec(action(), 1..24))
}
