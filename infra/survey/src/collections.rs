//! Runs every check on every collection.

use std::collections::BTreeSet;

use agentcloud_api::map::Verb;
use agentcloud_api::{Error, Hint, Kind, Object, Result};
use futures::{StreamExt, TryStreamExt, stream};
use heck::ToLowerCamelCase;

use crate::expected::{COLLECTIONS, Expected};
use crate::fields::Ids;
use crate::findings::{Standing, Subject};
use crate::list::List;
use crate::probe::Probe;
use crate::routes::Parents;
use crate::{actions, errors, fields, filters, paging, statuses, wrappers};

const LISTS_AT_ONCE: usize = 6;
/// Logs can be listed only with the ID of another object.
const LOGS: &str = "logs";
/// The provider lists agents only when another collection's route leads through them.
const AGENTS: &str = "agents";

/// Also returns the routes that a read has reached.
pub async fn check(probe: &Probe<'_>) -> Result<(Vec<Subject>, BTreeSet<String>)> {
    let (mut lists, unseen) = open_all(probe).await?;
    ensure_it_is_an_api(&lists)?;
    let checking = stream::iter(&mut lists).map(async |list| {
        list.check_single_object(probe).await?;
        statuses::check(list, &probe.map.statuses);
        filters::check(list, probe).await?;
        paging::observe(list, probe).await
    });
    let seen = checking.buffered(LISTS_AT_ONCE).try_collect().await?;
    let paging = paging::conclude(&mut lists, seen, probe).await?;
    wrappers::suggest(&mut lists, probe);

    let mut errors = errors::check(&lists, probe).await?;
    if lists.iter().all(|list| list.first.status == 404) {
        errors.add(Standing::Note, "every route answers 404, as it also would for a wrong project or URL");
    }
    let mut words = Subject::new("statuses", "statuses");
    words.add(Standing::Unseen, "the words for working, failed and gone, unless an object has one just now");
    let writes = [actions::deploy(probe, &lists), actions::build(probe, &lists)];
    let is_under_agents = |list: &List| list.endpoint.parent_on(Verb::List).is_some_and(|it| it.collection == AGENTS);
    if !lists.iter().any(is_under_agents) && unseen.iter().all(|(_, needs)| *needs != AGENTS) {
        lists.retain(|list| list.expected.name != AGENTS);
    }
    let unseen = unseen.into_iter().map(|(name, needs)| {
        let mut subject = Subject::new(name, "");
        subject.add(Standing::Unseen, format!("everything, as none of the {needs} was seen"));
        subject
    });
    let routes_read = lists.iter().flat_map(List::routes_read).map(str::to_owned).collect();
    let lists = lists.into_iter().map(|list| list.subject);
    Ok(([paging, errors, words].into_iter().chain(lists).chain(unseen).chain(writes).collect(), routes_read))
}

/// Lists every collection. Also returns those that were skipped, each with the collection in which it needs a parent
/// object.
async fn open_all(probe: &Probe<'_>) -> Result<(Vec<List>, Vec<(&'static str, &'static str)>)> {
    let mut lists = Vec::<List>::new();
    let mut unseen = Vec::new();
    let mut ids = Ids::new();
    // Each collection comes after those that it refers to, so their routes and IDs are known by then.
    for expected in COLLECTIONS.iter() {
        let (opened, needs) = match probe.map.collection(expected.name)?.parent() {
            _ if expected.name == LOGS => (open_logs(probe, &ids).await?, "services, jobs and machines"),
            Some(parent) => {
                let found = lists.iter().find(|list| list.expected.name == parent.collection);
                let parents = found.map_or_else(Parents::default, |list| Parents {
                    ids: list.ids(probe),
                    route: format!("{}/{}", list.endpoint.route, parent.placeholder),
                });
                (List::open(probe, expected, &parents, Object::new()).await?, parent.collection)
            }
            None => (List::open(probe, expected, &Parents::default(), Object::new()).await?, ""),
        };
        let Some(mut list) = opened else {
            unseen.push((expected.name, needs));
            continue;
        };
        fields::check(&mut list, &ids);
        ids.insert(expected.name, list.ids(probe));
        lists.push(list);
    }
    Ok((lists, unseen))
}

/// Fails early on a login page, an outage, or a credential that may read nothing: no suggested entry would fix those.
fn ensure_it_is_an_api(lists: &[List]) -> Result<()> {
    if lists.iter().any(|list| list.first.status == 404 || list.first.is_success() && !list.first.body.is_null()) {
        return Ok(());
    }
    let List { first, endpoint, .. } = &lists[0];
    let (kind, hint) = match first.status {
        403 => (Kind::PermissionDenied, "check that the credential's roles allow reading the project".into()),
        500.. => (Kind::Unavailable, "try again later".into()),
        400.. if first.body.is_object() => (
            Kind::Unexpected,
            "if every request needs a header, such as a version, name it in the map's [headers]".into(),
        ),
        _ => (Kind::Unexpected, Hint::Intercepted),
    };
    let refusal = first.refusal(endpoint);
    let what = if first.body.is_null() { ", and not in JSON" } else { "" };
    Err(Error::new(kind, format!("no collection can be listed: the server answers {refusal}{what}")).hint(hint))
}

async fn open_logs(probe: &Probe<'_>, ids: &Ids) -> Result<Option<List>> {
    let owners = [("service", "services"), ("job", "jobs"), ("machine", "machines")];
    let Some((kind, id)) = owners.iter().find_map(|(kind, collection)| Some((*kind, ids.get(collection)?.first()?)))
    else {
        return Ok(None);
    };
    let required = [("resource_type", kind), ("resource_id", id)];
    let endpoint = probe.map.collection(LOGS)?;
    let open = async |query| List::open(probe, Expected::of(LOGS), &Parents::default(), query).await;
    let as_assumed =
        endpoint.query(&required.iter().map(|(ours, value)| (ours.to_string(), (*value).into())).collect());
    let logs = open(as_assumed).await?;
    if !logs.as_ref().is_some_and(|logs| matches!(logs.first.status, 400 | 422)) {
        return Ok(logs);
    }
    let in_camel_case = required.iter().map(|(ours, value)| (ours.to_lower_camel_case(), (*value).into())).collect();
    let Some(mut other) = open(in_camel_case).await?.filter(|other| other.items.is_some()) else { return Ok(logs) };
    for (ours, _) in required {
        let what = format!("the filter {ours}");
        let mut assumed = endpoint.filters[ours].clone();
        other.subject.settle(&what, &format!("filters.{ours}"), &mut assumed, &ours.to_lower_camel_case());
    }
    Ok(Some(other))
}
