//! A bucket on a MinIO server, which checks each request's signature as S3 does.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use agentcloud_toolbox::{Run, read_tree};
use anyhow::{Result, ensure};
use regex::Regex;
use tempfile::TempDir;

use crate::shell::eventually;

pub const KEY_ID: &str = "suite";
pub const SECRET_KEY: &str = "hush-s3-secret-key";
const BUCKET: &str = "state";
const REGION: &str = "us-east-1";

pub struct Bucket {
    /// It is killed when it is dropped.
    _server: tokio::process::Child,
    _data: TempDir,
    curl: PathBuf,
    /// For plain HTTP requests.
    address: String,
    /// For Pulumi.
    pub url: String,
}

impl Bucket {
    /// `programs` is the folder that has `minio` and `curl`.
    pub async fn start(programs: &Path) -> Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        let data = tempfile::tempdir()?;
        let server = tokio::process::Command::new(programs.join("minio"))
            .args(["server", "--quiet", "--address", &socket.to_string(), "objects"])
            .current_dir(&data)
            .env_clear()
            .env("HOME", data.path())
            .envs([("MINIO_ROOT_USER", KEY_ID), ("MINIO_ROOT_PASSWORD", SECRET_KEY)])
            // It would look for a newer release, and serve a web console on a further port.
            .envs([("MINIO_UPDATE", "off"), ("MINIO_BROWSER", "off")])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()?;
        let bucket = Self {
            _server: server,
            _data: data,
            curl: programs.join("curl"),
            address: format!("http://{socket}/{BUCKET}"),
            url: format!("s3://{BUCKET}?endpoint=http://{socket}&s3ForcePathStyle=true&region={REGION}"),
        };
        let make = async || Ok(bucket.signed_request().args(["--request", "PUT", &bucket.address]).run().is_ok());
        eventually("MinIO to make the bucket", make).await?;
        Ok(bucket)
    }

    pub fn files(&self) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
        let listing = self.signed_request().arg(&self.address).run()?;
        ensure!(listing.contains("<IsTruncated>false<"), "the bucket has more than one page of objects");
        let copies = tempfile::tempdir()?;
        let mut download = self.signed_request();
        download.current_dir(&copies).arg("--create-dirs");
        for found in Regex::new("<Key>([^<]+)</Key>")?.captures_iter(&listing) {
            download.args(["--output", &found[1], &format!("{}/{}", self.address, &found[1])]);
        }
        if listing.contains("<Key>") {
            download.run()?;
        }
        read_tree(copies.path())
    }

    fn signed_request(&self) -> Command {
        let mut curl = Command::new(&self.curl);
        curl.env_clear().args(["--disable", "--silent", "--show-error", "--fail"]);
        curl.args(["--aws-sigv4", &format!("aws:amz:{REGION}:s3"), "--user", &format!("{KEY_ID}:{SECRET_KEY}")]);
        curl
    }
}
