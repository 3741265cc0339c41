//! The gRPC service and the life of the process. The only code that knows protobuf types.

mod buffers;
pub mod codec;
mod host;
mod process;
mod registry;
mod replies;
mod reporter;
mod request_log;
mod schema;
mod service;
mod trace;

pub use process::run;
pub use schema::schema;

pub mod proto {
    tonic::include_proto!("pulumirpc");
}
