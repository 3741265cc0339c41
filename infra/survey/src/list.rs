//! Checks a collection's routes against the map, and where its replies keep the items and the single object.

use agentcloud_api::http::Route;
use agentcloud_api::map::{Endpoint, Verb, member};
use agentcloud_api::{Object, Result, id_of, status_of};
use serde_json::Value;

use crate::expected::Expected;
use crate::findings::{Standing, Subject};
use crate::guesses::places;
use crate::probe::{Answer, Probe, objects};
use crate::routes::{Found, Parents, Search, place_inside};

/// A collection under survey.
pub struct List {
    pub expected: &'static Expected,
    pub subject: Subject,
    /// The map's endpoint, corrected by each finding so far.
    pub endpoint: Endpoint,
    pub route: Route,
    /// The ID of the parent that the route leads through, or `""`.
    parent: String,
    /// The query parameters that the list requires.
    pub required: Object,
    /// The answer to the first list request, which has only the required parameters.
    pub first: Answer,
    /// The items of `first`, under the API's names. `None` if that answer is not a page.
    pub items: Option<Vec<Object>>,
    /// Whether a GET of a single object has succeeded.
    pub was_read_singly: bool,
}

pub struct Page {
    pub items: Vec<Object>,
    pub answer: Answer,
}

impl List {
    /// Finds the collection's list and reads its first page. `None` if its route needs a parent, and there is none.
    pub async fn open(
        probe: &Probe<'_>,
        expected: &'static Expected,
        parents: &Parents,
        required: Object,
    ) -> Result<Option<Self>> {
        let endpoint = probe.map.collection(expected.name)?.clone();
        let search = Search { probe, collection: expected.name, endpoint: &endpoint, parents, required: &required };
        let Some(Found { template, parent, answer: first, unreadable }) = search.run().await? else { return Ok(None) };
        let subject = Subject::new(expected.name, format!("collections.{}", expected.name));
        let route = probe.route(&template, &parent, "")?;
        let mut list =
            Self { expected, subject, endpoint, route, parent, required, first, items: None, was_read_singly: false };
        let answers = format!("the route answers {}", list.first.refusal(&list.endpoint));
        match list.first.status {
            200..300 => {
                list.settle_route(&template, unreadable);
                list.find_items();
            }
            403 => list.subject.add(Standing::Unseen, "everything, as the credential may not list it (403)"),
            _ if list.first.is_nothing_there(&list.endpoint) => {
                list.subject.add_unknown(answers, list.key_of_route(), &template);
                if let Some(parent) = list.endpoint.parent().filter(|_| parents.ids.is_empty()) {
                    let text = format!("it may be under the {}, of which none was seen", parent.collection);
                    list.subject.add(Standing::Note, text);
                }
            }
            _ => list.subject.add(Standing::Differs, answers),
        }
        Ok(Some(list))
    }

    fn key_of_route(&self) -> &'static str {
        if self.endpoint.list.route == self.endpoint.route { "route" } else { "list.route" }
    }

    fn settle_route(&mut self, template: &str, unreadable: Option<String>) {
        let mut key = self.key_of_route();
        let mut assumed = self.endpoint.list.route.clone();
        self.endpoint.list.route = template.into();
        if self.endpoint.is_inside_parent() && assumed != template {
            key = "list.route";
            match unreadable {
                Some(route) => self.subject.settle("the route of writes", "route", &mut self.endpoint.route, &route),
                None => self.subject.add(Standing::Unseen, "where it is created and deleted, which `route` has to say"),
            }
        } else if key == "route" {
            if self.endpoint.get.route == format!("{assumed}/{{id}}") {
                self.endpoint.get.route = format!("{template}/{{id}}");
            }
            self.endpoint.route = template.into();
        }
        self.subject.settle(if key == "route" { "the route" } else { "the list's route" }, key, &mut assumed, template);
    }

    fn find_items(&mut self) {
        let at = |pointer: String| Some((pointer.clone(), objects(self.first.body.pointer(&pointer)?)?));
        let inside = || at(place_inside(&self.first, self.expected.name).filter(|_| self.endpoint.is_inside_parent())?);
        match at(self.endpoint.replies.items.clone()).or_else(inside).or_else(|| self.first.longest_list()) {
            Some((pointer, items)) => {
                self.subject.settle("the items' place", "replies.items", &mut self.endpoint.replies.items, &pointer);
                self.items = Some(items);
            }
            None if self.first.body.is_null() => self.subject.add(Standing::Differs, "the reply is not JSON"),
            None => self.subject.add(Standing::Differs, "the reply holds no list of objects"),
        }
    }

    pub fn items(&self) -> &[Object] {
        self.items.as_deref().unwrap_or_default()
    }

    /// The item's unique key: its ID, or its name for permissions, which have no ID.
    pub fn key_of<'i>(&self, item: &'i Object) -> Option<&'i Value> {
        ["id", "key", "name"].iter().find_map(|field| member(item, self.endpoint.name_of(field)?))
    }

    /// The IDs of the listed objects that are not gone.
    pub fn ids(&self, probe: &Probe<'_>) -> Vec<String> {
        let objects = self.items().iter().map(|item| self.endpoint.object(item));
        let present = objects.filter(|object| !probe.map.statuses.phase(status_of(object)).is_absent());
        present.map(|object| id_of(&object).to_owned()).filter(|id| self.route.id(id).is_ok()).collect()
    }

    /// Fetches a page with these extra parameters. `None` if the API refuses them.
    pub async fn page(&self, probe: &Probe<'_>, parameters: &[(&str, Value)]) -> Result<Option<Page>> {
        let mut query = self.required.clone();
        query.extend(
            parameters.iter().filter(|(name, _)| !name.is_empty()).map(|(name, it)| (name.to_string(), it.clone())),
        );
        let answer = probe.read(&self.endpoint, Verb::List, &self.route, &query).await?;
        let items = answer.body.pointer(&self.endpoint.replies.items).and_then(objects);
        Ok(items.filter(|_| answer.is_success()).map(|items| Page { items, answer }))
    }

    /// Whether the first page, read again, has an item with this `value` in the API's `field`.
    pub async fn still_has(&self, probe: &Probe<'_>, field: &str, value: &Value) -> Result<bool> {
        let page = self.page(probe, &[]).await?;
        Ok(page.is_none_or(|page| page.items.iter().any(|item| member(item, field) == Some(value))))
    }

    async fn still_lists(&self, probe: &Probe<'_>, id: &str) -> Result<bool> {
        let page = self.page(probe, &[]).await?;
        Ok(page.is_none_or(|page| page.items.iter().any(|item| id_of(&self.endpoint.object(item)) == id)))
    }

    /// The routes at which a read has found this collection or one of its objects.
    pub fn routes_read(&self) -> impl Iterator<Item = &str> {
        let list = self.items.is_some().then_some(self.endpoint.list.route.as_str());
        list.into_iter().chain(self.was_read_singly.then_some(self.endpoint.get.route.as_str()))
    }

    /// Reads one object. `None` if the provider never reads these singly, or the route needs an unknown parent.
    pub async fn get(&self, probe: &Probe<'_>, id: &str) -> Result<Option<Answer>> {
        let object = self.items().iter().map(|item| self.endpoint.object(item)).find(|object| id_of(object) == id);
        let named = object.as_ref().map(|object| self.endpoint.parent_in(object)).filter(|parent| !parent.is_empty());
        let parent = named.unwrap_or(&self.parent);
        let template = &self.endpoint.get.route;
        let lacks_parent = parent.is_empty() && self.endpoint.parent_on(Verb::Get).is_some();
        if !self.expected.is_read_singly || template.is_empty() || lacks_parent {
            return Ok(None);
        }
        probe.read(&self.endpoint, Verb::Get, &probe.route(template, parent, id)?, &Object::new()).await.map(Some)
    }

    pub async fn check_single_object(&mut self, probe: &Probe<'_>) -> Result<()> {
        let Some(id) = self.ids(probe).into_iter().next() else { return Ok(()) };
        let Some(answer) = self.get(probe, &id).await? else { return Ok(()) };
        let is_it = |place: &Value| place.as_object().is_some_and(|it| id_of(&self.endpoint.object(it)) == id);
        let assumed =
            Some(self.endpoint.replies.object.clone()).filter(|it| answer.body.pointer(it).is_some_and(is_it));
        let found = assumed.or_else(|| Some(places(&answer.body).into_iter().find(|(_, place)| is_it(place))?.0));
        let answers = format!("the route for one object answers {}", answer.refusal(&self.endpoint));
        match (answer.status, found) {
            (200..300, Some(pointer)) => {
                self.was_read_singly = true;
                self.subject.settle("one object's place", "replies.object", &mut self.endpoint.replies.object, &pointer)
            }
            (200..300, None) => self.subject.add(Standing::Differs, "the reply for one object does not hold it"),
            (403, _) => self.subject.add(Standing::Unseen, "one object, as the credential may not read it (403)"),
            _ if answer.is_nothing_there(&self.endpoint) && !self.still_lists(probe, &id).await? => {
                self.subject.add(Standing::Unseen, "one object, as it was deleted while it was checked")
            }
            _ if answer.is_nothing_there(&self.endpoint) => {
                self.subject.add_with(
                    Standing::Differs,
                    format!("{answers}, so it has to be found by listing"),
                    "get",
                    false,
                );
                self.endpoint.get.route.clear();
            }
            _ => self.subject.add(Standing::Differs, answers),
        }
        Ok(())
    }
}
