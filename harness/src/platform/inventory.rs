//! Looks at a real API's objects, and deletes those that a scenario made.

use agentcloud_api::{Call, Client, Collection, Environment, Object, id_of, parse_base_url, with_field};
use agentcloud_fake_api::Exchange;
use anyhow::{Result, ensure};
use serde_json::json;

use crate::Json;
use crate::catalog::TYPES;
use crate::outcome::created_id;

/// An object that a request made.
pub struct Made {
    collection: String,
    /// Only a rule has one.
    role: Option<String>,
    /// Its ID or, if the reply had none, the fields that identify it.
    identity: Object,
}

impl Made {
    pub fn by(exchange: &Exchange) -> Option<Self> {
        exchange.status.filter(|status| (200..300).contains(status))?;
        let decoded = |part| percent_encoding::percent_decode_str(part).decode_utf8_lossy();
        let parts: Vec<_> = exchange.path.strip_prefix("/v1/projects/")?.split('/').skip(1).map(decoded).collect();
        let (collection, role, id) = match (exchange.method.as_str(), &parts[..]) {
            ("PUT", [collection, key]) => (collection, None, Some(&**key)),
            ("POST", [collection]) => (collection, None, created_id(exchange)),
            ("POST", [_, role, rules]) if rules == "rules" => (rules, Some(role.to_string()), created_id(exchange)),
            _ => return None,
        };
        let body = exchange.body.as_ref()?;
        let identity = match (id, body.get("name")) {
            (Some(id), _) => json!({"id": id}),
            (None, Some(name)) => json!({"name": name}),
            (None, None) => body.clone(),
        };
        Some(Self { collection: collection.to_string(), role, identity: identity.as_object()?.clone() })
    }
}

/// It asks the API directly, so the recorder's log has only the provider's requests.
pub struct Inventory {
    client: Client,
    call: Call,
    project: String,
}

impl Inventory {
    pub fn new(url: &str, project: &str) -> Result<Self> {
        let url = parse_base_url(url, "AC_CONFORMANCE_API_URL")?;
        let client = Client::new(Some(url), &Environment::of_process(), "agentcloud-conformance")?;
        Ok(Self { client, call: Call::default(), project: project.into() })
    }

    fn collection(&self, name: &str, role: Option<&str>) -> Result<Collection<'_>> {
        let collection = Collection::new(&self.client, &self.call, &self.project, name)?;
        Ok(collection.about(&with_field("role_id", role.unwrap_or_default())))
    }

    /// In the form of `/_fake/objects`. What has a status that means "gone" is left out.
    pub async fn objects(&self) -> Result<Json> {
        let mut collections = json!({});
        for kind in TYPES.iter() {
            collections[kind.collection] =
                self.collection(kind.collection, None)?.matching(&Object::new()).await?.into();
        }
        Ok(json!({&self.project: collections}))
    }

    /// Deletes these and nothing else, and waits until each is gone. Images go last, as others use them.
    pub async fn delete(&self, mut made: Vec<Made>) -> Result<()> {
        made.reverse();
        made.sort_by_key(|made| made.collection == "images");
        let mut left = Vec::new();
        for made in made {
            if let Err(error) = self.delete_one(&made).await {
                left.push(format!("{} {} ({error})", made.collection, json!(made.identity)));
            }
        }
        ensure!(left.is_empty(), "delete these by hand: {}", left.join(", "));
        Ok(())
    }

    async fn delete_one(&self, made: &Made) -> Result<()> {
        let collection = self.collection(&made.collection, made.role.as_deref())?;
        let found = match id_of(&made.identity) {
            "" => {
                let look = || async { Ok(collection.matching(&made.identity).await?.into_iter().next()) };
                collection.until_seen(look).await?
            }
            _ => Some(made.identity.clone()),
        };
        match found {
            Some(object) => Ok(collection.delete(id_of(&object)).await?),
            None => Ok(()),
        }
    }
}
