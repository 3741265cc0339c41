//! Creates and deletes of each type on the realistic profile, at one size and at ten times that size.
//!
//! There, lists ignore their filters and deletes are only accepted, so a careless provider reads a whole list for each.

use std::ops::Range;

use agentcloud_fake_api::Totals;
use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use serde_json::{Value, json};

use crate::api::{Api, BASE_IMAGE};
use crate::plugin::{Created, Plugin, so_many_at_once};
use crate::setup::Setup;
use crate::table::{headline, row};

const SIZE: usize = 200;
/// The project holds a page of other objects, so that pages are as full at the smaller size as at the larger.
const OTHERS: usize = 100;
const CALLS_AT_ONCE: usize = 32;
const MOST_GROWTH: f64 = 12.0;
const DEPLOYMENT: &str = "ServiceDeploymentResource";

/// Each with its collection.
const TYPES: [(&str, &str); 12] = [
    ("Secret", "secrets"),
    ("ProjectRole", "roles"),
    ("ProjectRoleRule", "rules"),
    ("ProjectRoleBinding", "role-bindings"),
    ("Database", "databases"),
    ("Image", "images"),
    ("Machine", "machines"),
    ("AgentConfiguration", "agent-configurations"),
    ("Job", "jobs"),
    ("Service", "services"),
    (DEPLOYMENT, "service-deployments"),
    ("SlackConnection", "slack-connections"),
];

/// The inputs of the resource `name`. A deployment gets a service of its own, and all grants share the `role`.
async fn inputs(api: &Api, kind: &str, name: &str, role: &str) -> Result<Value> {
    Ok(match kind {
        "Secret" => json!({"key": name, "value": format!("the value of {name}")}),
        "ProjectRoleRule" => json!({
            "roleId": role, "permission": "job.read", "scope": "resource", "resourceType": "job", "resourceId": name,
        }),
        "ProjectRoleBinding" => json!({"roleId": role, "subjectType": "user", "subjectId": name}),
        "Image" => json!({"name": name, "sourceType": "registry", "registryRef": "registry.test/app:1"}),
        "AgentConfiguration" => json!({"name": name, "provider": "codex"}),
        "Job" => json!({"name": name, "imageVersionId": BASE_IMAGE, "command": ["report"]}),
        "Service" => json!({"name": name, "type": "web"}),
        DEPLOYMENT => {
            let service = api.add("services", json!({"name": name, "type": "web"})).await?;
            json!({"serviceId": service, "imageVersionId": BASE_IMAGE})
        }
        "SlackConnection" => json!({"name": name, "botToken": format!("xoxb-{name}")}),
        _ => json!({"name": name}),
    })
}

async fn create(setup: &Setup, api: &Api, kind: &str, numbers: Range<usize>, role: &str) -> Result<Vec<Created>> {
    let mut resources = Vec::new();
    for name in numbers.map(|n| format!("r{n}")) {
        resources.push((inputs(api, kind, &name, role).await?, name));
    }
    let plugin = Plugin::launch(&setup.ours, api).await?;
    let creates = resources.iter().map(|(inputs, name)| plugin.create(kind, name, inputs.clone()));
    let created = so_many_at_once(CALLS_AT_ONCE, creates).await?;
    plugin.end().await?;
    Ok(created)
}

struct Cost {
    creates: Totals,
    deletes: Totals,
}

async fn cost_of(setup: &Setup, (kind, collection): (&str, &str), count: usize) -> Result<Cost> {
    let api = Api::realistic().await?;
    let role = api.add("roles", json!({"name": "shared"})).await?;
    create(setup, &api, kind, count..count + OTHERS, &role).await?;
    let held =
        async || Ok::<_, anyhow::Error>(api.objects().await?.iter().filter(|it| it.collection == collection).count());
    let others = held().await?;
    api.take_totals().await?;

    let state = create(setup, &api, kind, 0..count, &role).await?;
    let creates = api.take_totals().await?;
    ensure!(held().await? == others + count, "not every {kind} was created");

    let plugin = Plugin::launch(&setup.ours, &api).await?;
    so_many_at_once(CALLS_AT_ONCE, state.iter().map(|old| plugin.delete(kind, old))).await?;
    plugin.end().await?;
    ensure!(kind == DEPLOYMENT || held().await? == others, "not every {kind} was deleted");
    Ok(Cost { creates, deletes: api.take_totals().await? })
}

/// One count for one type, at both sizes.
struct Growth {
    kind: &'static str,
    small: f64,
    large: f64,
}

impl Growth {
    fn ratio(&self) -> f64 {
        self.large / self.small
    }
}

pub async fn measure(setup: &Setup) -> Result<()> {
    let size = setup.size(SIZE);
    // They mostly wait for the platform's work and its rate limit, so they run side by side.
    let runs = TYPES.map(async |it| {
        let costs = futures::try_join!(cost_of(setup, it, size), cost_of(setup, it, 10 * size));
        costs.with_context(|| format!("cannot measure the type {}", it.0))
    });
    let costs = try_join_all(runs).await?;

    let worst = |action: &str, unit: &str, least: usize, count: fn(&Cost) -> usize| {
        let growths = TYPES.iter().zip(&costs).map(|((kind, _), (small, large))| {
            eprintln!(
                "{unit} to {action} {kind}: {} for {size}, and {} for ten times that",
                count(small),
                count(large)
            );
            Growth { kind, small: count(small).max(least) as f64, large: count(large) as f64 }
        });
        let worst = growths.max_by(|a, b| a.ratio().total_cmp(&b.ratio())).expect("there are types");
        let subject = format!("{unit} to {action} {} objects, for the worst type ({})", 10 * size, worst.kind);
        row(&format!("{subject}; against a tenth"), &[worst.large], &[worst.small], Some(MOST_GROWTH));
        worst.ratio()
    };
    // Fewer rows than one list of the project say nothing about growth, so the smaller size counts at least those.
    let one_list = size + OTHERS;
    let of_creates = worst("create", "Requests", 1, |cost| cost.creates.requests);
    worst("create", "Listed rows", one_list, |cost| cost.creates.listed_rows);
    let of_deletes = worst("delete", "Requests", 1, |cost| cost.deletes.requests);
    worst("delete", "Listed rows", one_list, |cost| cost.deletes.listed_rows);
    headline(
        "How many more requests do ten times the resources take?",
        &format!("At most {:.1} times as many", of_creates.max(of_deletes)),
        "That is the worst of the twelve types, on an API that ignores filters.",
    );
    Ok(())
}
