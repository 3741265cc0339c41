//! Looks for a collection's list: at the map's route, at likely ones, under the parents, and inside them.

use std::collections::BTreeSet;

use agentcloud_api::map::{Endpoint, Verb};
use agentcloud_api::{Object, Result};

use crate::guesses::{names_of_collection, places};
use crate::probe::{Answer, Probe};

const PROJECT: &str = "{projectId}";
/// The first parents may have no children, so a few are tried.
const MOST_PARENTS: usize = 5;

/// The parent objects that a collection's objects refer to.
#[derive(Default)]
pub struct Parents {
    pub ids: Vec<String>,
    /// The route of one of them, with its placeholder.
    pub route: String,
}

pub struct Found {
    pub template: String,
    /// The ID of the parent that the route leads through, or `""`.
    pub parent: String,
    pub answer: Answer,
    /// A route under the parent that exists, but cannot be read. It is likely where objects are created.
    pub unreadable: Option<String>,
}

/// The route as it is, and then below each other prefix that the map uses.
pub fn under_each_prefix(probe: &Probe<'_>, route: &str) -> Vec<String> {
    let Some((own, rest)) = route.split_once(PROJECT) else { return vec![route.to_owned()] };
    let prefixes = probe.map.collections.values().filter_map(|other| Some(other.route.split_once(PROJECT)?.0));
    let others: BTreeSet<_> = prefixes.filter(|prefix| *prefix != own && !prefix.contains('{')).collect();
    [own].into_iter().chain(others).map(|prefix| [prefix, PROJECT, rest].concat()).collect()
}

/// The JSON pointer to this collection's list, if it is embedded in a parent's reply.
pub fn place_inside(answer: &Answer, collection: &str) -> Option<String> {
    let names = names_of_collection(collection);
    let is_named = |pointer: &str| names.iter().any(|name| pointer.ends_with(&format!("/{name}")));
    let mut lists = places(&answer.body).into_iter().filter(|(_, value)| value.is_array());
    lists.find(|(pointer, _)| is_named(pointer)).map(|(pointer, _)| pointer)
}

pub struct Search<'a> {
    pub probe: &'a Probe<'a>,
    pub collection: &'a str,
    pub endpoint: &'a Endpoint,
    pub parents: &'a Parents,
    /// The query parameters that the list requires.
    pub required: &'a Object,
}

impl Search<'_> {
    /// Finds the list, or else gives the answer at the map's route. `None` if that needs a parent, and there is none.
    pub async fn run(&self) -> Result<Option<Found>> {
        let assumed = self.endpoint.route_for(Verb::List);
        let Some(at_assumed) = self.ask(assumed).await? else { return Ok(None) };
        if !at_assumed.answer.is_nothing_there(self.endpoint) {
            return Ok(Some(at_assumed));
        }
        let mut unreadable = (at_assumed.answer.status == 405).then(|| assumed.to_owned());
        for template in self.guesses(assumed) {
            let Some(found) = self.ask(&template).await? else { continue };
            let may_lack_parameters = !self.required.is_empty() && matches!(found.answer.status, 400 | 422);
            if found.answer.has_a_list() || (may_lack_parameters && !found.answer.is_nothing_there(self.endpoint)) {
                return Ok(Some(found));
            }
            unreadable = unreadable.or((found.answer.status == 405).then_some(template));
        }
        let inside = if self.parents.ids.is_empty() { None } else { self.ask(&self.parents.route).await? };
        let inside = inside.filter(|it| it.answer.is_success() && place_inside(&it.answer, self.collection).is_some());
        Ok(Some(inside.map_or(at_assumed, |inside| Found { unreadable, ..inside })))
    }

    fn guesses(&self, assumed: &str) -> Vec<String> {
        let names = names_of_collection(self.collection);
        let mut guesses = under_each_prefix(self.probe, assumed);
        let folders: Vec<String> = guesses.iter().filter_map(|route| Some(route.rsplit_once('/')?.0.into())).collect();
        let of_parent = Some(self.parents.route.clone()).filter(|_| !self.parents.ids.is_empty());
        for folder in of_parent.iter().chain(&folders) {
            // Outside a parent's route, "runs" is ambiguous: it could be agents' runs or jobs'.
            let is_specific = |name: &&String| Some(folder) == of_parent.as_ref() || *name != "runs";
            guesses.extend(names.iter().filter(is_specific).map(|name| format!("{folder}/{name}")));
        }
        let mut seen = BTreeSet::from([assumed.to_owned()]);
        guesses.retain(|guess| seen.insert(guess.clone()));
        guesses
    }

    /// Requests the list at this route. If the route needs a parent, it tries a few, and prefers one that has children.
    async fn ask(&self, template: &str) -> Result<Option<Found>> {
        let is_below = self.endpoint.parent().is_some_and(|parent| template.contains(parent.placeholder));
        let parents = if is_below { &self.parents.ids[..] } else { &[String::new()] };
        let mut best: Option<(usize, Found)> = None;
        for parent in parents.iter().take(MOST_PARENTS) {
            let route = self.probe.route(template, parent, "")?;
            let answer = self.probe.read(self.endpoint, Verb::List, &route, self.required).await?;
            let is_success = answer.is_success();
            let rows = answer.longest_list().map_or(0, |(_, rows)| rows.len());
            if best.as_ref().is_none_or(|(most, _)| rows > *most) {
                best =
                    Some((rows, Found { template: template.into(), parent: parent.clone(), answer, unreadable: None }));
            }
            if !is_success || rows > 1 {
                break;
            }
        }
        Ok(best.map(|(_, found)| found))
    }
}
