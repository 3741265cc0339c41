use crate::model::{Resource, resource};

resource! {
    /// A long-lived development machine. Creating or updating it waits until it has settled: 20 minutes,
    /// unless `customTimeouts` says otherwise.
    Machine { id_type: "machine", collection: "machines", id_output: machine_id } => [provisioned]
    inputs {
        /// Unique within the project.
        name: String => [replace, auto_name],
        /// The image version to boot.
        image_version_id: Option<String> => [platform_default, image_version],
        /// Such as `small`.
        size: Option<String> => [platform_default, any_case],
        /// The folder that commands start in.
        working_dir: Option<String> => [platform_default, path],
    }
    outputs {
        /// The live status.
        status: String,
    }
}

impl Resource for Machine {}
