use agentcloud_api::{ApiMap, Freshness, Kind, Limit, Object, Result, Timestamp, Verdict, id_of, status_of};

use super::image_builds::Builds;
use crate::model::{Context, Equality, Live, Observed, Resource, State, Written, outcome, resource, standard};

/// How long to retry deleting an image that is in use, since what used it may still be shutting down.
const IN_USE_WAIT: Limit = Limit::Tries(10);
const IN_USE_HINT: &str = "delete or change what uses the image first; a service that runs it needs `dependsOn` on it. \
    To replace an image that is in use, change its name as well, so that the new one is made first";

resource! {
    /// A container image, built from a Dockerfile or taken from a registry. Each change builds a new version, and
    /// waits for it: 20 minutes, unless `customTimeouts` says otherwise.
    Image { id_type: "image", collection: "images", id_output: image_id }
        => [warn_on_delete_first("this replacement deletes the image first, which fails while anything uses one of its \
            versions; change its name as well, so that the new one is made first")]
    inputs {
        /// Unique within the project.
        name: String => [replace, auto_name],
        /// Where the image comes from, such as `dockerfile` or `registry`.
        source_type: String => [replace, any_case],
        /// The path of the Dockerfile.
        dockerfile_path: Option<String> => [path],
        /// The path of the build context.
        context_path: Option<String> => [path],
        /// The image's reference in a registry. It is no change if the platform pins it to a digest.
        registry_ref: Option<String> => [image_reference, unreliable_in_replies],
        /// Any values, such as a commit's hash. A change of them builds the image again. They are never sent.
        triggers: Option<Object> => [local],
    }
    outputs {
        /// The newest version that is ready. It is empty while none has been built since the image was last changed.
        latest_version_id: String => [changes_on_update],
    }
}

impl Live<Image> {
    /// The image with `build` as its latest, which came after the builds that `outdated` lists.
    fn with_build(self, build: Option<&Object>, outdated: &str, builds: &Builds) -> Self {
        let ready = build.filter(|build| builds.is_ready(build));
        let observed = Observed {
            outdated_version_id: ready.is_none().then(|| outdated.into()),
            build_status: build.filter(|_| ready.is_none()).map(|build| status_of(build).into()),
            ..Observed::default()
        };
        Self { outputs: Outputs { latest_version_id: ready.map(id_of).unwrap_or_default().into() }, observed, ..self }
    }
}

impl Image {
    /// Waits for the build of what was written at the time `since`. `outdated` names the builds from before that.
    async fn built(
        &self,
        context: &Context,
        written: Object,
        outdated: &str,
        since: Option<Timestamp>,
    ) -> Written<Self> {
        let live = standard::written(self, written, context).await?;
        let builds = Builds::of(context, &live.id)?;
        match builds.start(outdated, since).await {
            Ok(Some(build)) => wait_for(build, live, outdated, &builds).await,
            Ok(None) => {
                context.warn(
                    "the platform started no build, so latestVersionId is empty; \
                     build the image there, then run `pulumi up --refresh`; if the API has a call that starts a build, \
                     name it in the API map's [actions.build]",
                );
                Ok(live.with_build(None, outdated, &builds))
            }
            Err(error) => {
                // A build may have started, so record one with no status. The next update then checks on it.
                outcome(live.with_build(Some(&Object::new()), outdated, &builds), Err(error))
            }
        }
    }

    /// What a build is made from, which is every field that a patch can have.
    fn source(&self) -> Object {
        let Self { dockerfile_path, context_path, registry_ref, .. } = self.clone();
        let fields =
            [("dockerfile_path", dockerfile_path), ("context_path", context_path), ("registry_ref", registry_ref)];
        fields.into_iter().map(|(name, value)| (name.to_owned(), value.into())).collect()
    }
}

/// The ID of the newest ready build. The image's own `latest_version_id` may be empty or still building, so it only
/// breaks a tie between ready builds of the same time.
fn latest_ready(recent: &[Object], live: &Live<Image>, builds: &Builds) -> String {
    let ready = recent.iter().filter(|build| builds.is_ready(build)).map(id_of);
    ready.min_by_key(|id| *id != live.outputs.latest_version_id).unwrap_or_default().to_owned()
}

async fn wait_for(mut build: Object, live: Live<Image>, outdated: &str, builds: &Builds<'_>) -> Written<Image> {
    let waited = builds.wait_until_ready(&mut build, outdated).await;
    outcome(live.with_build(Some(&build), outdated, builds), waited)
}

impl Resource for Image {
    fn unfinished(state: &State, _ignored: &[&str], map: &ApiMap) -> Option<&'static str> {
        let observed = &state.private.observed;
        // The API map may have gained a build route since the write that started no build.
        let can_be_built = observed.outdated_version_id.is_some() && !map.actions.build.route.is_empty();
        (observed.build_status.is_some() || can_be_built).then_some("latestVersionId")
    }

    fn reconcile(&self, live: &mut Live<Self>) {
        let means_the_same = match (&self.registry_ref, &live.inputs.registry_ref) {
            (Some(_), None) => live.inputs.source_type == "registry",
            (Some(wanted), Some(reported)) => Equality::ImageReference.holds_for_text(wanted, reported),
            (None, _) => false,
        };
        if means_the_same {
            live.inputs.registry_ref.clone_from(&self.registry_ref);
        }
    }

    async fn create(&self, context: &Context) -> Written<Self> {
        self.built(context, standard::post(self, context).await?, "", None).await
    }

    async fn read(context: &Context, id: &str, prior: Option<&Live<Self>>) -> Result<Option<Live<Self>>> {
        let images = standard::collection::<Self>(context)?;
        let builds = Builds::of(context, id)?;
        let Some(mut live) = images.get(id).await?.map(Live::<Self>::decode).transpose()? else { return Ok(None) };
        let Some(prior) = prior else {
            live.outputs.latest_version_id = latest_ready(&builds.recent(Freshness::Current).await?, &live, &builds);
            return Ok(Some(live));
        };
        prior.inputs.reconcile(&mut live);
        // An update of ours may have written the image, and not have been able to record it.
        let has_new_source = live.inputs.source() != prior.inputs.source();
        let may_be_rewritten = has_new_source || context.intent.is_retry;
        let waits_for_build = prior.observed.outdated_version_id.as_deref();
        if !may_be_rewritten && waits_for_build.is_none() {
            let known = &prior.outputs.latest_version_id;
            if live.outputs.latest_version_id == *known
                || latest_ready(&builds.recent(Freshness::Current).await?, &live, &builds) == *known
            {
                live.outputs.latest_version_id.clone_from(known);
                return Ok(Some(live));
            }
        }
        // A stale read must not move the output back to an older version.
        let recent = builds.recent(Freshness::CaughtUp).await?;
        // A `get` has no outputs, and only the inputs that the program gave it.
        let was_recorded = waits_for_build.is_some() || !prior.outputs.latest_version_id.is_empty();
        Ok(Some(match (waits_for_build, Builds::last_after(waits_for_build.unwrap_or_default(), &recent)) {
            // Where a write starts no build, nothing shows that any of them is of the new source.
            _ if has_new_source && was_recorded && builds.are_started_by_call() => {
                live.with_build(None, &Builds::newest(&recent), &builds)
            }
            // An earlier build may be of another source, however ready it is.
            (_, Some((last, outdated))) if may_be_rewritten => live.with_build(Some(last), &outdated, &builds),
            (Some(outdated), _) => live.with_build(builds.best_after(outdated, &recent), outdated, &builds),
            (None, _) => Live { outputs: Outputs { latest_version_id: latest_ready(&recent, &live, &builds) }, ..live },
        }))
    }

    async fn update(&self, context: &Context, prior: &Live<Self>, changes: Object) -> Written<Self> {
        let builds = Builds::of(context, &prior.id)?;
        // After a failure, a build that the failed step has started would pass for ours.
        let may_be_building = context.intent.is_retry || prior.observed.build_status.is_some();
        let earlier = builds.recent(if may_be_building { Freshness::CaughtUp } else { Freshness::Current }).await?;
        let outdated = prior.observed.outdated_version_id.as_deref().unwrap_or_default();
        let unfinished = builds.best_after(outdated, &earlier).filter(|_| changes.is_empty()).cloned();
        if let Some(build) = unfinished.clone().filter(|build| !builds.has_failed(build)) {
            return wait_for(build, prior.clone(), outdated, &builds).await;
        }
        // The platform may have pinned `registry_ref` to a digest, so a build needs the program's whole source again.
        let mut source = self.source();
        source.retain(|key, _| !context.intent.ignored.contains(&key.as_str()));
        let since = builds.now();
        let written = standard::send_changes(prior, source, context).await?;
        if context.call.writes.lost_a_reply() {
            // Each try may have started a build. Once reads have caught up, the last of them shows.
            standard::collection::<Self>(context)?.fresh(Freshness::CaughtUp).get(&prior.id).await?;
        }
        match (self.built(context, written, &Builds::newest(&earlier), Some(since)).await?, unfinished) {
            // With no new build, the failure stands.
            (live, Some(failed)) if live.outputs.latest_version_id.is_empty() => {
                wait_for(failed, live, outdated, &builds).await
            }
            (live, _) => Ok(live),
        }
    }

    async fn delete(context: &Context, id: &str, _prior: Option<&Live<Self>>) -> Result<()> {
        let images = standard::collection::<Self>(context)?;
        let is_in_use = |deleted: &Result<()>| deleted.as_ref().is_err_and(|error| error.is_api_status(409));
        let judge = |deleted: &Result<()>| match deleted {
            _ if is_in_use(deleted) => Verdict::Pending("waiting until the image is no longer in use".into()),
            Err(error) => Verdict::Failed(error.clone()),
            Ok(()) => Verdict::Done("the image is no longer in use".into()),
        };
        let mut deleted = images.delete(id).await;
        match images.wait(IN_USE_WAIT, &mut deleted, || async { Ok(Some(images.delete(id).await)) }, judge).await {
            Err(stop) if is_in_use(&deleted) && stop.kind != Kind::Cancelled => {
                deleted.map_err(|error| error.hint(IN_USE_HINT))
            }
            waited => waited,
        }
    }
}
