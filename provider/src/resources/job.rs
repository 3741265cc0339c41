use crate::model::{Resource, resource};
use agentcloud_api::Object;

resource! {
    /// A command that runs to its end, on demand.
    Job { id_type: "job", collection: "jobs", id_output: job_id }
    inputs {
        /// Unique within the project.
        name: String => [replace, auto_name],
        /// The image version to run.
        image_version_id: String => [image_version],
        /// The program and its arguments.
        command: Vec<String>,
        /// A JSON Schema for a run's input.
        input_schema: Option<Object> => [json_schema],
        /// Seconds until a run is stopped.
        timeout_seconds: Option<i64> => [platform_default],
        /// How many runs there may be at once.
        max_parallel_runs: Option<i64> => [platform_default],
    }
    outputs {}
}

impl Resource for Job {}
