use std::collections::HashSet;
use std::time::Duration;

use agentcloud_api::{
    Collection, Error, Kind, Limit, Object, Phase, Result, Verdict, id_of, status_of, text_of, time_of, with_field,
};

use super::service_logs::with_logs;
use crate::model::{Context, Fact, Failure, Live, Properties, Resource, Value, Written, outcome, resource, standard};

const HEALTHY: &str = "healthy";
const SUPERSEDED: &str = "superseded";
const DEPLOY_WAIT: Limit = Limit::Time(Duration::from_secs(600));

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
        /// Any values, such as a secret that the service reads. A change of them deploys again. They are never sent.
        triggers: Option<Object> => [local],
    }
    outputs {
        /// The live status. With any but `healthy`, the next update deploys again.
        status: String => [changes_on_update],
    }
}

fn is_healthy(deployment: &Object) -> bool {
    status_of(deployment) == HEALTHY
}

fn of_service(service_id: &str) -> Object {
    with_field("service_id", service_id)
}

enum Deployed {
    Anew(Live<ServiceDeploymentResource>),
    Already(Live<ServiceDeploymentResource>),
}

impl ServiceDeploymentResource {
    /// The current deployment, if it has our version and nothing is about to take its place.
    /// `recent` is the service's deployments, newest first, down to the current one.
    fn running<'a>(&self, recent: &'a [Object], deployments: &Collection) -> Option<&'a Object> {
        let (current, later) = recent.split_last()?;
        let has_ended = |later: &Object| status_of(later) == SUPERSEDED || deployments.phase(later).has_failed();
        (is_healthy(current)
            && text_of(current, "image_version_id") == self.image_version_id
            && later.iter().all(has_ended))
        .then_some(current)
    }

    /// With `even_if_running`, a version that runs already is deployed again.
    async fn deploy(
        &self,
        context: &Context,
        even_if_running: bool,
    ) -> std::result::Result<Deployed, Failure<Live<Self>>> {
        let (deployments, service) = (context.collection::<Self>()?, of_service(&self.service_id));
        let mut recent = deployments.newest_down_to(&service, &is_healthy).await?;
        // An abandoned deployment that does not show yet would go live later.
        if !even_if_running && self.running(&recent, &deployments).is_some() && deployments.outlast_lag().await? {
            recent = deployments.newest_down_to(&service, &is_healthy).await?;
        }
        if let Some(current) = self.running(&recent, &deployments).filter(|_| !even_if_running) {
            return Ok(Deployed::Already(Live::decode(current.clone())?));
        }

        let newest = recent.first().and_then(|newest| time_of(newest, "created_at"));
        let is_new = |found: &Object| {
            let is_later = time_of(found, "created_at") > newest || deployments.phase(found) == Phase::Working;
            is_later
                && time_of(found, "created_at") >= newest
                && recent.iter().all(|known| id_of(known) != id_of(found))
        };
        let mut deployment = deployments.deploy(&standard::body(self), &is_new).await?;
        let waited = match wait_until_healthy(&deployments, &mut deployment).await {
            Err(error) => Err(with_logs(error, context, &self.service_id, text_of(&deployment, "created_at")).await),
            healthy => healthy,
        };
        outcome(standard::written(self, deployment)?, waited).map(Deployed::Anew)
    }
}

/// A word that the map does not know may be a step on the way, so only `healthy` is success.
async fn wait_until_healthy(deployments: &Collection<'_>, deployment: &mut Object) -> Result<()> {
    let id = id_of(deployment).to_owned();
    let judge = |deployment: &Object| {
        let what = format!("deployment {}", id_of(deployment));
        let standing = deployments.standing_of(&what, deployment);
        let failure = match (status_of(deployment), deployments.phase(deployment)) {
            (HEALTHY, _) => return Verdict::Done(standing),
            (SUPERSEDED, _) => {
                Error::new(Kind::FailedPrecondition, "a later deployment took its place").context(standing)
            }
            (_, phase) if phase.has_failed() => deployments.failure_of(&what, deployment),
            _ => return Verdict::Pending(standing),
        };
        Verdict::Failed(failure.hint("the next `pulumi up` deploys again"))
    };
    deployments.wait(DEPLOY_WAIT, deployment, || deployments.peek(&id), judge).await
}

/// The service's deployments, newest first, as far as they tell whether this one is current.
async fn later_ones(deployments: &Collection<'_>, service_id: &str, id: &str) -> Result<Vec<Object>> {
    let service = of_service(service_id);
    if let Some(recent) = deployments.recent_since(id, &service).await {
        return Ok(recent);
    }
    match deployments.newest_down_to(&service, &|found| is_healthy(found) || id_of(found) == id).await {
        // The service may be gone. Reading the deployment itself shows what that means.
        Err(error) if error.is_api_status(404) => Ok(Vec::new()),
        listed => listed,
    }
}

impl Resource for ServiceDeploymentResource {
    fn unfinished(state: &Properties) -> Option<&'static str> {
        (state.get("status").and_then(Value::text) != Some(HEALTHY)).then_some("status")
    }

    async fn create(&self, context: &Context) -> Written<Self> {
        match self.deploy(context, context.session.knows(Fact::LocalInputChanged, &context.urn)).await? {
            Deployed::Anew(live) => Ok(live),
            Deployed::Already(live) => {
                context.warn("the service runs this version already, so nothing was deployed; to deploy it again, change `triggers`");
                Ok(live)
            }
        }
    }

    /// On some platforms an old deployment stays `healthy`, so only the later ones show that it is not current.
    async fn read(context: &Context, id: &str, prior: Option<&Live<Self>>) -> Result<Option<Live<Self>>> {
        let deployments = context.collection::<Self>()?;
        let service_id = match prior {
            Some(prior) => prior.inputs.service_id.clone(),
            None => match deployments.get(id).await? {
                Some(deployment) => Live::<Self>::decode(deployment)?.inputs.service_id,
                None => return Ok(None),
            },
        };
        let mut later = later_ones(&deployments, &service_id, id).await?;
        let own = match later.iter().position(|found| id_of(found) == id) {
            Some(position) => later.drain(position..).next().filter(|own| !deployments.phase(own).is_absent()),
            None => deployments.get(id).await?,
        };
        let Some(mut own) = own else { return Ok(None) };
        let took_its_place =
            |other: &Object| is_healthy(other) && time_of(other, "created_at") >= time_of(&own, "created_at");
        if is_healthy(&own) && later.iter().any(took_its_place) {
            own.insert("status".into(), SUPERSEDED.into());
        }
        Live::decode(own).map(Some)
    }

    async fn update(&self, context: &Context, _prior: &Live<Self>, changes: Object) -> Written<Self> {
        let (Deployed::Anew(live) | Deployed::Already(live)) = self.deploy(context, !changes.is_empty()).await?;
        Ok(live)
    }

    async fn delete(_context: &Context, _id: &str, _prior: Option<&Live<Self>>) -> Result<()> {
        Ok(())
    }

    /// Only each service's current deployment.
    async fn list(context: &Context, mut fields: Object) -> Result<Vec<Object>> {
        fields.insert("status".into(), HEALTHY.into());
        let (mut healthy, mut services) = (context.collection::<Self>()?.matching(&fields).await?, HashSet::new());
        healthy.retain(|deployment| services.insert(text_of(deployment, "service_id").to_owned()));
        Ok(healthy)
    }
}
