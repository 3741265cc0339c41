//! The remote backends that a scenario can keep its stacks on. Each listens on loopback, for that scenario alone.

pub mod postgres;
pub mod s3;
pub mod service;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

pub enum Backend {
    Postgres(postgres::Postgres),
    S3(Box<s3::Bucket>),
    Service(service::Service),
}

impl Backend {
    pub fn url(&self) -> &str {
        match self {
            Self::Postgres(server) => &server.url,
            Self::S3(bucket) => &bucket.url,
            Self::Service(service) => &service.url,
        }
    }

    /// What Pulumi keeps in it, by the paths that a file backend would have.
    pub fn files(&self) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
        match self {
            Self::Postgres(server) => server.files(),
            Self::S3(bucket) => bucket.files(),
            Self::Service(service) => Ok(service.files()),
        }
    }
}
