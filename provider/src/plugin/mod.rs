//! The gRPC service and the life of the process. The only code that knows protobuf types.

mod engine;
mod host;
mod process;
mod registry;
mod release;
mod replies;
mod reporter;
mod schema;
mod secret_keys;
mod service;
mod trace;

pub use process::run;
pub use release::Release;
pub use schema::schema;
