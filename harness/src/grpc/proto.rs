//! The messages and services of Pulumi's protocol, as `build.rs` generates them.

tonic::include_proto!("pulumirpc");
