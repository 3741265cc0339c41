//! Cases in which work could grow faster than the stack, each at one size and at ten times that size.

use agentcloud_harness::pattern;
use anyhow::{Context, Result, ensure};
use reqwest::Method;
use serde_json::json;

use crate::api::{Api, BASE_IMAGE, PROJECT};
use crate::plugin::{Plugin, all_of};
use crate::program::RULES_OF_A_ROLE;
use crate::setup::Setup;
use crate::table::row;

/// Leaves out the start of the process, which would hide growth.
struct Cost {
    requests: f64,
    cpu_ms: f64,
}

async fn cost_of(setup: &Setup, api: &Api, work: impl AsyncFnOnce(&Plugin) -> Result<()>) -> Result<Cost> {
    let plugin = Plugin::launch(&setup.ours, api).await?;
    let before = plugin.cpu_ms()?;
    work(&plugin).await?;
    let cpu_ms = plugin.cpu_ms()? - before;
    plugin.end().await?;
    Ok(Cost { requests: api.take_totals().await?.requests as f64, cpu_ms })
}

async fn refresh_bindings(setup: &Setup, count: usize) -> Result<Cost> {
    let api = Api::start().await?;
    let role = api.add("roles", json!({"name": "readers"})).await?;
    let binding = async |n: usize| {
        let user = format!("usr_{n}");
        let id = match n % 10 {
            0 => format!("bind_{:016x}", n + 1),
            _ => api.add("role-bindings", json!({"role_id": role, "subject_type": "user", "subject_id": user})).await?,
        };
        let state =
            json!({"projectId": PROJECT, "roleId": role, "subjectType": "user", "subjectId": user, "bindingId": id});
        Ok((format!("{PROJECT}/project_role_binding/{id}"), state))
    };
    let held = all_of((0..count).map(binding)).await?;
    cost_of(setup, &api, async |plugin| {
        let found = all_of(held.into_iter().map(|(id, state)| plugin.read("ProjectRoleBinding", id, state))).await?;
        let gone = found.iter().filter(|found| !**found).count();
        ensure!(gone == count.div_ceil(10), "{gone} of {count} bindings are gone");
        Ok(())
    })
    .await
}

async fn import_rules(setup: &Setup, roles: usize) -> Result<Cost> {
    let api = Api::start().await?;
    let mut rules = Vec::new();
    for n in 0..roles {
        let role = api.add("roles", json!({"name": format!("role{n}")})).await?;
        for permission in RULES_OF_A_ROLE {
            rules.push(api.add("rules", json!({"role_id": role, "permission": permission})).await?);
        }
    }
    api.set(json!({"latency_ms": 150})).await?;
    cost_of(setup, &api, async |plugin| {
        let import =
            |id| plugin.read("ProjectRoleRule", format!("{PROJECT}/project_role_rule/{id}"), Default::default());
        ensure!(!all_of(rules.iter().map(import)).await?.contains(&false), "a rule was not found");
        Ok(())
    })
    .await
}

async fn deploy_and_refresh(setup: &Setup, old: usize) -> Result<Cost> {
    let api = Api::start().await?;
    api.set(json!({"old_deployments": "healthy", "deploy_ms": 20})).await?;
    let service = api.add("services", json!({"name": "web", "type": "web"})).await?;
    let version = api.add("image-versions", json!({"status": "ready"})).await?;
    let old_deployment = json!({"service_id": service, "image_version_id": BASE_IMAGE});
    all_of((0..old).map(|_| api.add("service-deployments", old_deployment.clone()))).await?;
    cost_of(setup, &api, async |plugin| {
        let kind = "ServiceDeploymentResource";
        let inputs = json!({"serviceId": service, "imageVersionId": version});
        let created = plugin.create(kind, "release", inputs).await?;
        ensure!(plugin.read(kind, created.id, created.outputs).await?, "the deployment was not found");
        Ok(())
    })
    .await
}

async fn mask_secret(setup: &Setup, bytes: usize) -> Result<Cost> {
    let api = Api::start().await?;
    let secret = (0..bytes).map(|_| fastrand::alphanumeric()).collect::<String>();
    let refusal = json!({"error_code": "too_long", "message": format!("{} is too long", &secret[..3000])});
    api.control(Method::POST, "faults", json!({"method": "PUT", "status": 400, "body": refusal})).await?;
    let inputs = json!({"key": "BIG", "value": pattern::secret(secret.into())});
    cost_of(setup, &api, async |plugin| {
        let error = plugin.create("Secret", "big", inputs).await.err().context("the secret was not refused")?;
        ensure!(error.to_string().contains("too_long: [secret]"), "the secret was not masked: {error}");
        Ok(())
    })
    .await
}

/// `case` has `{}` where the size goes.
async fn rows(
    setup: &Setup,
    case: &str,
    (size, samples): (usize, usize),
    run: impl AsyncFn(&Setup, usize) -> Result<Cost>,
) -> Result<()> {
    let size = setup.size(size);
    let mut requests = [vec![], vec![]];
    let mut cpu_ms = [vec![], vec![]];
    // The smaller size is quicker and noisier, so it comes both before and after the larger.
    for turn in (0..=2 * samples).map(|n| n % 2) {
        let cost = run(setup, [size, 10 * size][turn]).await?;
        requests[turn].push(cost.requests);
        cpu_ms[turn].push(cost.cpu_ms);
    }
    let case = case.replace("{}", &(10 * size).to_string());
    row(&format!("{case}: requests; against a tenth"), &requests[1], &requests[0], Some(12.0));
    row("Its CPU time, ms; against a tenth", &cpu_ms[1], &cpu_ms[0], Some(12.0));
    Ok(())
}

pub async fn measure(setup: &Setup) -> Result<()> {
    rows(setup, "Refresh of {} bindings, a tenth of them gone", (3000, setup.rounds), refresh_bindings).await?;
    // It waits for most of a minute.
    rows(setup, "Import of the rules of {} roles, at 150 ms", (200, 1), import_rules).await?;
    rows(setup, "A deployment and its refresh, after {} old ones", (5000, setup.rounds), deploy_and_refresh).await?;
    rows(setup, "An error that quotes a secret of {} bytes", (1_000_000, 2 * setup.rounds), mask_secret).await
}
