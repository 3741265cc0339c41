use crate::model::{Resource, resource};

resource! {
    /// A web or function service. It runs nothing until a `ServiceDeploymentResource` deploys an image version to it.
    Service { id_type: "service", collection: "services", id_output: service_id }
    inputs {
        /// Unique within the project.
        name: String => [replace, auto_name],
        /// Such as `web` or `function`.
        r#type: String => [replace, any_case],
        /// Processor share, in the platform's own unit.
        cpu: Option<f64> => [platform_default],
        /// Memory in megabytes.
        memory_mb: Option<i64> => [platform_default],
        /// The port that the image listens on.
        port: Option<i64> => [platform_default],
        /// The path that answers when the service is healthy.
        healthcheck_path: Option<String> => [path],
    }
    outputs {
        /// The live status.
        status: String,
        /// Where the service is reached. It is empty until the platform gives one, which a refresh then shows.
        service_url: String,
    }
}

impl Resource for Service {}
