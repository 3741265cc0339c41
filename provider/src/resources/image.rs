use agentcloud_api::{ApiMap, Freshness, Kind, Limit, Object, Result, Timestamp, Verdict, id_of, status_of};

use super::image_builds::Builds;
use crate::model::{Context, Declared, Live, Properties, Resource, Written, outcome, resource, standard};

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
        source_type: String => [replace],
        /// The path of the Dockerfile.
        dockerfile_path: Option<String>,
        /// The path of the build context.
        context_path: Option<String>,
        /// The image's reference in a registry. It is no change if the platform pins it to a digest.
        registry_ref: Option<String> => [elusive],
        /// Any values, such as a commit's hash. A change of them builds the image again. They are never sent.
        triggers: Option<Object> => [local],
    }
    outputs {
        /// The newest version that is ready. It is empty while none has been built since the image was last changed.
        latest_version_id: String => [changes_on_update],
        /// While `latest_version_id` is empty: the newest builds from before the change (see `Builds::newest`).
        outdated_version_id: Option<String> => [internal],
        /// While `latest_version_id` is empty: the status of the build that is under way or has failed.
        build_status: Option<String> => [internal],
    }
}

impl Outputs {
    /// The outputs for `build`, which came after the builds that `outdated` lists.
    fn of(build: Option<&Object>, outdated: &str, builds: &Builds) -> Self {
        match build {
            Some(build) if builds.is_ready(build) => Self { latest_version_id: id_of(build).into(), ..Self::default() },
            _ => Self {
                latest_version_id: String::new(),
                outdated_version_id: Some(outdated.into()),
                build_status: build.map(|build| status_of(build).into()),
            },
        }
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
        let mut live = standard::written(self, written, context).await?;
        let builds = Builds::of(context, &live.id)?;
        match builds.start(outdated, since).await {
            Ok(Some(build)) => wait_for(build, live, outdated, &builds).await,
            Ok(None) => {
                context.warn(
                    "the platform started no build, so latestVersionId is empty; \
                     build the image there, then run `pulumi up --refresh`; if the API has a call that starts a build, \
                     name it in the API map's [actions.build]",
                );
                Ok(Live { outputs: Outputs::of(None, outdated, &builds), ..live })
            }
            Err(error) => {
                // A build may have started, so record one with no status. The next update then checks on it.
                live.outputs = Outputs::of(Some(&Object::new()), outdated, &builds);
                outcome(live, Err(error))
            }
        }
    }

    /// Every field that a patch can have, for a patch whose only point is to start a build.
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
    outcome(Live { outputs: Outputs::of(Some(&build), outdated, builds), ..live }, waited)
}

impl Resource for Image {
    fn unfinished(state: &Properties, map: &ApiMap) -> Option<&'static str> {
        let has = |key| Self::spec().outputs.iter().any(|field| field.key == key && state.contains_key(&field.name));
        // The API map may have gained a build route since the write that started no build.
        let can_be_built = has("outdated_version_id") && !map.actions.build.route.is_empty();
        (has("build_status") || can_be_built).then_some("latestVersionId")
    }

    fn reconcile(&self, live: &mut Live<Self>) {
        let means_the_same = match (&self.registry_ref, &live.inputs.registry_ref) {
            (Some(_), None) => live.inputs.source_type == "registry",
            (Some(wanted), Some(reported)) => is_pinned_form(reported, wanted),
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
        let (images, builds) = (context.collection::<Self>()?, Builds::of(context, id)?);
        let Some(mut live) = images.get(id).await?.map(Live::<Self>::decode).transpose()? else { return Ok(None) };
        let Some(prior) = prior else {
            live.outputs.latest_version_id = latest_ready(&builds.recent(Freshness::Current).await?, &live, &builds);
            return Ok(Some(live));
        };
        prior.inputs.reconcile(&mut live);
        // An update of ours may have written the image, and not have been able to record it.
        let has_new_source = live.inputs.source() != prior.inputs.source();
        let may_be_rewritten = has_new_source || context.intent.is_retry;
        // The ID in state differs after an unconfirmed create, which never waited for its build.
        let waits_for_build = prior.outputs.outdated_version_id.as_deref().or((prior.id != id).then_some(""));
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
        live.outputs = match (waits_for_build, Builds::last_after(waits_for_build.unwrap_or_default(), &recent)) {
            // Where a write starts no build, nothing shows that any of them is of the new source.
            _ if has_new_source && was_recorded && builds.are_started_by_call() => {
                Outputs::of(None, &Builds::newest(&recent), &builds)
            }
            // An earlier build may be of another source, however ready it is.
            (_, Some((last, outdated))) if may_be_rewritten => Outputs::of(Some(last), &outdated, &builds),
            (Some(outdated), _) => Outputs::of(builds.best_after(outdated, &recent), outdated, &builds),
            (None, _) => Outputs { latest_version_id: latest_ready(&recent, &live, &builds), ..Outputs::default() },
        };
        Ok(Some(live))
    }

    async fn update(&self, context: &Context, prior: &Live<Self>, changes: Object) -> Written<Self> {
        let (images, builds) = (context.collection::<Self>()?, Builds::of(context, &prior.id)?);
        // After a failure, a build that the failed step has started would pass for ours.
        let may_be_building = context.intent.is_retry || prior.outputs.build_status.is_some();
        let earlier = builds.recent(if may_be_building { Freshness::CaughtUp } else { Freshness::Current }).await?;
        let outdated = prior.outputs.outdated_version_id.as_deref().unwrap_or_default();
        let unfinished = builds.best_after(outdated, &earlier).filter(|_| changes.is_empty()).cloned();
        if let Some(build) = unfinished.clone().filter(|build| !builds.has_failed(build)) {
            return wait_for(build, prior.clone(), outdated, &builds).await;
        }
        let changes = Some(standard::without_local::<Self>(changes)).filter(|changes| !changes.is_empty());
        let changes = changes.unwrap_or_else(|| {
            self.source().into_iter().filter(|(name, _)| !context.intent.ignored.contains(&name.as_str())).collect()
        });
        let since = builds.now();
        let written = images.update(&prior.id, changes, &context.subject).await?;
        match (self.built(context, written, &Builds::newest(&earlier), Some(since)).await?, unfinished) {
            // With no new build, the failure stands.
            (live, Some(failed)) if live.outputs.latest_version_id.is_empty() => {
                wait_for(failed, live, outdated, &builds).await
            }
            (live, _) => Ok(live),
        }
    }

    async fn delete(context: &Context, id: &str, _prior: Option<&Live<Self>>) -> Result<()> {
        let images = context.collection::<Self>()?;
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

/// Whether `reported` is `wanted` pinned to a digest. Pinning may also drop the tag.
fn is_pinned_form(reported: &str, wanted: &str) -> bool {
    let Some((name, digest)) = reported.split_once('@') else { return false };
    let (wanted_name, wanted_digest) = wanted.split_once('@').unwrap_or((wanted, digest));
    // A colon before the last slash belongs to the registry's port.
    let untagged = wanted_name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map(|(repository, _)| repository);
    digest == wanted_digest && (name == wanted_name || Some(name) == untagged)
}

#[cfg(test)]
mod tests {
    use super::is_pinned_form;

    #[test]
    fn tells_a_pinned_reference_from_another_one() {
        for (reported, wanted, same) in [
            ("r.test/app:1@sha256:a", "r.test/app:1", true),
            ("r.test/app@sha256:a", "r.test/app:1", true),
            ("r.test/app@sha256:a", "r.test/app:1@sha256:a", true),
            ("r.test:5000/app@sha256:a", "r.test:5000/app", true),
            ("r.test@sha256:a", "r.test:5000/app", false),
            ("r.test/app:2@sha256:a", "r.test/app:1", false),
            ("r.test/app@sha256:b", "r.test/app@sha256:a", false),
            ("r.test/app", "r.test/app:1", false),
        ] {
            assert_eq!(is_pinned_form(reported, wanted), same, "{reported} for {wanted}");
        }
    }
}
