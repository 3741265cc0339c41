use std::time::Duration;

use super::service::Service;
use crate::model::{Context, Failure, Live, Properties, Resource, Value, Written, resource, standard};
use agentcloud_api::{Error, Kind, Object, Result};

const HEALTHY: &str = "healthy";
const DEFAULT_WAIT: Duration = Duration::from_secs(600);
const FIRST_POLL: Duration = Duration::from_millis(250);
const SLOWEST_POLL: Duration = Duration::from_secs(3);

resource! {
    /// Deploys an image version to a service, and waits until it is healthy: 10 minutes, unless `customTimeouts`
    /// says otherwise. Deleting it rolls nothing back.
    ServiceDeploymentResource {
        id_type: "service_deployment", collection: "service-deployments", id_output: deployment_id => [changes_on_update]
    }
    inputs {
        /// The service to deploy to.
        service_id: String => [replace, refers_to("service")],
        /// The image version to deploy.
        image_version_id: String => [replace, image_version],
    }
    outputs {
        /// The live status. With any but `healthy`, the next update deploys again.
        status: String => [changes_on_update],
    }
}

impl ServiceDeploymentResource {
    async fn deploy(&self, context: &Context) -> Written<Self> {
        let context = context.within(DEFAULT_WAIT)?;
        let (deployments, fields) = (context.collection::<Self>()?, standard::body(self));
        let earlier = deployments.matching(&fields).await?;
        if let Some(current) =
            earlier.iter().find(|deployment| deployment.get("status").is_some_and(|status| status == HEALTHY))
        {
            return Ok(Live::decode(current.clone())?);
        }
        let mut body = fields.clone();
        body.remove("service_id");
        let action = context.collection::<Service>()?.child(&self.service_id, "deploy")?;
        let started = deployments.add_through(&action, body, &fields, &earlier).await?;
        let mut live = standard::made(self, started.clone())?;
        match wait_until_healthy(&context, &mut live, started).await {
            Ok(()) => Ok(live),
            Err(error) => {
                let error = error.context(format!("deployment {} is {}", live.id, live.outputs.status));
                Err(Failure { error, partial: Some(live) })
            }
        }
    }
}

/// Keeps `live` up to date, so that a failure can record it.
async fn wait_until_healthy(
    context: &Context,
    live: &mut Live<ServiceDeploymentResource>,
    mut reply: Object,
) -> Result<()> {
    let ended = |reason: &str| Error::new(Kind::FailedPrecondition, reason).hint("the next `pulumi up` deploys again");
    let (mut pause, mut shown) = (FIRST_POLL, String::new());
    loop {
        match live.outputs.status.as_str() {
            HEALTHY => {
                // Pulumi leaves the last progress line on display.
                context.progress(format!("deployment {} is healthy", live.id));
                return Ok(());
            }
            "failed" => {
                let reason = reply.get("failure_reason").and_then(|reason| reason.as_str());
                return Err(ended(&context.call.secrets.quote(reason.unwrap_or("the API gave no reason"))));
            }
            "superseded" => return Err(ended("a later deployment took its place")),
            status if status != shown => context.progress(format!("deployment {} is {status}", live.id)),
            _ => {}
        }
        shown.clone_from(&live.outputs.status);
        context.pause(pause).await?;
        pause = SLOWEST_POLL.min(pause * 3 / 2);
        let polled = context.collection::<ServiceDeploymentResource>()?.get(&live.id).await?;
        reply = polled.ok_or_else(|| ended("the API no longer has it"))?;
        *live = Live::decode(reply.clone())?;
    }
}

impl Resource for ServiceDeploymentResource {
    fn unfinished(state: &Properties) -> Option<&'static str> {
        (state.get("status").and_then(Value::text) != Some(HEALTHY)).then_some("status")
    }

    async fn create(&self, context: &Context) -> Written<Self> {
        self.deploy(context).await
    }

    async fn update(&self, context: &Context, _prior: &Live<Self>, _changes: Object) -> Written<Self> {
        self.deploy(context).await
    }

    async fn delete(_context: &Context, _id: &str, _prior: Option<&Live<Self>>) -> Result<()> {
        Ok(())
    }

    /// Only each service's current deployment.
    async fn list(context: &Context, mut fields: Object) -> Result<Vec<Object>> {
        fields.insert("status".into(), HEALTHY.into());
        context.collection::<Self>()?.matching(&fields).await
    }
}
