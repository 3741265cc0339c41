//! Talks to the provider's binary directly: for wide matrices, and for what the CLI hides.

mod descriptors;
mod driver;
mod plugin;
mod values;

pub use descriptors::protocol_differences;
pub use driver::{Driver, accept};
pub use plugin::Plugin;
pub use values::{from_struct, literal, to_struct};

pub mod proto {
    tonic::include_proto!("pulumirpc");
}

pub fn urn(type_name: &str, name: &str) -> String {
    format!("urn:pulumi:dev::shop::{}::{name}", crate::catalog::token(type_name))
}
