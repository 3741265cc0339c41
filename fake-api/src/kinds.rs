//! What the platform stores: each collection, its fields and the methods it allows.

pub const SELECTOR_TYPES: &[&str] =
    &["secret", "database", "image", "machine", "agent_configuration", "job", "service", "slack_connection"];

/// The platform's own image version. It belongs to no project, and everything may use it.
pub const BASE_IMAGE_VERSION: &str = "imgv_ba5eba5eba5eba5e";

#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    OneOf(&'static [&'static str]),
    /// The ID of an object in this collection.
    Reference(&'static str),
    Integer(i64, i64),
    PositiveNumber,
    TextList,
    Object,
}

#[derive(Clone, Copy)]
pub enum WhenAbsent {
    Refuse,
    Null,
    Text(&'static str),
    Integer(i64),
}

#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub shape: Shape,
    pub when_absent: WhenAbsent,
    pub mutable: bool,
    pub write_only: bool,
}

pub struct Kind {
    pub collection: &'static str,
    pub id_prefix: &'static str,
    pub fields: &'static [Field],
    /// No two objects agree on all of these.
    pub unique: &'static [&'static str],
    /// What a list takes as filters, besides the unique fields.
    pub filters: &'static [&'static str],
    /// Fields that the platform sets on a new object.
    pub initial: &'static [(&'static str, &'static str)],
    /// The methods besides listing.
    pub methods: &'static [&'static str],
}

const fn fixed(name: &'static str, shape: Shape, when_absent: WhenAbsent) -> Field {
    Field { name, shape, when_absent, mutable: false, write_only: false }
}

const fn mutable(name: &'static str, shape: Shape, when_absent: WhenAbsent) -> Field {
    Field { mutable: true, ..fixed(name, shape, when_absent) }
}

const fn write_only(name: &'static str, when_absent: WhenAbsent) -> Field {
    Field { write_only: true, ..mutable(name, Shape::Text, when_absent) }
}

const fn named(collection: &'static str, id_prefix: &'static str, fields: &'static [Field]) -> Kind {
    let methods = &["POST", "GET", "PATCH", "DELETE"];
    Kind { collection, id_prefix, fields, unique: &["name"], filters: &[], initial: &[], methods }
}

const fn read_only(collection: &'static str, id_prefix: &'static str, filters: &'static [&'static str]) -> Kind {
    Kind { unique: &[], filters, methods: &[], ..named(collection, id_prefix, &[]) }
}

use Shape::{Object, OneOf, PositiveNumber, Reference, Text, TextList};
use WhenAbsent::{Integer, Null, Refuse};

const NAME: Field = fixed("name", Text, Refuse);
const ROLE: Field = fixed("role_id", Reference("roles"), Refuse);
const VERSION: Field = mutable("image_version_id", Reference("image-versions"), Refuse);
const VERSION_OR_BASE: Field = Field { when_absent: WhenAbsent::Text(BASE_IMAGE_VERSION), ..VERSION };
const SIZE: Field = mutable("size", OneOf(&["small", "medium", "large"]), WhenAbsent::Text("small"));
const WORKING_DIR: Field = mutable("working_dir", Text, WhenAbsent::Text("/workspace"));
const COUNT: Shape = Shape::Integer(1, i32::MAX as i64);
const SECONDS: Shape = Shape::Integer(0, i32::MAX as i64);

#[rustfmt::skip]
pub static KINDS: &[Kind] = &[
    Kind {
        unique: &["key"],
        methods: &["PUT", "GET", "DELETE"],
        ..named("secrets", "", &[fixed("key", Text, Refuse), write_only("value", Refuse)])
    },
    named("roles", "role", &[NAME, mutable("description", Text, Null)]),
    Kind {
        unique: &["role_id", "permission", "scope", "resource_type", "resource_id"],
        methods: &["POST", "DELETE"],
        ..named("rules", "rule", &[
            ROLE,
            fixed("permission", Reference("permissions"), Refuse),
            fixed("scope", OneOf(&["project", "resource"]), WhenAbsent::Text("project")),
            fixed("resource_type", OneOf(SELECTOR_TYPES), Null),
            fixed("resource_id", Text, Null),
        ])
    },
    Kind {
        unique: &["subject_type", "subject_id", "role_id"],
        methods: &["POST", "DELETE"],
        ..named("role-bindings", "bind", &[
            fixed("subject_type", OneOf(&["user", "agent_configuration", "job", "service", "public"]), Refuse),
            fixed("subject_id", Text, Null),
            ROLE,
        ])
    },
    Kind {
        initial: &[("status", "ready"), ("engine", "postgres"), ("endpoint", "db.agentcloud.test:5432"), ("size_class", "shared")],
        methods: &["POST", "GET", "DELETE"],
        ..named("databases", "db", &[NAME])
    },
    named("images", "img", &[
        NAME,
        fixed("source_type", OneOf(&["dockerfile", "registry"]), Refuse),
        mutable("dockerfile_path", Text, Null),
        mutable("context_path", Text, Null),
        mutable("registry_ref", Text, Null),
    ]),
    Kind { initial: &[("status", "running")], ..named("machines", "mach", &[NAME, VERSION_OR_BASE, SIZE, WORKING_DIR]) },
    named("agent-configurations", "agc", &[
        NAME,
        fixed("provider", OneOf(&["codex", "claude"]), Refuse),
        VERSION_OR_BASE,
        SIZE,
        WORKING_DIR,
        mutable("model", Text, WhenAbsent::Text("default")),
        mutable("codex_thinking", Text, WhenAbsent::Text("medium")),
        mutable("instructions", Text, Null),
        mutable("idle_stop_seconds", SECONDS, Integer(900)),
        mutable("idle_delete_seconds", SECONDS, Integer(86_400)),
    ]),
    named("jobs", "job", &[
        NAME,
        VERSION,
        mutable("command", TextList, Refuse),
        mutable("input_schema", Object, Null),
        mutable("timeout_seconds", COUNT, Integer(3600)),
        mutable("max_parallel_runs", COUNT, Integer(1)),
    ]),
    Kind {
        initial: &[("status", "idle")],
        ..named("services", "svc", &[
            NAME,
            fixed("type", OneOf(&["web", "function"]), Refuse),
            mutable("cpu", PositiveNumber, Integer(1)),
            mutable("memory_mb", COUNT, Integer(512)),
            mutable("port", Shape::Integer(1, 65_535), Integer(8080)),
            mutable("healthcheck_path", Text, Null),
        ])
    },
    Kind {
        initial: &[("status", "connected")],
        ..named("slack-connections", "slack", &[
            NAME,
            mutable("agent_configuration_id", Reference("agent-configurations"), Null),
            write_only("bot_token", Refuse),
            write_only("signing_secret", Null),
        ])
    },
    Kind {
        fields: &[fixed("service_id", Reference("services"), Refuse), VERSION],
        initial: &[("status", "pending")],
        methods: &["GET"],
        ..read_only("service-deployments", "dep", &["service_id", "image_version_id", "status"])
    },
    read_only("image-versions", "imgv", &["image_id", "status"]),
    read_only("agents", "agent", &[]),
    read_only("agent-runs", "run", &["agent_configuration_id", "agent_id", "status"]),
    read_only("messages", "msg", &["agent_id", "run_id"]),
    read_only("job-runs", "jrun", &["job_id", "status"]),
    read_only("logs", "log", &["resource_type", "resource_id", "since"]),
    read_only("permissions", "", &[]),
];

impl Kind {
    pub fn find(collection: &str) -> Option<&'static Kind> {
        KINDS.iter().find(|kind| kind.collection == collection)
    }

    pub fn all_filters(&self) -> impl Iterator<Item = &'static str> {
        self.unique.iter().chain(self.filters).copied()
    }

    /// For names that are written in this crate.
    pub fn of(collection: &str) -> &'static Kind {
        Self::find(collection).expect("a collection of the table")
    }
}
