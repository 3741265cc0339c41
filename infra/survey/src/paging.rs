//! Discovers how each list is paged, by asking for one item and then for the page after it.

use agentcloud_api::Result;
use agentcloud_api::map::{Paging, PagingStyle, Verb};
use serde_json::{Value, json};

use crate::findings::{Standing, Subject};
use crate::guesses::{parameters, place_of};
use crate::list::{List, Page};
use crate::probe::Probe;

const SMALLER_PAGES: [usize; 4] = [50, 25, 20, 10];

/// How a list was seen to be paged.
pub enum Seen {
    /// It has too few objects to show a next page.
    Nothing,
    Paged(Paging),
    /// No limit is honoured, and nothing leads to a next page.
    Whole,
    /// It has a next page that cannot be reached.
    Stuck,
}

pub async fn observe(list: &mut List, probe: &Probe<'_>) -> Result<Seen> {
    let mut paging = list.endpoint.paging.clone();
    if list.items.is_none() || list.endpoint.is_inside_parent() {
        return Ok(if list.items.is_some() { Seen::Whole } else { Seen::Nothing });
    }
    // A single item may be only a first page, if the reply has a cursor or a link.
    if list.items().len() < 2 && cursor_of(list, &list.first.body).is_none() && list.first.next_link().is_none() {
        return Ok(Seen::Nothing);
    }
    let mut limited = None;
    for name in parameters("limit", &paging.limit) {
        if let Some(page) = list.page(probe, &[(&name, 1.into())]).await?.filter(|page| page.items.len() == 1) {
            limited = Some(page);
            paging.limit = name;
            break;
        }
    }
    let is_limited = limited.is_some();
    let first = match limited {
        Some(first) => first,
        None => {
            paging.limit.clear();
            let Some(first) = list.page(probe, &[]).await? else { return Ok(Seen::Nothing) };
            first
        }
    };
    let Some(mut paging) = discover_paging(list, probe, &first, paging).await? else {
        return Ok(match is_limited {
            // Some APIs give a cursor with their last item too.
            _ if list.items().len() < 2 => Seen::Nothing,
            true => Seen::Stuck,
            false => Seen::Whole,
        });
    };
    for size in [paging.page_size].into_iter().chain(SMALLER_PAGES) {
        if size <= paging.page_size && list.page(probe, &[(&paging.limit, size.into())]).await?.is_some() {
            paging.page_size = size;
            break;
        }
    }
    Ok(Seen::Paged(paging))
}

/// `assumed`, changed to page in this `way`. The settings that would take precedence over it are cleared.
fn paged_by(way: PagingStyle, name: &str, assumed: &Paging) -> Paging {
    let none = String::new;
    let assumed = assumed.clone();
    match way {
        PagingStyle::Link => Paging { link: true, ..assumed },
        PagingStyle::Number => Paging { link: false, page: name.into(), ..assumed },
        PagingStyle::Offset => Paging { link: false, page: none(), offset: name.into(), ..assumed },
        PagingStyle::Cursor | PagingStyle::Whole => {
            Paging { link: false, page: none(), offset: none(), cursor: name.into(), ..assumed }
        }
    }
}

/// Finds the paging that reaches a second page. It tries the map's way first, and next those that cannot skip a row.
async fn discover_paging(list: &mut List, probe: &Probe<'_>, first: &Page, paging: Paging) -> Result<Option<Paging>> {
    let cursor = cursor_of(list, &first.answer.body);
    for way in [paging.style(), PagingStyle::Cursor, PagingStyle::Link, PagingStyle::Offset, PagingStyle::Number] {
        let each = |ours, assumed, values: &[Value]| -> Vec<(String, Value)> {
            let with_values = |name: String| values.iter().map(move |value| (name.clone(), value.clone()));
            parameters(ours, assumed).into_iter().flat_map(with_values).collect()
        };
        let starts = match (way, &cursor) {
            (PagingStyle::Link, _) if first.answer.next_link().is_some() => {
                return Ok(Some(paged_by(way, "", &paging)));
            }
            (PagingStyle::Cursor, Some((_, cursor))) => each("cursor", &paging.cursor, std::slice::from_ref(cursor)),
            (PagingStyle::Offset, _) => each("offset", &paging.offset, &[first.items.len().into()]),
            // The first page may have the number 0 or 1.
            (PagingStyle::Number, _) => each("page", &paging.page, &[2.into(), 1.into()]),
            _ => vec![],
        };
        for (name, value) in starts {
            if leads_on(list, probe, &paging, first, (&name, value)).await? {
                if let (PagingStyle::Cursor, Some((pointer, _))) = (way, &cursor) {
                    let assumed = &mut list.endpoint.replies.next_cursor;
                    list.subject.settle("the cursor's place", "replies.next_cursor", assumed, pointer);
                }
                return Ok(Some(paged_by(way, &name, &paging)));
            }
        }
    }
    Ok(None)
}

/// The next-page cursor in a reply, with its JSON pointer.
fn cursor_of(list: &List, reply: &Value) -> Option<(String, Value)> {
    let is_cursor = |value: &Value| value.as_str().is_some_and(|text| !text.is_empty()) || value.as_u64() > Some(0);
    let pointer = place_of(reply, "next_cursor", &list.endpoint.replies.next_cursor, is_cursor)?;
    let cursor = reply.pointer(&pointer)?.clone();
    Some((pointer, cursor))
}

async fn leads_on(list: &List, probe: &Probe<'_>, paging: &Paging, first: &Page, start: (&str, Value)) -> Result<bool> {
    let next = list.page(probe, &[(&paging.limit, 1.into()), start]).await?;
    let Some((next, first)) = next.as_ref().and_then(|next| next.items.first()).zip(first.items.first()) else {
        return Ok(false);
    };
    Ok(list.key_of(next).map_or(next != first, |key| Some(key) != list.key_of(first)))
}

/// Reports the most common paging style as the default, and each list that differs from it.
pub async fn conclude(lists: &mut [List], seen: Vec<Seen>, probe: &Probe<'_>) -> Result<Subject> {
    let own_entries = |list: &List| &probe.map.given["collections"][list.expected.name]["paging"];
    let votes: Vec<(&List, &Paging)> = (lists.iter().zip(&seen))
        .filter_map(|(list, seen)| if let Seen::Paged(paging) = seen { Some((list, paging)) } else { None })
        .filter(|(list, _)| own_entries(list).is_null())
        .collect();
    let support = |paging: &&Paging| {
        let agreeing = || votes.iter().filter(|(_, vote)| vote == paging);
        // Lists under a parent are the likelier ones to differ from the rest.
        let on_top = agreeing().filter(|(list, _)| list.endpoint.parent_on(Verb::List).is_none());
        (**paging == probe.map.paging, on_top.count(), agreeing().count())
    };
    let mut subject = Subject::new("paging", "paging");
    let general = votes.iter().map(|(_, paging)| *paging).max_by_key(support).cloned();
    match &general {
        Some(general) => report(&mut subject, "", &probe.map.paging, general),
        None => subject.add(Standing::Unseen, "all of it, as no list that it applies to has two pages"),
    }
    let general = general.unwrap_or_else(|| probe.map.paging.clone());
    for (list, seen) in lists.iter_mut().zip(seen).filter(|(list, _)| list.items.is_some()) {
        let inherited = inherited(&general, &list.endpoint.paging, own_entries(list));
        check(list, seen, &inherited, probe).await?;
    }
    Ok(subject)
}

/// A collection's effective paging: its `own` value for each entry that the user has `given`, else the `general` one.
fn inherited(general: &Paging, own: &Paging, given: &Value) -> Paging {
    let from = |key: &str| if given[key].is_null() { general } else { own };
    Paging {
        link: from("link").link,
        page: from("page").page.clone(),
        offset: from("offset").offset.clone(),
        cursor: from("cursor").cursor.clone(),
        limit: from("limit").limit.clone(),
        page_size: from("page_size").page_size,
    }
}

async fn check(list: &mut List, seen: Seen, assumed: &Paging, probe: &Probe<'_>) -> Result<()> {
    let way = assumed.style();
    let sends_limit = way != PagingStyle::Whole && !list.endpoint.is_inside_parent();
    let is_refused = sends_limit && list.page(probe, &[(&assumed.limit, 1.into())]).await?.is_none();
    match seen {
        Seen::Paged(found) => {
            let Paging { limit, page_size, .. } = found.clone();
            let found = Paging { limit, page_size, ..paged_by(found.style(), found.parameter(), assumed) };
            report(&mut list.subject, "paging.", assumed, &found);
        }
        Seen::Stuck => list.subject.add(Standing::Differs, "its next page cannot be reached"),
        // With paging by number or offset, a request for the second page would get the whole list again.
        Seen::Whole
            if is_refused
                || matches!(way, PagingStyle::Number | PagingStyle::Offset)
                || list.endpoint.is_inside_parent() =>
        {
            report(&mut list.subject, "paging.", assumed, &paged_by(PagingStyle::Whole, "", assumed));
        }
        Seen::Whole if way == PagingStyle::Whole => list.subject.add(Standing::Fits, "paging"),
        Seen::Whole => list.subject.add(Standing::Note, "the limit is ignored, so its next page was not seen"),
        Seen::Nothing if is_refused => {
            let text = format!("the limit {:?} is refused; a list of two objects would show its name", assumed.limit);
            list.subject.add(Standing::Differs, text);
        }
        Seen::Nothing if way != PagingStyle::Whole && list.endpoint.parent_on(Verb::List).is_some() => {
            list.subject.add(Standing::Unseen, "its paging, as no parent that was tried has two objects")
        }
        Seen::Nothing => {}
    }
    Ok(())
}

/// Reports each paging entry that differs. `prefix` is the path from the subject's table to those entries.
fn report(subject: &mut Subject, prefix: &str, assumed: &Paging, found: &Paging) {
    let entries = |Paging { link, page, offset, cursor, limit, page_size }: &Paging| json!({"link": link, "page": page, "offset": offset, "cursor": cursor, "limit": limit, "page_size": page_size});
    let way = match found.style() {
        PagingStyle::Link => "it is paged by the Link header",
        PagingStyle::Number => "it is paged by number",
        PagingStyle::Offset => "it is paged by offset",
        PagingStyle::Cursor => "it is paged by a cursor",
        PagingStyle::Whole => "it comes whole",
    };
    if assumed == found {
        subject.add(Standing::Fits, "paging");
    }
    let assumed = entries(assumed);
    let found = entries(found);
    for (key, value) in found.as_object().into_iter().flatten().filter(|(key, value)| assumed[key] != **value) {
        let text = match key.as_str() {
            "limit" => format!("the limit: {value}, not {}", assumed[key]),
            "page_size" => format!("a page of {} is refused", assumed[key]),
            _ => way.to_owned(),
        };
        subject.add_with(Standing::Differs, text, &format!("{prefix}{key}"), value.clone());
    }
}
