use agentcloud_api::{Error, Kind, Object, Result};
use agentcloud_protocol::split_urn;

use crate::model::{
    Context, Declared, Declarer, Live, ObjectKey, Operation, Problem, Properties, Resource, Written, outcome, resource,
    standard, usage,
};

resource! {
    /// A secret value under a key. The platform never gives the value back.
    Secret { id_type: "secret", collection: "secrets" }
    inputs {
        /// Unique within the project. It is also the secret's ID, so it cannot be marked secret.
        key: String => [replace, part_of_id],
        /// The value to store. A write from outside Pulumi shows as drift, if the API gives the time of the last write.
        value: Option<String> => [write_only, needed_to_create],
    }
    outputs {}
}

impl Resource for Secret {
    /// A PUT overwrites, so the API would not refuse the second of two secrets with one key.
    async fn declare(operation: &Operation, old_inputs: &Properties, inputs: &Properties) -> Result<Option<Problem>> {
        let Some(key) = ObjectKey::by_inputs(Self::spec(), inputs) else { return Ok(None) };
        let is_new = old_inputs.is_empty();
        let declarer = Declarer { urn: operation.urn.clone(), is_new };
        let Some(other) = operation.run.other_declarer(&key, declarer) else { return Ok(None) };
        let other_name = split_urn(&other.urn).1;
        if is_new || other.is_new {
            let complaint = format!("is also that of \"{other_name}\", and one secret would overwrite the other");
            return Ok(Some(Problem::new("key", complaint)));
        }
        operation.warn(format!("\"{other_name}\" and \"{}\" are the same secret; remove one of them", operation.name));
        Ok(None)
    }

    async fn create(&self, context: &Context) -> Written<Self> {
        // The existence check may miss a secret that another provider of this run has just made.
        let key = ObjectKey::by_id(&Self::spec().canonical_id(&context.project, &self.key));
        let mut note = usage::open(&key, context).await?;
        if note.content.is_held_by_another(context) {
            let problem =
                format!("another resource of this program has just made the secret {}, or holds it", self.key);
            return Err(Error::new(Kind::FailedPrecondition, problem).hint("give each a key of its own").into());
        }
        let object = standard::post(self, context).await?;
        note.content.add_keeper(context);
        let noted = note.save();
        outcome(standard::written(self, object, context).await?, noted)
    }

    async fn update(&self, context: &Context, prior: &Live<Self>, changes: Object) -> Written<Self> {
        let has_changes = !changes.is_empty();
        let live = standard::written(self, standard::patch(prior, changes, context).await?, context).await?;
        // State must get the time of this write, or a refresh would mistake it for a write from outside Pulumi.
        let lacks_our_time = |live: &Live<Self>| {
            let time = &live.observed.updated_at;
            let before = &prior.observed.updated_at;
            before.is_some() && (time.is_none() || time == before)
        };
        if !has_changes || !lacks_our_time(&live) {
            return Ok(live);
        }
        let secrets = standard::collection::<Self>(context)?;
        let later = || async {
            let found = secrets.look(&prior.id).await?.map(Live::decode).transpose()?;
            Ok(found.filter(|live| !lacks_our_time(live)))
        };
        Ok(secrets.until_seen(later).await?.unwrap_or(live))
    }
}
