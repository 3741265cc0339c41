use agentcloud_api::{Error, Kind, Object};

use crate::model::usage::Key;
use crate::model::{Context, Declared, Live, Resource, Written, outcome, resource, standard};

resource! {
    /// A secret value under a key. The platform never gives the value back.
    Secret { id_type: "secret", collection: "secrets" }
    inputs {
        /// Unique within the project. It is also the secret's ID, so it cannot be marked secret.
        key: String => [replace, part_of_id],
        /// The value to store.
        value: Option<String> => [write_only, needed_to_create],
    }
    outputs {
        /// When the value was last written, by Pulumi or by anyone else.
        updated_at: Option<String> => [write_time],
    }
}

impl Resource for Secret {
    async fn create(&self, context: &Context) -> Written<Self> {
        // A put overwrites, and the look before it may not show what another provider of this run has just made.
        let key = Key::by_id(Self::spec(), &context.project, &self.key).at(context.session.client()?.url.as_str());
        let mut note = key.note(context).await?;
        if note.content.made {
            let problem = format!("another resource of this program has just made the secret {}", self.key);
            return Err(Error::new(Kind::FailedPrecondition, problem).hint("give each a key of its own").into());
        }
        let mut body = standard::body(self);
        body.remove("key");
        let creation =
            context.collection::<Self>()?.create(Some(&self.key), body, &standard::identity(self), &|_| true).await?;
        let live = standard::written(self, standard::only_if_new::<Self>(creation, context)?)?;
        note.content.made = true;
        outcome(live, note.save())
    }

    async fn update(&self, context: &Context, prior: &Live<Self>, changes: Object) -> Written<Self> {
        if changes.is_empty() {
            return standard::written(self, standard::patch(prior, changes, context).await?);
        }
        let secrets = context.collection::<Self>()?;
        let live = standard::written(self, secrets.put(&prior.id, changes).await?)?;
        // After a reply with no body, a read that lags gives the old time, and ours would later pass for a stranger's.
        let has_old_time = |live: &Live<Self>| {
            live.outputs.updated_at.is_some() && live.outputs.updated_at == prior.outputs.updated_at
        };
        if !has_old_time(&live) {
            return Ok(live);
        }
        let later = || async {
            Ok(secrets.peek(&prior.id).await?.map(Live::decode).transpose()?.filter(|live| !has_old_time(live)))
        };
        Ok(secrets.look_for_new(later).await?.unwrap_or(live))
    }
}
