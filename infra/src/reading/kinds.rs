//! The types of object that have a name on the platform.

/// One such type, with its name in each context.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind {
    /// In canonical IDs, and as a `subjectType` or a `resourceType`.
    pub id_type: &'static str,
    /// In the API map.
    pub collection: &'static str,
    /// In messages.
    pub noun: &'static str,
}

const fn kind(id_type: &'static str, collection: &'static str, noun: &'static str) -> Kind {
    Kind { id_type, collection, noun }
}

pub const AGENT: Kind = kind("agent_configuration", "agent-configurations", "agent");
pub const DATABASE: Kind = kind("database", "databases", "database");
pub const IMAGE: Kind = kind("image", "images", "image");
pub const JOB: Kind = kind("job", "jobs", "job");
pub const MACHINE: Kind = kind("machine", "machines", "machine");
pub const ROLE: Kind = kind("project_role", "roles", "role");
pub const SECRET: Kind = kind("secret", "secrets", "secret");
pub const SERVICE: Kind = kind("service", "services", "service");
pub const SLACK_CONNECTION: Kind = kind("slack_connection", "slack-connections", "Slack connection");

/// The types that a rule can apply to.
pub const RULE_TARGETS: &[Kind] = &[SECRET, DATABASE, IMAGE, MACHINE, AGENT, JOB, SERVICE, SLACK_CONNECTION];
/// What a binding can give a role to, apart from users and the public.
pub const SUBJECTS: &[Kind] = &[SERVICE, JOB, AGENT];

impl Kind {
    pub fn among(kinds: &[Self], id_type: &str) -> Option<Self> {
        kinds.iter().copied().find(|kind| kind.id_type == id_type)
    }
}
