//! Reads one project directly from the API, since the provider's functions omit failure reasons.

use std::cell::RefCell;
use std::collections::HashMap;

use agentcloud_api::{
    Call, Client, Collection, Environment, Event, Object, has_fields, id_of, parse_base_url, text_of,
};
use agentcloud_protocol::Id;
use anyhow::{Result, bail};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::printing::console;
use crate::printing::hints::explained;
use crate::reading::kinds::Kind;

pub struct Platform {
    client: Client,
    call: Call,
    events: RefCell<UnboundedReceiver<Event>>,
    pub project: String,
}

/// A secret's key serves as its name.
pub fn name_of(object: &Object) -> &str {
    text_of(object, if object.contains_key("name") { "name" } else { "key" })
}

impl Platform {
    pub fn new(api_url: Option<&str>, project: String, version: &str) -> Result<Self> {
        let api_url = api_url.map(|url| parse_base_url(url, "agentcloud:apiUrl")).transpose().map_err(explained)?;
        let client = Client::new(api_url, &Environment::of_process(), &format!("agentcloud-infra/{version}"))
            .map_err(explained)?;
        let (sender, events) = unbounded_channel();
        Ok(Self { client, call: Call { events: Some(sender), ..Call::default() }, events: events.into(), project })
    }

    /// Prints the client's pending warnings, and prefixes an error with `about`.
    fn conclude<T>(&self, answer: agentcloud_api::Result<T>, about: &str) -> Result<T> {
        while let Ok(event) = self.events.borrow_mut().try_recv() {
            if let Event::Warning(warning) = event {
                console::labelled("warning", &warning);
            }
        }
        answer.map_err(|error| explained(error.context(about.to_owned())))
    }

    pub async fn backend_url(&self, stack: &str) -> Result<String> {
        let answer = self.client.backend_url(&self.call, &self.project, stack).await;
        match self.conclude(answer, &format!("cannot ask for the backend of {stack} in {}", self.project))? {
            Some(url) => Ok(url),
            None => bail!("the platform names no backend for the stack {stack} in {}", self.project),
        }
    }

    pub async fn read<T>(
        &self,
        collection: &str,
        ask: impl AsyncFnOnce(&Collection<'_>) -> agentcloud_api::Result<T>,
    ) -> Result<T> {
        let answer =
            ask(&Collection::new(&self.client, &self.call, &self.project, collection).map_err(explained)?).await;
        self.conclude(answer, &format!("cannot read the {collection} of {}", self.project))
    }

    pub async fn matching(&self, collection: &str, fields: &Object) -> Result<Vec<Object>> {
        self.read(collection, async |objects| objects.matching(fields).await).await
    }

    pub async fn all(&self, collection: &str) -> Result<Vec<Object>> {
        self.matching(collection, &Object::new()).await
    }

    /// The newest objects that have these fields, newest first.
    pub async fn newest(&self, collection: &str, fields: &Object, at_most: usize) -> Result<Vec<Object>> {
        self.read(collection, async |objects| objects.list(fields, at_most, &|it| has_fields(it, fields)).await).await
    }

    /// The names of all objects of a type, by ID.
    pub async fn names(&self, kind: Kind) -> Result<HashMap<String, String>> {
        let objects = self.all(kind.collection).await?;
        Ok(objects.iter().map(|object| (id_of(object).to_owned(), name_of(object).to_owned())).collect())
    }

    pub fn canonical_id(&self, id_type: &str, bare: &str) -> String {
        Id { project: &self.project, id_type, bare }.to_string()
    }

    /// The object that has this name, platform's ID or Pulumi ID, and its type.
    pub async fn look_up(&self, kinds: &[Kind], word: &str) -> Result<Option<(Kind, Object)>> {
        let mut found = Vec::new();
        for kind in kinds {
            let id = Id::split(word).filter(|id| id.project == self.project && id.id_type == kind.id_type);
            let fits = |it: &Object| name_of(it) == word || id_of(it) == id.as_ref().map_or(word, |id| id.bare);
            found.extend(self.all(kind.collection).await?.into_iter().filter(fits).map(|object| (*kind, object)));
        }
        if found.len() > 1 {
            let choice = |(kind, object): &(Kind, Object)| match id_of(object) {
                id if id == word => format!("{} ({})", self.canonical_id(kind.id_type, id), kind.noun),
                id => format!("{id} ({})", kind.noun),
            };
            let choices: Vec<String> = found.iter().map(choice).collect();
            bail!("several objects are named {word}\nhint: give one of these IDs: {}", choices.join(", "));
        }
        Ok(found.pop())
    }

    pub async fn find(&self, kinds: &[Kind], word: &str) -> Result<(Kind, Object)> {
        const MOST_NAMES: usize = 20;
        if let Some(found) = self.look_up(kinds, word).await? {
            return Ok(found);
        }
        let mut names = Vec::new();
        for kind in kinds {
            names.extend(self.all(kind.collection).await?.iter().map(|object| name_of(object).to_owned()));
        }
        // A name that the provider made up starts with the name in the program.
        names.sort_by_key(|name| !name.starts_with(word));
        names.truncate(MOST_NAMES);
        let hint = if names.is_empty() { String::new() } else { format!("\nhint: it has {}", names.join(", ")) };
        let nouns: Vec<&str> = kinds.iter().map(|kind| kind.noun).collect();
        bail!("{} has no {} with the name or ID {word}{hint}", self.project, console::listed(&nouns, "or"))
    }
}
