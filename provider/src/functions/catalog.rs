//! The eight functions and the items that they return.

use super::{Function, Item};
use crate::model::{Field, SELECTOR_TYPES, fields};

fn item(name: &'static str, description: &'static str, mut fields: Vec<Field>) -> Item {
    fields.extend(fields! {
        /// When it was made, in RFC 3339.
        created_at: String,
    });
    Item { name, description, fields }
}

fn limited(
    name: &'static str,
    description: &'static str,
    collection: &'static str,
    item: Item,
    mut arguments: Vec<Field>,
) -> Function {
    arguments.extend(fields! {
        /// The most items to return: 100 unless given, and at most 10,000.
        limit: Option<i64>,
    });
    Function { name, description, arguments, item, collection }
}

#[rustfmt::skip]
pub fn all() -> Vec<Function> {
    let permission = Item { name: "Permission", description: "Something that a rule can grant.", fields: fields! {
        /// What a rule's `permission` takes.
        name: String => [identity],
        /// What it allows.
        description: String,
        /// The type of resource that it is about.
        resource_type: String,
    }};
    let agent_run = item("AgentRun", "One run of an agent.", fields! {
        /// The run's ID.
        run_id: String => [own_id],
        /// The configuration that the agent started from.
        agent_configuration_id: String,
        /// The agent that ran.
        agent_id: String,
        /// The run's status.
        status: String,
    });
    let message = item("Message", "A message to or from an agent.", fields! {
        /// The message's ID.
        message_id: String => [own_id],
        /// The agent that it belongs to.
        agent_id: String,
        /// The run that it belongs to.
        run_id: String,
        /// Who wrote it, such as `user` or `assistant`.
        role: String,
        /// The text.
        content: String,
    });
    let job_run = item("JobRun", "One run of a job.", fields! {
        /// The run's ID.
        run_id: String => [own_id],
        /// The job that ran.
        job_id: String,
        /// The run's status.
        status: String,
    });
    let deployment = item("ServiceDeployment", "One deployment of a service.", fields! {
        /// The deployment's ID.
        deployment_id: String => [own_id],
        /// The service that it deployed to.
        service_id: String,
        /// The image version that it deployed.
        image_version_id: String,
        /// Such as `healthy`, `failed` or `superseded`.
        status: String,
    });
    let image_version = item("ImageVersion", "One build of an image.", fields! {
        /// The version's ID.
        image_version_id: String => [own_id],
        /// The image that it is a version of.
        image_id: String,
        /// Such as `building`, `ready` or `failed`.
        status: String,
    });
    let log_line = item("LogLine", "One line of a resource's log.", fields! {
        /// The line's ID, where the platform gives lines one.
        log_id: String => [own_id, unreliable_in_replies],
        /// The type of the resource that wrote it.
        resource_type: String,
        /// The resource that wrote it.
        resource_id: String,
        /// When it was written, in RFC 3339.
        timestamp: String,
        /// The text.
        message: String,
    });

    vec![
        Function {
            name: "permissionCatalog",
            description: "Lists every permission that a rule can grant.",
            collection: "permissions",
            arguments: vec![],
            item: permission,
        },
        limited("agentRuns", "Lists agent runs, newest first.", "agent-runs", agent_run, fields! {
            /// Only runs from this configuration.
            agent_configuration_id: Option<String> => [refers_to("agent_configuration")],
            /// Only runs of this agent.
            agent_id: Option<String>,
            /// Only runs with this status.
            status: Option<String>,
        }),
        limited("messages", "Lists agents' messages, newest first.", "messages", message, fields! {
            /// Only messages of this agent.
            agent_id: Option<String>,
            /// Only messages of this run.
            run_id: Option<String>,
        }),
        limited("jobRuns", "Lists job runs, newest first.", "job-runs", job_run, fields! {
            /// Only runs of this job.
            job_id: Option<String> => [refers_to("job")],
            /// Only runs with this status.
            status: Option<String>,
        }),
        limited("serviceDeployments", "Lists a service's deployments, newest first.", "service-deployments", deployment, fields! {
            /// The service.
            service_id: String => [refers_to("service")],
        }),
        limited("imageVersions", "Lists the versions of all images, newest first.", "image-versions", image_version.clone(), vec![]),
        limited("imageVersionsByImage", "Lists one image's versions, newest first.", "image-versions", image_version, fields! {
            /// The image.
            image_id: String => [refers_to("image")],
            /// Only versions with this status, such as `ready`.
            status: Option<String>,
        }),
        limited("logs", "Lists a resource's log lines, newest first.", "logs", log_line, fields! {
            /// The resource's type, such as `service` or `job`.
            resource_type: String,
            /// The resource.
            resource_id: String => [typed_by("resourceType", SELECTOR_TYPES)],
            /// Only lines from this time on, in RFC 3339.
            since: Option<String>,
        }),
    ]
}
