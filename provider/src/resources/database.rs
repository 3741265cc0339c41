use crate::model::{Resource, resource};

resource! {
    /// A managed database. Replacing or deleting it loses its data, so set the `protect` option.
    /// Creating it waits until it is ready: 20 minutes, unless `customTimeouts` says otherwise.
    Database { id_type: "database", collection: "databases", id_output: database_id }
        => [provisioned, warn_on_replace("replacing this database deletes it, and all of its data will be lost")]
    inputs {
        /// Unique within the project.
        name: String => [replace, auto_name],
    }
    outputs {
        /// The live status.
        status: String,
    }
}

impl Resource for Database {}
