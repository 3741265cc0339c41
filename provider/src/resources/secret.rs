use agentcloud_api::{Error, Kind, Object};

use crate::model::usage::Key;
use crate::model::{Context, Declared, Live, Resource, Written, outcome, resource, standard};

resource! {
    /// A secret value under a key. The platform never gives the value back.
    Secret { id_type: "secret", collection: "secrets" }
    inputs {
        /// Unique within the project. It is also the secret's ID, so it cannot be marked secret.
        key: String => [replace, part_of_id],
        /// The value to store. A write from outside Pulumi shows as drift, if the API gives the time of the last write.
        value: Option<String> => [write_only, needed_to_create],
    }
    outputs {
        /// When the value was last written, by Pulumi or by anyone else.
        updated_at: Option<String> => [write_time],
    }
}

impl Resource for Secret {
    async fn create(&self, context: &Context) -> Written<Self> {
        // A PUT overwrites, and the existence check may miss a secret that another provider of this run has just made.
        let key = Key::by_id(Self::spec(), &context.project, &self.key).at(context.session.client()?.url.as_str());
        let mut note = key.note(context).await?;
        if note.content.made {
            let problem = format!("another resource of this program has just made the secret {}", self.key);
            return Err(Error::new(Kind::FailedPrecondition, problem).hint("give each a key of its own").into());
        }
        let live = standard::written(self, standard::post(self, context).await?, context).await?;
        note.content.made = true;
        outcome(live, note.save())
    }

    async fn update(&self, context: &Context, prior: &Live<Self>, changes: Object) -> Written<Self> {
        let has_changes = !changes.is_empty();
        let live = standard::written(self, standard::patch(prior, changes, context).await?, context).await?;
        // State must get the time of this write, or a refresh would mistake it for a write from outside Pulumi.
        let lacks_our_time = |live: &Live<Self>| {
            let (time, before) = (&live.outputs.updated_at, &prior.outputs.updated_at);
            before.is_some() && (time.is_none() || time == before)
        };
        if !has_changes || !lacks_our_time(&live) {
            return Ok(live);
        }
        let secrets = context.collection::<Self>()?;
        let later = || async {
            let found = secrets.look(&prior.id).await?.map(Live::decode).transpose()?;
            Ok(found.filter(|live| !lacks_our_time(live)))
        };
        Ok(secrets.until_seen(later).await?.unwrap_or(live))
    }
}
