//! Asks for one item, and then for the page after it.

use serde_json::Value;

use crate::findings::{Standing, Subject};
use crate::guesses::{parameters, place_of};
use crate::list::{List, Page};
use crate::probe::Probe;
use agentcloud_api::Result;
use agentcloud_api::map::Paging;

const SMALLER_PAGES: [usize; 4] = [50, 25, 20, 10];

/// The map has one set of parameters for all lists, so they are sought on one. It should have two items or more.
pub async fn find_parameters(list: &List, probe: &Probe<'_>, subject: &mut Subject) -> Result<Paging> {
    let mut paging = probe.map.paging.clone();
    if list.items().len() < 2 {
        match list.page(probe, &[(&paging.limit, 1.into())]).await? {
            Some(_) => subject.add(Standing::Unseen, "all of it, as no list has two objects"),
            None => subject.add(Standing::Differs, format!("the limit: {:?} is refused", paging.limit)),
        }
        return Ok(paging);
    }
    let mut limited = None;
    for name in parameters("limit", &paging.limit) {
        if let Some(page) = list.page(probe, &[(&name, 1.into())]).await?.filter(|page| page.items.len() == 1) {
            subject.settle("the limit", "limit", &mut paging.limit, &name);
            limited = Some(page);
            break;
        }
    }
    let smaller = SMALLER_PAGES.into_iter().filter(|size| *size < paging.page_size);
    let mut largest = None;
    for size in [paging.page_size].into_iter().chain(smaller) {
        if list.page(probe, &[(&paging.limit, size.into())]).await?.is_some() {
            largest = Some(size);
            break;
        }
    }
    match largest {
        Some(size) if size == paging.page_size => subject.add(Standing::Fits, "the page size"),
        Some(size) => {
            subject.add_with(Standing::Differs, format!("a page of {} is refused", paging.page_size), "page_size", size)
        }
        None => subject.add(Standing::Differs, format!("the limit: {:?} is refused", paging.limit)),
    }
    match limited {
        Some(first) => find_next_page(list, probe, &first, &mut paging, subject).await?,
        None => subject.add(Standing::Unseen, "the next page, as no limit is honoured"),
    }
    Ok(paging)
}

async fn find_next_page(
    list: &List,
    probe: &Probe<'_>,
    first: &Page,
    paging: &mut Paging,
    subject: &mut Subject,
) -> Result<()> {
    if !paging.offset.is_empty() && leads_on(list, probe, paging, first, (&paging.offset, 1.into())).await? {
        subject.add(Standing::Fits, "the offset");
        return Ok(());
    }
    if let Some((_, cursor)) = cursor_of(list, first) {
        for name in parameters("cursor", &paging.cursor) {
            if leads_on(list, probe, paging, first, (&name, cursor.clone())).await? {
                if !paging.offset.is_empty() {
                    subject.settle("the offset", "offset", &mut paging.offset, "");
                }
                subject.settle("the cursor", "cursor", &mut paging.cursor, &name);
                return Ok(());
            }
        }
    }
    for name in parameters("offset", "") {
        if leads_on(list, probe, paging, first, (&name, 1.into())).await? {
            subject.add_with(Standing::Differs, "lists are paged by offset", "offset", name.as_str());
            paging.offset = name;
            return Ok(());
        }
    }
    subject.add(Standing::Differs, "neither a cursor nor an offset leads to the next page");
    Ok(())
}

/// With its place.
fn cursor_of(list: &List, page: &Page) -> Option<(String, Value)> {
    let is_cursor = |value: &Value| value.as_str().is_some_and(|text| !text.is_empty());
    let pointer = place_of(&page.body, "next_cursor", &list.endpoint.replies.next_cursor, is_cursor)?;
    let cursor = page.body.pointer(&pointer)?.clone();
    Some((pointer, cursor))
}

async fn leads_on(list: &List, probe: &Probe<'_>, paging: &Paging, first: &Page, start: (&str, Value)) -> Result<bool> {
    let next = list.page(probe, &[(&paging.limit, 1.into()), start]).await?;
    let Some((next, first)) = next.as_ref().and_then(|next| next.items.first()).zip(first.items.first()) else {
        return Ok(false);
    };
    Ok(list.key_of(next).map_or(next != first, |key| Some(key) != list.key_of(first)))
}

/// Whether this list, too, is paged with these parameters.
pub async fn check(list: &mut List, probe: &Probe<'_>, paging: &Paging) -> Result<()> {
    if list.items.is_none() {
        return Ok(());
    }
    let (standing, text) = match list.page(probe, &[(&paging.limit, 1.into())]).await? {
        None => (Standing::Differs, "the limit is refused"),
        Some(first) if first.items.len() > 1 => (Standing::Note, "the limit is ignored, so its next page was not seen"),
        // The plainest request may have had a page of one.
        Some(first) if list.items().len() < 2 && cursor_of(list, &first).is_none() => return Ok(()),
        Some(first) => {
            let mut start = Some((paging.offset.as_str(), Value::from(1))).filter(|(name, _)| !name.is_empty());
            if let (None, Some((pointer, cursor))) = (&start, cursor_of(list, &first)) {
                let assumed = &mut list.endpoint.replies.next_cursor;
                list.subject.settle("the cursor's place", "replies.next_cursor", assumed, &pointer);
                start = Some((&paging.cursor, cursor));
            }
            match start {
                Some(start) if leads_on(list, probe, paging, &first, start.clone()).await? => {
                    (Standing::Fits, "paging")
                }
                // Some APIs give a cursor with their last item too.
                _ if list.items().len() < 2 => return Ok(()),
                _ => (Standing::Differs, "its next page cannot be reached"),
            }
        }
    };
    list.subject.add(standing, text);
    Ok(())
}
