//! Calls back to the engine and to its collector of traces.

use std::time::Duration;

use tonic::transport::{Channel, Endpoint};

/// An engine or collector that hangs must not hold up the work.
pub const SIDE_CALL_TIMEOUT: Duration = Duration::from_secs(2);

/// A channel to a `host:port` that the engine named. It connects on first use.
pub fn channel_to(address: &str) -> Option<Channel> {
    let address = address.split_once("://").map_or(address, |(_, rest)| rest);
    Some(Endpoint::from_shared(format!("http://{address}")).ok()?.connect_lazy())
}
