//! What a sequence is made of: a mix of the platform's traits, and actions.

use agentcloud_harness::Json;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// A property, and two values for it. Null removes it.
const EDITS: &[(&str, &str)] = &[
    ("token.value", "[hush-8, hush-9]"),
    ("machine.name", "[n1, n2]"),
    ("machine.workingDir", "[/a, '/b ']"),
    ("slack.name", "[s1, s2]"),
    ("secret.key", "[K1, K2]"),
    ("secret.value", "[hush-1, hush-2]"),
    ("role.name", "[r1, null]"),
    ("role.description", "[d1, null]"),
    ("role.description", "['d2 ', '']"),
    ("app.registryRef", "['app:1', 'app:2']"),
    ("app.triggers", "[{commit: a}, null]"),
    ("deployment.imageVersionId", "['${app.latestVersionId}', imgv_ba5eba5eba5eba5e]"),
    ("deployment.triggers", "[{token: '${token.value}', round: 2}, null]"),
    ("slack.agentConfigurationId", "['${agent.agentConfigurationId}', null]"),
    ("rule.permission", "[job.read, job.write]"),
    ("rule.resourceType", "[job, database]"),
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
    ("agent.name", "[a1, a2]"),
    ("agent.model", "[small, big]"),
    ("db.options.retainOnDelete", "[true, null]"),
    ("agent.options.retainOnDelete", "[true, null]"),
    ("secret.options.retainOnDelete", "[true, null]"),
    ("agent.options.ignoreChanges", "[[workingDir, instructions], null]"),
    ("machine.options.ignoreChanges", "[[workingDir], null]"),
    ("service.options.ignoreChanges", "[[port], null]"),
    ("m0.size", "[large, medium]"),
    ("m3.size", "[large, medium]"),
    ("m7.size", "[large, medium]"),
];

/// Each quirk is on in about half of the sequences. At this time scale, reads may lag by 100 ms.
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

const FAULTS: &[&str] = &[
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

/// Faults that the provider's retries cannot overcome.
const FAULTS_OF_WRITES: &[&str] = &[
    "{status: 403}",
    "{status: 500, after_write: true}",
    "{status: 500, after_write: true, times: 3}",
    "{status: 200, body: oops, after_write: true}",
    "{status: 503, forever: true}",
];

/// Every request fails, once another fault has been triggered.
const OUTAGE: &str = "{status: 403, forever: true, after: {injected: true}}";

/// Nothing depends on these.
const LEAVES: &[&str] = &["secret", "rule", "binding", "deployment", "slack", "m3"];
const RENAMED: &[&str] = &["secret", "rule", "binding", "m3", "store"];
/// An import takes `triggers` as they are, and does not clear a write-only value, so two types are not among them.
const IMPORTED: &[&str] =
    &["secret", "role", "rule", "binding", "db", "image", "machine", "agent", "job", "service", "store"];

#[derive(Clone, Copy, Debug)]
pub enum Spelling {
    Bare,
    Canonical,
    ByName,
}

#[derive(Clone, Debug)]
pub enum Edit {
    Set(&'static str, Json),
    /// Takes a resource out of the program, or puts it back.
    Toggle(&'static str),
    /// Gives a resource the import option, with the ID of the object that it has.
    Import(&'static str, Spelling),
    /// Gives a resource another name in the program, and no alias.
    Rename(&'static str, Spelling),
}

/// What goes wrong in one command.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// A fault, and how many requests succeed before it.
    AtRequest(&'static str, u8),
    /// A fault, and how many writes succeed before it.
    AtWrite(&'static str, u8),
    /// After this many writes, the API carries out one more and then goes down.
    OutageAfterWrite(u8),
    /// The API goes down at a write, which it does not carry out.
    OutageAtWrite(u8),
    /// All work that this setting names fails.
    WorkFails(&'static [&'static str]),
    /// Work outlasts each step's time-out, and goes on.
    WorkIsSlow,
}

impl Cause {
    pub fn faults(&self) -> Vec<Json> {
        let aimed = |fault: &str, writes_only: bool, skip: &u8| {
            let mut fault = yaml(fault);
            (fault["writes_only"], fault["skip"]) = (writes_only.into(), (*skip).into());
            fault
        };
        match self {
            Self::AtRequest(fault, spared) => vec![aimed(fault, false, spared)],
            Self::AtWrite(fault, spared) => vec![aimed(fault, true, spared)],
            Self::OutageAfterWrite(spared) => {
                vec![aimed("{status: 504, after_write: true}", true, spared), yaml(OUTAGE)]
            }
            Self::OutageAtWrite(spared) => vec![aimed("{drop: true}", true, spared), yaml(OUTAGE)],
            Self::WorkFails(_) | Self::WorkIsSlow => vec![],
        }
    }

    pub fn settings(&self) -> Json {
        match self {
            Self::WorkFails(settings) => settings.iter().map(|setting| (*setting, "failed")).collect(),
            Self::WorkIsSlow => yaml("{build_ms: 300, provision_ms: 300, deploy_ms: 300}"),
            _ => yaml("{}"),
        }
    }
}

/// What becomes of the program after an update has failed.
#[derive(Clone, Debug)]
pub enum Then {
    Keep,
    GoBack,
    Edit(Vec<Edit>),
    /// Someone else makes a database and a role under the names that the program wants, and the program goes back.
    StrangerThenGoBack,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refresh {
    None,
    WithTheUpdate,
    BeforeTheUpdate,
}

#[derive(Clone, Debug)]
pub struct Setback {
    pub cause: Cause,
    pub then: Then,
    pub refresh: Refresh,
}

#[derive(Clone, Debug)]
pub enum Action {
    /// Edits, and updates until one succeeds. Something goes wrong in each of the first few.
    Change(Vec<Edit>, Vec<Setback>),
    ChangeOutside(Index),
    /// Someone edits agents, machines and services by hand, and no refresh follows.
    EditByHand,
    DeleteOutside(Index),
    /// Commands, which are repeated if they fail.
    Run(&'static str, Cause),
    /// All machines have to be made anew, and someone else has the name of one. Then a fault, the method that it
    /// applies to, and how many such requests for machines succeed before it.
    RunWithNameTaken(Index, &'static str, &'static str, u8),
}

pub fn yaml(text: &str) -> Json {
    serde_norway::from_str(text).unwrap()
}

fn plain_edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        8 => (select(EDITS), 0..2usize).prop_map(|((path, values), which)| Edit::Set(path, yaml(values)[which].take())),
        1 => select(LEAVES).prop_map(Edit::Toggle),
    ]
}

fn edit() -> impl Strategy<Value = Edit> {
    let spelling = || select(&[Spelling::Bare, Spelling::Canonical, Spelling::ByName][..]);
    prop_oneof![
        12 => plain_edit(),
        1 => (select(IMPORTED), spelling()).prop_map(|(name, spelling)| Edit::Import(name, spelling)),
        1 => (select(RENAMED), spelling()).prop_map(|(name, spelling)| Edit::Rename(name, spelling)),
    ]
}

fn at_request() -> impl Strategy<Value = Cause> {
    (select(FAULTS), prop_oneof![0..4u8, 0..45u8]).prop_map(|(fault, spared)| Cause::AtRequest(fault, spared))
}

fn setback() -> impl Strategy<Value = Setback> {
    const WORK: &[&[&str]] = &[&["deploy_outcome"], &["build_outcome", "deploy_outcome", "provision_outcome"]];
    let spared = || prop_oneof![0..2u8, 0..6u8];
    let cause = prop_oneof![
        1 => at_request(),
        4 => (select(FAULTS_OF_WRITES), spared()).prop_map(|(fault, spared)| Cause::AtWrite(fault, spared)),
        2 => spared().prop_map(Cause::OutageAfterWrite),
        1 => spared().prop_map(Cause::OutageAtWrite),
        3 => select(WORK).prop_map(Cause::WorkFails),
        1 => Just(Cause::WorkIsSlow),
    ];
    let then = prop_oneof![1 => Just(Then::Keep), 2 => Just(Then::GoBack), 1 => Just(Then::StrangerThenGoBack), 1 => vec(plain_edit(), 1..8).prop_map(Then::Edit)];
    (cause, then, refresh()).prop_map(|(cause, then, refresh)| Setback { cause, then, refresh })
}

/// The API goes down at the create of a renamed database or role, and someone else then makes one of that name.
fn contested_rename() -> impl Strategy<Value = Action> {
    (select(&["db.name", "role.name"][..]), select(&["contested1", "contested2"][..]), refresh()).prop_map(
        |(path, name, refresh)| {
            let setback = Setback { cause: Cause::OutageAtWrite(0), then: Then::StrangerThenGoBack, refresh };
            Action::Change(vec![Edit::Set(path, name.into())], vec![setback])
        },
    )
}

fn refresh() -> impl Strategy<Value = Refresh> {
    select(&[Refresh::None, Refresh::None, Refresh::WithTheUpdate, Refresh::BeforeTheUpdate][..])
}

fn action() -> impl Strategy<Value = Action> {
    let commands = select(&["up", "refresh", "refresh and up", "refresh and up and refresh", "destroy"][..]);
    prop_oneof![
        6 => (vec(edit(), 1..9), vec(setback(), 1..4)).prop_map(|(edits, setbacks)| Action::Change(edits, setbacks)),
        1 => any::<Index>().prop_map(Action::ChangeOutside),
        2 => Just(Action::EditByHand),
        1 => contested_rename(),
        1 => any::<Index>().prop_map(Action::DeleteOutside),
        2 => (commands, at_request()).prop_map(|(commands, cause)| Action::Run(commands, cause)),
        1 => (any::<Index>(), select(FAULTS), select(&["GET", "POST", "POST"][..]), 0..7u8).prop_map(|(machine, fault, method, at)| Action::RunWithNameTaken(machine, fault, method, at)),
    ]
}

pub fn sequence() -> impl Strategy<Value = (Vec<&'static str>, Vec<Action>)> {
    (prop::sample::subsequence(&TRAITS[..], 0..=TRAITS.len()), vec(action(), 1..14))
}
