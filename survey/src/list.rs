//! Finds a collection's list, and where its replies keep the items and the single object.

use serde_json::Value;

use crate::expected::Expected;
use crate::findings::{Standing, Subject};
use crate::guesses::places;
use crate::probe::{Answer, Probe};
use agentcloud_api::http::Route;
use agentcloud_api::map::Endpoint;
use agentcloud_api::{Object, Result, id_of, status_of};

/// A collection under survey.
pub struct List {
    pub expected: &'static Expected,
    pub subject: Subject,
    /// The map's, corrected by each finding so far.
    pub endpoint: Endpoint,
    pub route: Route,
    /// The parameters that it cannot be listed without.
    pub required: Object,
    /// The answer to the plainest request.
    pub first: Answer,
    /// Those of that answer, under the API's names. None if it is not a page.
    pub items: Option<Vec<Object>>,
}

pub struct Page {
    pub items: Vec<Object>,
    pub body: Value,
}

fn objects(list: &Value) -> Option<Vec<Object>> {
    list.as_array()?.iter().map(|item| item.as_object().cloned()).collect()
}

impl List {
    pub async fn open(probe: &Probe<'_>, expected: &'static Expected, parent: &str, required: Object) -> Result<Self> {
        let endpoint = probe.map.collection(expected.name)?.clone();
        let (template, first) = probe.find_route(&endpoint, parent, &required).await?;
        let subject = Subject::new(expected.name, format!("collections.{}", expected.name));
        let route = probe.route(&template, parent)?;
        let mut list = Self { expected, subject, endpoint, route, required, first, items: None };
        match list.first.status {
            200..300 => {
                list.subject.settle("the route", "route", &mut list.endpoint.route, &template);
                list.find_items();
            }
            403 => list.subject.add(Standing::Unseen, "everything, as the credential may not list it (403)"),
            404 => list.subject.add_unknown("the route answers 404", "route", &template),
            status => list.subject.add(Standing::Differs, format!("the route answers {status}")),
        }
        Ok(list)
    }

    fn find_items(&mut self) {
        let (body, assumed) = (&self.first.body, &mut self.endpoint.replies.items);
        let lists = places(body).into_iter().filter_map(|(pointer, list)| Some((pointer, objects(list)?)));
        let longest = || lists.min_by_key(|(_, items)| std::cmp::Reverse(items.len()));
        match body.pointer(assumed).and_then(objects).map(|items| (assumed.clone(), items)).or_else(longest) {
            Some((pointer, items)) => {
                self.subject.settle("the items' place", "replies.items", assumed, &pointer);
                self.items = Some(items);
            }
            None if body.is_null() => self.subject.add(Standing::Differs, "the reply is not JSON"),
            None => self.subject.add(Standing::Differs, "the reply holds no list of objects"),
        }
    }

    pub fn items(&self) -> &[Object] {
        self.items.as_deref().unwrap_or_default()
    }

    /// What tells an item from the others. Permissions have only a name.
    pub fn key_of<'i>(&self, item: &'i Object) -> Option<&'i Value> {
        ["id", "name"].iter().find_map(|field| item.get(self.endpoint.fields.get(*field)?))
    }

    /// Those of the objects that are not gone.
    pub fn ids(&self, probe: &Probe<'_>) -> Vec<String> {
        let objects = self.items().iter().map(|item| self.endpoint.object(item));
        let present = objects.filter(|object| !probe.map.statuses.phase(status_of(object)).is_absent());
        present.map(|object| id_of(&object).to_owned()).filter(|id| self.route.id(id).is_ok()).collect()
    }

    /// None if the API refuses these parameters.
    pub async fn page(&self, probe: &Probe<'_>, parameters: &[(&str, Value)]) -> Result<Option<Page>> {
        let mut query = self.required.clone();
        query.extend(parameters.iter().map(|(name, value)| (name.to_string(), value.clone())));
        let answer = probe.get(&self.endpoint, &self.route, &query).await?;
        let items = answer.body.pointer(&self.endpoint.replies.items).and_then(objects);
        Ok(items.filter(|_| answer.is_success()).map(|items| Page { items, body: answer.body }))
    }

    pub async fn check_single_object(&mut self, probe: &Probe<'_>) -> Result<()> {
        let Some(id) = self.ids(probe).into_iter().next().filter(|_| self.expected.is_read_singly) else {
            return Ok(());
        };
        let answer = probe.get(&self.endpoint, &self.route.id(&id)?, &Object::new()).await?;
        let is_it = |place: &Value| place.as_object().is_some_and(|it| id_of(&self.endpoint.object(it)) == id);
        let assumed =
            Some(self.endpoint.replies.object.clone()).filter(|it| answer.body.pointer(it).is_some_and(is_it));
        let found = assumed.or_else(|| Some(places(&answer.body).into_iter().find(|(_, place)| is_it(place))?.0));
        match (answer.status, found) {
            (200..300, Some(pointer)) => {
                self.subject.settle("one object's place", "replies.object", &mut self.endpoint.replies.object, &pointer)
            }
            (200..300, None) => self.subject.add(Standing::Differs, "the reply for one object does not hold it"),
            (403, _) => self.subject.add(Standing::Unseen, "one object, as the credential may not read it (403)"),
            (status, _) => {
                self.subject.add(Standing::Differs, format!("the route followed by an object's ID answers {status}"))
            }
        }
        Ok(())
    }
}
