//! What the plugin and the programs that call it share: Pulumi's messages, values and IDs.

pub mod codec;
mod id;
mod value;

pub use id::{Id, PLACEHOLDER, split_urn};
pub use value::{INTERNAL, Properties, Value, is_internal};

/// Pulumi's plugin protocol.
pub mod proto {
    tonic::include_proto!("pulumirpc");
}

/// The details that a gRPC status can carry.
pub mod rpc {
    tonic::include_proto!("google.rpc");
}
