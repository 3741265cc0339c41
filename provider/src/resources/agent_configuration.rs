use crate::model::{Resource, resource};

resource! {
    /// The lasting settings that agents start from. Running agents are not managed by Pulumi.
    AgentConfiguration { id_type: "agent_configuration", collection: "agent-configurations", id_output: agent_configuration_id }
    inputs {
        /// Unique within the project.
        name: String => [replace, auto_name],
        /// Whose agent runs, such as `codex` or `claude`.
        provider: String => [replace, any_case],
        /// The image version that agents run in.
        image_version_id: Option<String> => [platform_default, image_version],
        /// The size of an agent's machine, such as `small`.
        size: Option<String> => [platform_default, any_case],
        /// The folder that agents start in.
        working_dir: Option<String> => [platform_default, path],
        /// The model to use.
        model: Option<String> => [platform_default],
        /// How much a Codex agent thinks, such as `medium`.
        codex_thinking: Option<String> => [platform_default, any_case],
        /// Standing instructions for every agent.
        instructions: Option<String>,
        /// Seconds until an idle agent is stopped.
        idle_stop_seconds: Option<i64> => [platform_default, assumed],
        /// Seconds until an idle agent is deleted.
        idle_delete_seconds: Option<i64> => [platform_default, assumed],
    }
    outputs {}
}

impl Resource for AgentConfiguration {}
