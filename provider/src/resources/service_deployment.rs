use std::collections::HashSet;
use std::time::Duration;

use agentcloud_api::{
    ApiMap, Collection, Error, Event, Freshness, Goal, Hint, Kind, Limit, Object, Result, created_at, id_of, text_of,
};

use super::service::Service;
use super::service_history::{HEALTHY, History, SUPERSEDED, is_healthy, version_of};
use super::service_logs::with_logs;
use crate::model::{
    Aftermath, Context, Declared, Failure, Live, ObjectKey, Operation, Properties, Resource, State, Triggers, Written,
    outcome, resource, standard,
};

/// The status in state when it is not known whether our deployment is the one that runs.
const UNCONFIRMED: &str = "unconfirmed";
const VERSION_KEY: &str = "image_version_id";
const DEPLOYS_AGAIN: &str = "the next `pulumi up` deploys again";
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
        /// Where the service is reached, once this deployment is healthy. It is empty for a service that has no URL.
        service_url: String => [changes_on_update, taken_from_other_object],
    }
}

impl ServiceDeploymentResource {
    /// The running deployment, if it makes a new one unnecessary. `own` is the deployment in state.
    fn reusable_deployment<'a>(
        &self,
        history: &'a History,
        context: &Context,
        own: Option<&Live<Self>>,
    ) -> Option<&'a Object> {
        let running = history.running(&self.image_version_id)?;
        let has_the_triggers = match context.intent.triggers {
            // An older deployment may have begun before the triggers got their values.
            Triggers::Unchanged => {
                self.triggers.is_none() || !history.is_fallback(running, own.map(|own| own.id.as_str()))
            }
            Triggers::Pending => own.is_some_and(|own| own.id == id_of(running)),
            Triggers::Changed => false,
        };
        let is_as_good = version_of(running) == self.image_version_id && has_the_triggers;
        (is_as_good && history.under_way().next().is_none()).then_some(running)
    }

    async fn deploy(&self, context: &Context, own: Option<&Live<Self>>) -> Written<Self> {
        let deployments = standard::collection::<Self>(context)?;
        // A stale read could miss a failed step's deployment, which would go live later or be mistaken for the new one.
        let freshness = if context.intent.is_retry { Freshness::CaughtUp } else { Freshness::Current };
        let mut before = History::of(&deployments, &self.service_id, freshness).await?;
        let lacks_own = own.is_some_and(|own| own.outputs.status == HEALTHY && before.get(&own.id).is_none());
        if freshness == Freshness::Current && (lacks_own || self.reusable_deployment(&before, context, own).is_some()) {
            before = History::of(&deployments, &self.service_id, Freshness::CaughtUp).await?;
        }
        if let Some(running) = self.reusable_deployment(&before, context, own) {
            if own.is_none() {
                context.warn("the service runs this version already, so nothing was deployed; to deploy it again, change `triggers`");
            }
            let mut running = running.clone();
            running.insert("service_url".into(), url_of(context, &self.service_id, false).await?.into());
            return Ok(Live::decode(running)?);
        }
        let displaced = before.running(&self.image_version_id).map(version_of);
        if let Some(other) = displaced.filter(|other| *other != self.image_version_id)
            && own.is_some_and(|own| own.outputs.status == HEALTHY && own.observed.rival_version_id.is_none())
        {
            context.warn(displacing(other, &self.image_version_id));
        }

        let started = deployments.deploy(&standard::body(self), &|found| before.is_followed_by(found)).await;
        let mut deployment = started.map_err(|error| self.not_started(error, context))?;
        if let Some(error) = self.other_version(&mut deployment) {
            return outcome(standard::written(self, deployment, context).await?, Err(error));
        }
        let mut waited = wait_until_healthy(&deployments, &mut deployment).await;
        if let Some(error) = is_healthy(&deployment).then(|| self.other_version(&mut deployment)).flatten() {
            waited = Err(error);
        }
        let earlier = before.ids_with_same_time(&deployment);
        if waited.is_ok() {
            waited = self.confirm(&deployments, &mut deployment, &earlier).await;
        } else if let Err(error) = waited {
            waited = Err(with_logs(error, context, &self.service_id, text_of(&deployment, "created_at")).await);
        }
        if waited.is_ok() {
            let url = || url_of(context, &self.service_id, displaced.is_none());
            match deployments.despite_outage(DEPLOY_WAIT, url).await {
                Ok(url) => _ = deployment.insert("service_url".into(), url.into()),
                Err(error) => {
                    deployment.insert("status".into(), UNCONFIRMED.into());
                    waited = Err(error.context("it is healthy, but its service's URL cannot be read"));
                }
            }
        }
        outcome(standard::written(self, deployment, context).await?, waited)
    }

    /// If a new version may have been deployed, state must not go on saying that the old one runs. So it keeps the old
    /// deployment's ID, with a status that makes the next update deploy, whichever version the program then has.
    fn not_started(&self, error: Error, context: &Context) -> Failure<Live<Self>> {
        let Some(old_id) = context.intent.replaces.clone().filter(|_| error.is_unconfirmed) else {
            return error.into();
        };
        let mut live = Live::assumed(old_id, self);
        live.outputs.status = UNCONFIRMED.into();
        Failure { error: error.hint(DEPLOYS_AGAIN), aftermath: Aftermath::Assumed(live) }
    }

    /// The error if the API ignored the requested version and deployed another. State then keeps our version, and
    /// records the other as a rival, so that the next update deploys again.
    fn other_version(&self, deployment: &mut Object) -> Option<Error> {
        let theirs = Some(version_of(deployment).to_owned())
            .filter(|theirs| !theirs.is_empty() && *theirs != self.image_version_id)?;
        let problem = format!("the platform has deployed {theirs}, though it was sent {}", self.image_version_id);
        deployment.insert("image_version_id".into(), self.image_version_id.as_str().into());
        deployment.insert("rival_version_id".into(), theirs.into());
        let entry = "fields.image_version_id in [actions.deploy]";
        Some(Error::new(Kind::FailedPrecondition, problem).hint(Hint::Map(entry.into())))
    }

    /// Checks that our version is the one that runs: someone else's deployment may have begun later and ended first.
    async fn confirm(&self, deployments: &Collection<'_>, own: &mut Object, earlier: &[String]) -> Result<()> {
        let what = format!("deployment {}", id_of(own));
        let look = || async {
            let later = History::of(deployments, &self.service_id, Freshness::Current).await?.after(own, earlier);
            // The one that has superseded ours may not show yet.
            Ok(Some(later).filter(|later| is_healthy(own) || later.running(&self.image_version_id).is_some()))
        };
        let problem = match deployments.despite_outage(DEPLOY_WAIT, || deployments.until_seen(look)).await {
            Ok(Some(later)) => match follow(own, &later) {
                _ if is_healthy(own) => return Ok(()),
                Some(rival) => format!("{} took its place, so the service runs {}", id_of(rival), version_of(rival)),
                None => "a later deployment took its place".to_owned(),
            },
            Err(error) if is_healthy(own) => {
                own.insert("status".into(), UNCONFIRMED.into());
                return Err(error.context(format!("{what} is healthy, but a later one may have taken its place")));
            }
            Ok(None) | Err(_) => "a later deployment took its place".to_owned(),
        };
        let error = Error::new(Kind::FailedPrecondition, problem).context(deployments.status_line(&what, own));
        Err(error.hint(DEPLOYS_AGAIN))
    }
}

/// The service's URL, or `""`, as some never get one. A first deployment may assign it, so `is_first` waits for it.
async fn url_of(context: &Context, service_id: &str, is_first: bool) -> Result<String> {
    let services = context.collection_named(Service::spec().collection)?;
    let url = || async {
        let service = services.get(service_id).await?;
        Ok(service.map(|service| text_of(&service, "service_url").to_owned()).filter(|url| !url.is_empty()))
    };
    let is_expected = is_first && services.endpoint().returns("service_url");
    Ok(if is_expected { services.until_seen(url).await? } else { url().await? }.unwrap_or_default())
}

fn displacing(running: &str, wanted: &str) -> String {
    format!("a deployment from outside Pulumi has given the service {running}, and this update deploys {wanted} again")
}

/// Updates `own` from the `later` deployments, since on some platforms an old one stays `healthy`. A later one of the
/// same version takes the place of `own`. If one of another version runs, it is returned.
fn follow<'a>(own: &mut Object, later: &'a History) -> Option<&'a Object> {
    let running = later.running(version_of(own))?;
    if version_of(running) != version_of(own) {
        if is_healthy(own) {
            own.insert("status".into(), SUPERSEDED.into());
        }
        own.insert("rival_version_id".into(), version_of(running).into());
        return Some(running);
    }
    if !is_healthy(own) || created_at(running) > created_at(own) {
        own.clone_from(running);
    }
    None
}

/// Waits for `healthy` or `superseded`. Whether the latter is a failure depends on what runs instead: see `confirm`.
async fn wait_until_healthy(deployments: &Collection<'_>, deployment: &mut Object) -> Result<()> {
    let id = id_of(deployment).to_owned();
    let work = ("deployment", Goal::Words(&[HEALTHY, SUPERSEDED]), DEPLOYS_AGAIN);
    deployments.wait_for_work(work, DEPLOY_WAIT, deployment, || deployments.look(&id)).await
}

fn is_seen_running(state: &State) -> bool {
    state.text("status") == Some(HEALTHY) && state.private.observed.rival_version_id.is_none()
}

impl Resource for ServiceDeploymentResource {
    /// Deleting a deployment does nothing, so it needs no protection.
    fn object_key(_canonical_id: &str, _outputs: &Properties) -> Option<ObjectKey> {
        None
    }

    fn unfinished(state: &State, ignored: &[&str], _map: &ApiMap) -> Option<&'static str> {
        let is_displaced =
            state.private.observed.rival_version_id.is_some() || state.text("status") == Some(SUPERSEDED);
        let is_left_to_others = is_displaced && ignored.contains(&VERSION_KEY);
        (!is_seen_running(state) && !is_left_to_others).then_some("status")
    }

    fn announce_update(operation: &Operation, state: &State, ignored: &[&str]) {
        let wanted = state.text("imageVersionId").unwrap_or_default();
        let notice = |text: String| operation.call.report(Event::Notice(text));
        match &state.private.observed.rival_version_id {
            _ if ignored.contains(&VERSION_KEY) => {
                notice("This will redeploy the version that the service runs.".into())
            }
            Some(rival) => operation.warn(displacing(rival, wanted)),
            // A preview sends no request, so it knows only what the last refresh saw.
            None if is_seen_running(state) => notice(format!(
                "This will redeploy {wanted}. If someone has deployed another version since, it will be replaced. \
                 Add --refresh to check."
            )),
            None => {}
        }
    }

    async fn create(&self, context: &Context) -> Written<Self> {
        self.deploy(context, None).await
    }

    async fn read(context: &Context, id: &str, prior: Option<&Live<Self>>) -> Result<Option<Live<Self>>> {
        let deployments = standard::collection::<Self>(context)?;
        let service_id = match prior {
            Some(prior) => prior.inputs.service_id.clone(),
            None => match deployments.get(id).await? {
                Some(deployment) => Live::<Self>::decode(deployment)?.inputs.service_id,
                None => return Ok(None),
            },
        };
        let history = History::since(&deployments, &service_id, id).await?;
        let own = match history.get(id) {
            Some(own) => Some(own.clone()).filter(|own| !deployments.phase(own).is_absent()),
            None => deployments.get(id).await?,
        };
        let Some(mut own) = own else { return Ok(None) };
        let later = history.after(&own, &[]);
        let asked_for = own.clone();
        if follow(&mut own, &later).is_none()
            && let Some(rival) = later.under_way().find(|other| version_of(other) != version_of(&own))
        {
            own.insert("rival_version_id".into(), version_of(rival).into());
        }
        // An import or a `get` must return the exact deployment that it names, not a later equivalent.
        if prior.is_none() && id_of(&own) != id {
            own = asked_for;
            if is_healthy(&own) {
                own.insert("status".into(), SUPERSEDED.into());
            }
        }
        own.insert("service_url".into(), url_of(context, &service_id, false).await?.into());
        Live::decode(own).map(Some)
    }

    async fn update(&self, context: &Context, prior: &Live<Self>, _changes: Object) -> Written<Self> {
        if !context.intent.ignored.contains(&VERSION_KEY) {
            return self.deploy(context, Some(prior)).await;
        }
        // Others choose the version. Their latest choice is the one under way, or else the one that runs.
        let deployments = standard::collection::<Self>(context)?;
        let history = History::of(&deployments, &self.service_id, Freshness::CaughtUp).await?;
        let chosen = history.under_way().next().or(history.running(&self.image_version_id));
        let image_version_id = chosen.map_or(self.image_version_id.as_str(), version_of).to_owned();
        Self { image_version_id, ..self.clone() }.deploy(context, Some(prior)).await
    }

    async fn delete(_context: &Context, _id: &str, _prior: Option<&Live<Self>>) -> Result<()> {
        Ok(())
    }

    /// Lists only each service's current deployment.
    async fn list(context: &Context, mut fields: Object) -> Result<Vec<Object>> {
        fields.insert("status".into(), HEALTHY.into());
        let mut healthy = standard::collection::<Self>(context)?.matching(&fields).await?;
        let mut services = HashSet::new();
        healthy.retain(|deployment| services.insert(text_of(deployment, "service_id").to_owned()));
        Ok(healthy)
    }
}
