//! Compares an API with the API map using only reads, and suggests the map entries that would fix each difference.
//!
//! A finding holds names, types and status words, and never a value.

mod actions;
mod collections;
mod errors;
mod exchange;
mod expected;
mod fields;
mod filters;
mod findings;
mod guesses;
mod list;
mod paging;
mod probe;
mod routes;
mod statuses;
mod suggestion;
mod wrappers;
mod writes;

use std::collections::BTreeSet;
use std::time::Duration;

use serde::Serialize;

pub use crate::findings::{Entry, Finding, Standing, Subject};
use crate::probe::Probe;
use crate::suggestion::Suggestion;
pub use crate::writes::UncheckedWrite;
use agentcloud_api::http::{Auth, Transport};
use agentcloud_api::map::ApiMap;
use agentcloud_api::{Call, Environment, Error, Kind, Result, parse_base_url};

const BOOTSTRAP: &str = "AC_BOOTSTRAP_TOKEN";
/// Shorter than the provider's, as someone is waiting at a terminal.
const REQUEST_TIMEOUT_SECONDS: f64 = 10.0;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Survey {
    pub differences: usize,
    pub subjects: Vec<Subject>,
    /// The writes whose route, as the suggested map has it, no read has reached.
    pub unchecked_writes: Vec<UncheckedWrite>,
    /// A suggested map in TOML: the overrides now in force, plus the entries that would likely fix the differences.
    pub map: String,
}

impl Survey {
    /// Runs the survey. `stack` is the stack whose backend is requested.
    pub async fn take(
        call: &Call,
        environment: &Environment,
        user_agent: &str,
        project: &str,
        stack: &str,
    ) -> Result<Self> {
        let map = &ApiMap::from_environment(environment)?;
        let no_url = || Error::invalid("the API's URL is not set").hint("set AC_API_URL");
        let base = parse_base_url(environment.get("AC_API_URL").ok_or_else(no_url)?, "AC_API_URL")?;
        let timeout = environment.positive_number("AC_REQUEST_TIMEOUT_SECONDS", REQUEST_TIMEOUT_SECONDS)?;
        let transport =
            &Transport::new(base, environment, user_agent, map.header_map()?, Duration::from_secs_f64(timeout))?;
        let auth = Auth::from_environment(environment)?;
        if transport.is_exposed() {
            call.warn(format!("{} is plain HTTP, so the credential travels unencrypted", transport.origin()));
        }
        let probe_as = |identity, origin| Probe { call, map, project, transport, identity, origin };

        let mut exchange = Subject::new("the token exchange", "actions.exchange");
        let identity =
            auth.identity(|bootstrap| exchange::check(probe_as(bootstrap, &auth.origin), &mut exchange)).await;
        let other = Auth::from_environment(&environment.without(BOOTSTRAP)).ok().filter(|_| auth.origin == BOOTSTRAP);
        let probe = match (identity, &other) {
            (Ok(identity), _) => probe_as(identity, &auth.origin),
            (Err(error), Some(other)) => {
                if !exchange.differs() {
                    exchange.add(Standing::Differs, error.message);
                }
                exchange.add(Standing::Note, format!("the rest was checked with {}", other.origin));
                // The other credential is not a bootstrap token, so this is never called.
                let no_exchange = |_| async { Err(Error::new(Kind::Unexpected, "there is nothing to exchange")) };
                probe_as(other.identity(no_exchange).await?, &other.origin)
            }
            (Err(_), None) if exchange.differs() => {
                exchange.add(Standing::Unseen, "every other route, as no other credential is set, such as AC_TOKEN");
                return Ok(Self::conclude(vec![exchange], &BTreeSet::new(), call, map));
            }
            (Err(error), None) => return Err(error),
        };
        if exchange.findings.is_empty() {
            exchange.add(Standing::Unseen, format!("all of it, as {BOOTSTRAP} is not set"));
        }
        let (mut subjects, routes_read) = collections::check(&probe).await?;
        subjects.extend([actions::backend(&probe, stack).await?, exchange]);
        Ok(Self::conclude(subjects, &routes_read, call, map))
    }

    fn conclude(mut subjects: Vec<Subject>, routes_read: &BTreeSet<String>, call: &Call, map: &ApiMap) -> Self {
        for finding in subjects.iter_mut().flat_map(|subject| &mut subject.findings) {
            finding.make_safe(&call.secrets);
        }
        let mut suggestion = Suggestion::starting_from(&map.given);
        let shared = Subject { findings: suggestion.generalise(&mut subjects), ..Subject::new("most collections", "") };
        subjects.insert(0, shared);
        subjects.retain(|subject| !subject.findings.is_empty());
        let mut differences = 0;
        for finding in subjects.iter_mut().flat_map(|subject| &mut subject.findings) {
            suggestion.mend(finding);
            differences += usize::from(finding.standing == Standing::Differs);
        }
        let text = suggestion.text();
        let suggested = ApiMap::with_overrides(&text);
        let unchecked_writes = writes::unchecked(suggested.as_ref().unwrap_or(map), routes_read);
        Self { differences, subjects, unchecked_writes, map: text }
    }
}
