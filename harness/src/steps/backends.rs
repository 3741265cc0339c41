//! The backend that the platform names, and the people who share it.

use anyhow::{Result, bail, ensure};
use cucumber::{given, then, when};
use reqwest::Method;
use serde_json::json;

use super::infra::TEMPORARY;
use crate::backends::Backend;
use crate::backends::postgres::Postgres;
use crate::backends::s3::{self, Bucket};
use crate::backends::service::{Service, token_of};
use crate::pattern::expect;
use crate::suite::is_strict;
use crate::world::World;

async fn name_backend(world: &mut World, url: String) -> Result<()> {
    // The command has to ignore this one.
    let unwanted = world.folder.join("unwanted-backend");
    std::fs::create_dir_all(&unwanted)?;
    world.environment.insert("PULUMI_BACKEND_URL".into(), format!("file://{}", unwanted.display()));
    world.environment.insert("AC_ALLOW_UNSIGNED".into(), "1".into());
    world.environment.remove("PULUMI_DEBUG_COMMANDS");
    std::fs::create_dir_all(world.folder.join(TEMPORARY))?;
    world.environment.insert("TMPDIR".into(), world.folder.join(TEMPORARY).display().to_string());
    world.platform.control(Method::PATCH, "settings", json!({"backend_url": url})).await?;
    world.variables.insert("backend".into(), url);
    Ok(())
}

/// The harness reads state from the same place.
async fn use_backend(world: &mut World, backend: Backend) -> Result<()> {
    let url = world.backend.insert(backend).url().to_owned();
    name_backend(world, url).await
}

#[given("the platform names a file backend")]
async fn file_backend(world: &mut World) -> Result<()> {
    name_backend(world, format!("file://{}/backend", world.folder.display())).await
}

#[given("the platform names a PostgreSQL backend, with a password in its URL")]
async fn postgres_backend(world: &mut World) -> Result<()> {
    let Some(programs) = Postgres::find_programs() else {
        ensure!(!is_strict(), "PostgreSQL is not installed, and AC_CONFORMANCE_STRICT demands it");
        println!("PostgreSQL is not installed, so this scenario uses a file backend.");
        return file_backend(world).await;
    };
    let server = tokio::task::spawn_blocking(|| Postgres::start(programs)).await??;
    use_backend(world, Backend::Postgres(server)).await
}

#[given("the platform names an S3 bucket, to which I have a key")]
async fn bucket(world: &mut World) -> Result<()> {
    let bucket = Bucket::start(world.suite.tools.folder("s3")?).await?;
    let key = [("AWS_ACCESS_KEY_ID", s3::KEY_ID), ("AWS_SECRET_ACCESS_KEY", s3::SECRET_KEY)];
    world.environment.extend(key.map(|(name, value)| (name.into(), value.into())));
    use_backend(world, Backend::S3(bucket.into())).await
}

#[given("the platform names a Pulumi service, where ada and ben are members of acme, and eve is not")]
async fn start_service(world: &mut World) -> Result<()> {
    use_backend(world, Backend::Service(Service::start().await?)).await
}

fn service(world: &World) -> Result<&Service> {
    match &world.backend {
        Some(Backend::Service(service)) => Ok(service),
        _ => bail!("the platform names no Pulumi service"),
    }
}

/// Each has a Pulumi home of their own, and all share the checkout.
#[given(regex = r"^I am (ada|ben|eve)$")]
#[when(regex = r"^I am (ada|ben|eve)$")]
fn log_in(world: &mut World, user: String) {
    world.environment.insert("PULUMI_ACCESS_TOKEN".into(), token_of(&user));
    world.environment.insert("PULUMI_HOME".into(), format!("{}/pulumi-home-of-{user}", world.folder.display()));
}

#[given(regex = r#"^the ESC environment "(.+?)" has (\{.*\})$"#)]
#[when(regex = r#"^the ESC environment "(.+?)" has (\{.*\})$"#)]
fn set_environment(world: &mut World, name: String, values: String) -> Result<()> {
    service(world)?.set_environment(&name, world.yaml(&values)?);
    Ok(())
}

#[then(regex = r"^the service's stacks are (\[.*\])$")]
fn has_stacks(world: &mut World, expected: String) -> Result<()> {
    expect(&world.yaml(&expected)?, &service(world)?.stacks().into())
}
