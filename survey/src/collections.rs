//! Takes every collection through every check.

use futures::{StreamExt, TryStreamExt, stream};
use heck::ToLowerCamelCase;

use crate::expected::{COLLECTIONS, Expected};
use crate::fields::Ids;
use crate::findings::{Finding, Standing, Subject};
use crate::list::List;
use crate::probe::Probe;
use crate::{actions, errors, fields, filters, paging, statuses};
use agentcloud_api::{Error, Hint, Kind, Object, Result};

const LISTS_AT_ONCE: usize = 6;
/// These two can be listed only with the ID of another object.
const RULES: &str = "rules";
const LOGS: &str = "logs";
const MOST_ROLES: usize = 5;

pub async fn check(probe: &Probe<'_>) -> Result<Vec<Subject>> {
    let on_their_own = COLLECTIONS.iter().filter(|expected| ![RULES, LOGS, "agents"].contains(&expected.name));
    let opening = stream::iter(on_their_own).map(|expected| List::open(probe, expected, "", Object::new()));
    let mut lists: Vec<List> = opening.buffered(LISTS_AT_ONCE).try_collect().await?;
    ensure_it_is_an_api(&lists)?;
    let mut ids = Ids::new();
    for list in &mut lists {
        fields::check(list, &ids);
        ids.insert(list.expected.name, list.ids(probe));
    }
    let mut unseen = Vec::new();
    for (name, needs, list) in [
        (RULES, "role", open_rules(probe, &ids).await?),
        (LOGS, "service, job or machine", open_logs(probe, &ids).await?),
    ] {
        match list {
            Some(mut list) => {
                fields::check(&mut list, &ids);
                lists.push(list);
            }
            None => {
                let findings =
                    vec![Finding::new(Standing::Unseen, format!("everything, as no {needs} was seen"), None)];
                unseen.push(Subject { findings, ..Subject::new(name, "") });
            }
        }
    }

    let mut general = Subject::new("paging", "paging");
    let paging = match lists.iter().filter(|list| list.items.is_some()).max_by_key(|list| list.items().len()) {
        Some(longest) => paging::find_parameters(longest, probe, &mut general).await?,
        None => probe.map.paging.clone(),
    };
    let checking = stream::iter(&mut lists).map(async |list| {
        list.check_single_object(probe).await?;
        paging::check(list, probe, &paging).await?;
        statuses::check(list, &probe.map.statuses);
        filters::check(list, probe).await
    });
    checking.buffer_unordered(LISTS_AT_ONCE).try_collect::<()>().await?;

    let mut errors = errors::check(&lists, probe).await?;
    if lists.iter().all(|list| list.first.status == 404) {
        errors.add(Standing::Note, "every route answers 404, as it also would for a wrong project or URL");
    }
    let mut words = Subject::new("statuses", "statuses");
    words.add(Standing::Unseen, "the words for working, failed and gone, unless an object has one just now");
    let services = lists.iter().find(|list| list.expected.name == "services" && list.items.is_some());
    let deploy = actions::deploy(probe, services.map(|list| list.endpoint.route.as_str()));
    Ok([general, errors, words]
        .into_iter()
        .chain(lists.into_iter().map(|list| list.subject))
        .chain(unseen)
        .chain([deploy])
        .collect())
}

/// No entry would help against a login page, an outage, or a credential that may read nothing.
fn ensure_it_is_an_api(lists: &[List]) -> Result<()> {
    if lists.iter().any(|list| list.first.status == 404 || list.first.is_success() && !list.first.body.is_null()) {
        return Ok(());
    }
    let status = lists[0].first.status;
    let (kind, hint) = match status {
        403 => (Kind::PermissionDenied, "check that the credential's roles allow reading the project".into()),
        500.. => (Kind::Unavailable, "try again later".into()),
        _ => (Kind::Unexpected, Hint::Intercepted),
    };
    let what = if lists[0].first.body.is_null() { ", and not in JSON" } else { "" };
    Err(Error::new(kind, format!("no collection can be listed: the server answers {status}{what}")).hint(hint))
}

/// The first role may have no rule, so a few are tried.
async fn open_rules(probe: &Probe<'_>, ids: &Ids) -> Result<Option<List>> {
    let mut rules: Option<List> = None;
    for role in ids["roles"].iter().take(MOST_ROLES) {
        if rules.as_ref().is_none_or(|rules| rules.items.as_ref().is_some_and(Vec::is_empty)) {
            rules = Some(List::open(probe, Expected::of(RULES), role, Object::new()).await?);
        }
    }
    Ok(rules)
}

async fn open_logs(probe: &Probe<'_>, ids: &Ids) -> Result<Option<List>> {
    let owners = [("service", "services"), ("job", "jobs"), ("machine", "machines")];
    let Some((kind, id)) = owners.iter().find_map(|(kind, collection)| Some((*kind, ids[collection].first()?))) else {
        return Ok(None);
    };
    let (required, endpoint) = ([("resource_type", kind), ("resource_id", id)], probe.map.collection(LOGS)?);
    let as_assumed =
        endpoint.query(&required.iter().map(|(ours, value)| (ours.to_string(), (*value).into())).collect());
    let logs = List::open(probe, Expected::of(LOGS), "", as_assumed).await?;
    if !matches!(logs.first.status, 400 | 422) {
        return Ok(Some(logs));
    }
    let in_camel_case = required.iter().map(|(ours, value)| (ours.to_lower_camel_case(), (*value).into())).collect();
    let mut other = List::open(probe, Expected::of(LOGS), "", in_camel_case).await?;
    for (ours, _) in required {
        let (what, mut assumed) = (format!("the filter {ours}"), endpoint.filters[ours].clone());
        other.subject.settle(&what, &format!("filters.{ours}"), &mut assumed, &ours.to_lower_camel_case());
    }
    Ok(Some(if other.items.is_some() { other } else { logs }))
}
