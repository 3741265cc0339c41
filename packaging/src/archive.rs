//! Gzipped tars that are the same for the same files.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::PathBuf;

use anyhow::Result;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// The time that npm gives all packed files.
pub const TIMESTAMP: u64 = 499_162_500;

fn is_program(content: &[u8]) -> bool {
    [&b"#!"[..], b"\x7fELF", b"\xcf\xfa\xed\xfe"].iter().any(|magic| content.starts_with(magic))
}

pub fn pack(files: &Files, prefix: &str, compression: Compression) -> Result<Vec<u8>> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), compression));
    for (path, content) in files {
        let mut header = tar::Header::new_ustar();
        header.set_size(content.len() as u64);
        header.set_mode(if is_program(content) { 0o755 } else { 0o644 });
        header.set_mtime(TIMESTAMP);
        header.set_uid(0);
        header.set_gid(0);
        tar.append_data(&mut header, PathBuf::from(prefix).join(path), &content[..])?;
    }
    Ok(tar.into_inner()?.finish()?)
}

pub fn unpack(archive: &[u8]) -> Result<Files> {
    let mut files = Files::new();
    for entry in tar::Archive::new(GzDecoder::new(archive)).entries()? {
        let mut entry = entry?;
        let path = entry.path()?.into_owned();
        entry.read_to_end(files.entry(path).or_default())?;
    }
    Ok(files)
}

pub fn sha256(content: &[u8]) -> String {
    hex::encode(Sha256::digest(content))
}
