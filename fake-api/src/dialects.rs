//! Other ways to spell the API, each as a table. `docs/reference/fake-api.md` lists them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    /// The API of schema/openapi.yaml
    #[default]
    Assumed,
    /// Names in camelCase, replies under "data", and pages by cursor
    Camel,
    /// Objects under their type's name, and pages by offset
    Offset,
    /// Objects below their parents, updates that replace, and a call that starts a build
    Nested,
}

impl Dialect {
    pub(crate) fn grammar(self) -> Option<&'static Grammar> {
        match self {
            Self::Assumed | Self::Nested => None,
            Self::Camel => Some(&CAMEL),
            Self::Offset => Some(&OFFSET),
        }
    }

    /// Whether a write of an image starts a build.
    pub(crate) fn builds_on_write(self) -> bool {
        self != Self::Nested
    }
}

/// Rows of where a word is used (a collection, `exchange`, `backend` or `ANY`), the assumed word, and the dialect's.
pub type Words = &'static [(&'static str, &'static str, &'static str)];

pub const ANY: &str = "*";

/// The keys that lead to a value in a reply.
pub type Place = &'static [&'static str];

pub enum Paging {
    Cursor { parameter: &'static str, next: Place },
    Offset { parameter: &'static str },
}

pub enum ObjectPlace {
    Under(&'static str),
    /// Under the singular of its assumed collection, such as `role_binding`.
    UnderItsType,
}

pub enum RequestIdPlace {
    Header(&'static str),
    ErrorBody(Place),
}

pub struct Grammar {
    /// What comes before a project's ID.
    pub prefix: &'static str,
    /// The routes below a project that differ: the assumed one, and the dialect's. `*` is an ID.
    pub routes: &'static [(&'static str, &'static str)],
    /// Whether the fields that are not listed are in camelCase.
    pub camel_case: bool,
    pub fields: Words,
    /// A filter that is not listed has its field's name.
    pub filters: Words,
    pub statuses: Words,
    pub busy: &'static str,
    pub object: ObjectPlace,
    pub items: Place,
    pub paging: Paging,
    pub limit: &'static str,
    pub largest_page: usize,
    pub error_code: Place,
    pub error_message: Place,
    pub request_id: RequestIdPlace,
}

static CAMEL: Grammar = Grammar {
    prefix: "/api/v2/projects/",
    routes: &[
        ("services", "apps"),
        ("services/*/deploy", "apps/*/deploy"),
        ("service-deployments", "releases"),
        ("role-bindings", "memberships"),
        ("roles/*/rules", "roles/*/grants"),
        ("infra/backend", "pulumi/backend"),
    ],
    camel_case: true,
    fields: &[
        ("services", "memory_mb", "memoryMib"),
        ("services", "service_url", "url"),
        ("service-deployments", "service_id", "appId"),
        ("backend", "url", "backendUrl"),
    ],
    filters: &[
        ("service-deployments", "service_id", "app"),
        ("logs", "since", "from"),
        ("backend", "stack", "stackName"),
    ],
    statuses: &[
        (ANY, "pending", "queued"),
        (ANY, "deploying", "rollingOut"),
        (ANY, "building", "baking"),
        (ANY, "provisioning", "starting"),
        (ANY, "failed", "errored"),
        (ANY, "deleting", "terminating"),
        (ANY, "deleted", "terminated"),
        ("service-deployments", "healthy", "live"),
        ("service-deployments", "superseded", "replaced"),
        ("image-versions", "ready", "available"),
    ],
    busy: "resourceLocked",
    object: ObjectPlace::Under("data"),
    items: &["data"],
    paging: Paging::Cursor { parameter: "after", next: &["page", "next"] },
    limit: "perPage",
    largest_page: 50,
    error_code: &["error", "error_code"],
    error_message: &["error", "message"],
    request_id: RequestIdPlace::ErrorBody(&["error", "requestId"]),
};

static OFFSET: Grammar = Grammar {
    prefix: "/v3/workspaces/",
    routes: &[
        ("roles", "iam/roles"),
        ("roles/*/rules", "iam/roles/*/statements"),
        ("machines", "vms"),
        ("image-versions", "builds"),
        ("job-runs", "executions"),
        ("services/*/deploy", "services/*/actions/deploy"),
        ("infra/backend", "state-store"),
    ],
    camel_case: false,
    fields: &[
        (ANY, "id", "uid"),
        (ANY, "created_at", "created"),
        (ANY, "status", "state"),
        ("secrets", "value", "plaintext"),
        ("roles", "description", "summary"),
        ("jobs", "command", "argv"),
        ("services", "memory_mb", "memory_mib"),
        ("service-deployments", "image_version_id", "build_id"),
        ("service-deployments", "failure_reason", "state_detail"),
        ("exchange", "access_token", "token"),
        ("exchange", "expires_in", "ttl"),
        ("backend", "url", "location"),
    ],
    filters: &[("databases", "name", "name_eq"), ("image-versions", "image_id", "image"), ("backend", "stack", "name")],
    statuses: &[
        (ANY, "pending", "WAITING"),
        (ANY, "deploying", "ROLLING_OUT"),
        (ANY, "building", "RUNNING_BUILD"),
        (ANY, "provisioning", "CREATING"),
        (ANY, "failed", "ERROR"),
        (ANY, "deleting", "REMOVING"),
        (ANY, "deleted", "REMOVED"),
        ("service-deployments", "healthy", "ACTIVE"),
        ("service-deployments", "superseded", "INACTIVE"),
        ("image-versions", "ready", "BUILT"),
    ],
    busy: "operation_in_progress",
    object: ObjectPlace::UnderItsType,
    items: &["results"],
    paging: Paging::Offset { parameter: "offset" },
    limit: "count",
    largest_page: 100,
    error_code: &["problem", "error_code"],
    error_message: &["problem", "detail"],
    request_id: RequestIdPlace::Header("x-trace-id"),
};
