use crate::model::{Live, Resource, resource};

resource! {
    /// A long-lived development machine.
    Machine { id_type: "machine", collection: "machines", id_output: machine_id }
    inputs {
        /// Unique within the project.
        name: String => [replace, auto_name],
        /// The image version to boot.
        image_version_id: Option<String> => [platform_default, image_version],
        /// Such as `small`.
        size: Option<String> => [platform_default],
        /// The folder that commands start in.
        working_dir: Option<String> => [platform_default],
    }
    outputs {
        /// The live status.
        status: String,
    }
}

impl Resource for Machine {
    fn is_absent(live: &Live<Self>) -> bool {
        live.outputs.status == "deleted"
    }
}
