//! Reads one project. The plugin's functions would not do, as they leave out why something failed.

use std::cell::RefCell;

use agentcloud_api::{
    Call, Client, Collection, Environment, Event, Object, has_fields, id_of, parse_base_url, text_of, with_field,
};
use agentcloud_protocol::Id;
use anyhow::{Result, bail};
use heck::ToLowerCamelCase;
use serde_json::Value;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::printing::console;
use crate::printing::hints::explained;

/// A type's word in IDs and filters, and its collection.
pub type Kind = (&'static str, &'static str);

pub const AGENT: Kind = ("agent_configuration", "agent-configurations");
pub const IMAGE: Kind = ("image", "images");
pub const JOB: Kind = ("job", "jobs");
pub const MACHINE: Kind = ("machine", "machines");
pub const SERVICE: Kind = ("service", "services");

pub struct Platform {
    client: Client,
    call: Call,
    events: RefCell<UnboundedReceiver<Event>>,
    pub project: String,
}

/// The fields of an object under the names that the functions give them. One that it lacks is empty, as there.
pub fn item(object: &Object, name_of_id: &str, fields: &[&str]) -> Value {
    let fields =
        fields.iter().chain(&["created_at"]).map(|field| (field.to_lower_camel_case(), text_of(object, field)));
    fields.chain([(name_of_id.to_owned(), id_of(object))]).collect()
}

impl Platform {
    pub fn new(api_url: Option<&str>, project: String, version: &str) -> Result<Self> {
        let api_url = api_url.map(|url| parse_base_url(url, "agentcloud:apiUrl")).transpose().map_err(explained)?;
        let client = Client::new(api_url, &Environment::of_process(), &format!("agentcloud-infra/{version}"))
            .map_err(explained)?;
        let (sender, events) = unbounded_channel();
        Ok(Self { client, call: Call { events: Some(sender), ..Call::default() }, events: events.into(), project })
    }

    pub async fn read<T>(
        &self,
        collection: &str,
        ask: impl AsyncFnOnce(&Collection<'_>) -> agentcloud_api::Result<T>,
    ) -> Result<T> {
        let answer =
            ask(&Collection::new(&self.client, &self.call, &self.project, collection).map_err(explained)?).await;
        while let Ok(event) = self.events.borrow_mut().try_recv() {
            if let Event::Warning(warning) = event {
                console::labelled("warning", &warning);
            }
        }
        answer.map_err(|error| explained(error.context(format!("cannot read the {collection} of {}", self.project))))
    }

    pub async fn matching(&self, collection: &str, fields: &Object) -> Result<Vec<Object>> {
        self.read(collection, async |objects| objects.matching(fields).await).await
    }

    /// The newest objects whose `field` holds the ID of this owner.
    pub async fn newest_of(
        &self,
        collection: &str,
        field: &str,
        owner: &Object,
        at_most: usize,
    ) -> Result<Vec<Object>> {
        let filter = with_field(field, id_of(owner));
        self.read(collection, async |objects| objects.list(&filter, at_most, &|it| has_fields(it, &filter)).await).await
    }

    /// The object that has this name, platform's ID or Pulumi ID, and its type.
    pub async fn look_up(&self, kinds: &[Kind], word: &str) -> Result<Option<(&'static str, Object)>> {
        let mut found = Vec::new();
        for (id_type, collection) in kinds {
            let id = Id::split(word).filter(|id| id.project == self.project && id.id_type == *id_type);
            let fits = |it: &Object| text_of(it, "name") == word || id_of(it) == id.as_ref().map_or(word, |id| id.bare);
            let objects = self.matching(collection, &Object::new()).await?;
            found.extend(objects.into_iter().filter(fits).map(|object| (*id_type, object)));
        }
        if found.len() > 1 {
            let ids: Vec<String> = found.iter().map(|(kind, object)| format!("{} ({kind})", id_of(object))).collect();
            bail!("several objects go by {word}\nhint: give one of these IDs: {}", ids.join(", "));
        }
        Ok(found.pop())
    }

    pub async fn find(&self, kinds: &[Kind], word: &str) -> Result<(&'static str, Object)> {
        const MOST_NAMES: usize = 20;
        if let Some(found) = self.look_up(kinds, word).await? {
            return Ok(found);
        }
        let mut names = Vec::new();
        for (_, collection) in kinds {
            let objects = self.matching(collection, &Object::new()).await?;
            names.extend(objects.iter().map(|object| text_of(object, "name").to_owned()));
        }
        // A name that the provider made up starts with the name in the program.
        names.sort_by_key(|name| !name.starts_with(word));
        names.truncate(MOST_NAMES);
        let hint = if names.is_empty() { String::new() } else { format!("\nhint: it has {}", names.join(", ")) };
        let kinds: Vec<String> = kinds.iter().map(|(id_type, _)| id_type.replace('_', " ")).collect();
        bail!("{} has no {} with the name or ID {word}{hint}", self.project, kinds.join(" or "))
    }
}
