use std::time::Duration;

use crate::model::{Context, Live, Resource, resource};
use agentcloud_api::Result;

/// What used the image may still be shutting down.
const DELETE_RETRIES: usize = 10;
const DELETE_PAUSE: Duration = Duration::from_secs(1);

resource! {
    /// A container image, built from a Dockerfile or taken from a registry. Each change yields a new version.
    Image { id_type: "image", collection: "images", id_output: image_id }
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
        registry_ref: Option<String>,
    }
    outputs {
        /// The newest version that is ready.
        latest_version_id: Option<String> => [changes_on_update],
    }
}

impl Resource for Image {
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

    async fn delete(context: &Context, id: &str, _prior: Option<&Live<Self>>) -> Result<()> {
        let images = context.collection::<Self>()?;
        let mut retries = 0;
        while let Err(error) = images.delete(id).await {
            if !error.is_api_status(409) {
                return Err(error);
            }
            if retries == DELETE_RETRIES {
                let hint = "delete or change what uses the image first; a service that runs it needs `dependsOn` on it";
                return Err(error.hint(hint));
            }
            retries += 1;
            context.progress("waiting until the image is no longer in use");
            context.pause(DELETE_PAUSE).await?;
        }
        if retries > 0 {
            // Pulumi leaves the last progress line on display.
            context.progress("the image is no longer in use");
        }
        Ok(())
    }
}

/// Pinning adds a digest, and may drop the tag.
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
