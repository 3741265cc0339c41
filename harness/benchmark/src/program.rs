//! The resources that the measured stacks hold.

use serde_json::{Value, json};

use crate::api::BASE_IMAGE;

/// So many of the mixed resources share a role.
const TEAM: usize = 20;
pub const RULES_OF_A_ROLE: [&str; 4] = ["job.read", "job.write", "service.read", "service.write"];

pub struct Resource {
    pub name: String,
    pub kind: &'static str,
    pub collection: &'static str,
    /// All but the role.
    pub inputs: Value,
    /// The name of the role that a rule or a binding belongs to.
    pub role: Option<String>,
}

pub fn databases(count: usize) -> Vec<Resource> {
    let database = |name: String| {
        let inputs = json!({"name": name});
        Resource { name, kind: "Database", collection: "databases", inputs, role: None }
    };
    (0..count).map(|n| database(format!("r{n}"))).collect()
}

pub fn secrets(count: usize) -> Vec<Resource> {
    let secret = |name: String| {
        let value: String = std::iter::repeat_with(fastrand::alphanumeric).take(40).collect();
        Resource {
            inputs: json!({"key": name, "value": value}),
            name,
            kind: "Secret",
            collection: "secrets",
            role: None,
        }
    };
    (0..count).map(|n| secret(format!("r{n}"))).collect()
}

/// A service that runs this version of an image.
pub fn shipment(version: usize) -> Vec<Resource> {
    let image = json!({"sourceType": "registry", "registryRef": format!("registry.test/app:{version}")});
    let release = json!({"serviceId": "${web.id}", "imageVersionId": "${app.latestVersionId}"});
    let resource =
        |name: &str, kind, collection, inputs| Resource { name: name.into(), kind, collection, inputs, role: None };
    vec![
        resource("app", "Image", "images", image),
        resource("web", "Service", "services", json!({"type": "web"})),
        resource("release", "ServiceDeploymentResource", "service-deployments", release),
    ]
}

/// Every type but images and deployments, whose time is the platform's work and not requests.
pub fn mixed(count: usize) -> Vec<Resource> {
    let resource = |n: usize| {
        let name = format!("r{n}");
        let place = n % TEAM;
        let (kind, collection, inputs) = match place {
            0 => ("ProjectRole", "roles", json!({"name": name})),
            1..=4 => ("ProjectRoleRule", "rules", json!({"permission": RULES_OF_A_ROLE[place - 1]})),
            5 | 6 => ("ProjectRoleBinding", "role-bindings", json!({"subjectType": "user", "subjectId": name})),
            7 | 8 => ("Secret", "secrets", json!({"key": name, "value": format!("the value of {name}")})),
            9 | 10 => ("Database", "databases", json!({"name": name})),
            11 | 12 => ("Machine", "machines", json!({"name": name, "size": "large"})),
            13 | 14 => ("AgentConfiguration", "agent-configurations", json!({"name": name, "provider": "codex"})),
            15 | 16 => ("Job", "jobs", json!({"name": name, "imageVersionId": BASE_IMAGE, "command": ["report"]})),
            17 | 18 => ("Service", "services", json!({"name": name, "type": "web", "port": 3000})),
            _ => ("SlackConnection", "slack-connections", json!({"name": name, "botToken": format!("xoxb-{name}")})),
        };
        let role = matches!(collection, "rules" | "role-bindings").then(|| format!("r{}", n - place));
        Resource { name, kind, collection, inputs, role }
    };
    (0..count).map(resource).collect()
}
