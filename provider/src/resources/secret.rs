use crate::model::{Context, Live, Resource, Written, resource, standard};
use agentcloud_api::Object;

resource! {
    /// A secret value under a key. The platform never gives the value back.
    Secret { id_type: "secret", collection: "secrets" }
    inputs {
        /// Unique within the project. It is also the secret's ID, so it cannot be marked secret.
        key: String => [replace, part_of_id],
        /// The value to store.
        value: Option<String> => [write_only, needed_to_create],
    }
    outputs {}
}

impl Resource for Secret {
    async fn create(&self, context: &Context) -> Written<Self> {
        let mut body = standard::body(self);
        body.remove("key");
        let creation =
            context.collection::<Self>()?.create(Some(&self.key), body, &standard::identity(self), &|_| true).await?;
        standard::written(self, standard::only_if_new::<Self>(creation, context)?)
    }

    async fn update(&self, context: &Context, prior: &Live<Self>, changes: Object) -> Written<Self> {
        Ok(Live::decode(context.collection::<Self>()?.put(&prior.id, changes).await?)?)
    }
}
