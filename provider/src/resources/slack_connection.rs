use crate::model::{Resource, resource};

resource! {
    /// Connects a Slack app to the project.
    SlackConnection { id_type: "slack_connection", collection: "slack-connections", id_output: slack_connection_id => [assumed] }
    inputs {
        /// Unique within the project.
        name: String => [replace, auto_name, assumed],
        /// The configuration of the agents that answer.
        agent_configuration_id: Option<String> => [refers_to("agent_configuration"), assumed],
        /// The Slack app's bot token.
        bot_token: Option<String> => [write_only, needed_to_create, assumed],
        /// The Slack app's signing secret.
        signing_secret: Option<String> => [write_only, assumed],
    }
    outputs {
        /// The live status.
        status: String => [assumed],
    }
}

impl Resource for SlackConnection {}
