//! What stands between the provider and the API, or beside it.

use std::io::Write;
use std::net::SocketAddr;

use anyhow::{Context, Result, ensure};
use cucumber::{given, then};

use crate::platform::{Platform, proxy, tls};
use crate::world::World;

/// Returns the address of the HTTPS server, and adds its authority to the file.
async fn behind_tls(world: &World, name: &str, http2: bool, upstream: SocketAddr, file: &str) -> Result<SocketAddr> {
    let (address, authority) = tls::serve(name, http2, upstream).await?;
    std::fs::File::options()
        .create(true)
        .append(true)
        .open(world.project.join(file))?
        .write_all(authority.as_bytes())?;
    Ok(address)
}

#[given(regex = r#"^the API is served over HTTPS( with HTTP/2)?, certified for "(.+)" by the authority in "(.+)"$"#)]
async fn https(world: &mut World, http2: String, name: String, file: String) -> Result<()> {
    let address = behind_tls(world, &name, !http2.is_empty(), world.platform.address(), &file).await?;
    world.environment.insert("AC_API_URL".into(), format!("https://{address}"));
    Ok(())
}

/// Sets `{{proxy}}` to its address.
#[given(
    regex = r#"^only a proxy with a password leads to the API(?:, and speaks HTTPS under the authority in "(.+)")?$"#
)]
async fn behind_proxy(world: &mut World, file: String) -> Result<()> {
    let url = world.environment["AC_API_URL"].clone();
    let (scheme, upstream) = url.split_once("://").context("the API has no URL")?;
    let mut address = proxy::serve(upstream.parse()?).await?;
    if !file.is_empty() {
        address = behind_tls(world, "127.0.0.1", true, address, &file).await?;
    }
    world.environment.insert("AC_API_URL".into(), format!("{scheme}://api.agentcloud.test"));
    world.variables.insert("proxy".into(), address.to_string());
    Ok(())
}

#[given("another server is listening")]
async fn bystander(world: &mut World) -> Result<()> {
    let server = world.bystander.insert(Platform::fake().await?);
    world.variables.insert("elsewhere".into(), server.url());
    Ok(())
}

#[then("the other server has had no request")]
async fn bystander_is_idle(world: &mut World) -> Result<()> {
    let requests = world.bystander.as_ref().ok_or_else(|| anyhow::anyhow!("there is none"))?.peek_requests().await?;
    ensure!(requests.is_empty(), "it had {requests:?}");
    Ok(())
}
