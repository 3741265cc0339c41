//! What packaging refuses before it needs any tool.

use std::fs;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

const TARBALL: &str = "sl-testing-ac-pulumi-1.2.3.tgz";

#[test]
fn a_bad_version_url_or_platform_is_refused() {
    for (arguments, message) in [
        (
            "--version v1.2",
            "'v1.2' for '--version <VERSION>': unexpected character 'v' while parsing major version number; \
             a version looks like 1.2.3 or 1.2.3-rc.1",
        ),
        (
            "--version 1.2.3+build",
            "'1.2.3+build' for '--version <VERSION>': npm drops what follows a +, so the versions would differ",
        ),
        (
            "--version 1.2.3 --plugin-download-url file:/x",
            "'file:/x' for '--plugin-download-url <URL>': Pulumi downloads only from https://, http://, github://, gitlab://",
        ),
        (
            "--version 1.2.3 --repository git@example.com:team/provider.git",
            "'git@example.com:team/provider.git' for '--repository <URL>': \
             it is also the package's home page, so it has to be a web address, such as https://HOST/PATH",
        ),
        (
            "--version 1.2.3 --platforms linux-x64,win32-x64",
            "'win32-x64' for '--platforms <LIST>': the platforms are darwin-arm64,darwin-x64,linux-arm64,linux-x64",
        ),
    ] {
        let out = tempfile::tempdir().unwrap();
        let mut packaging = cargo_bin_cmd!("agentcloud-packaging");
        packaging.args(["package", "--out"]).arg(out.path()).args(arguments.split(' '));
        packaging
            .assert()
            .code(2)
            .stderr(format!("error: invalid value {message}\n\nFor more information, try '--help'.\n"));
    }
}

#[test]
fn a_bad_map_is_refused_with_its_line_before_anything_is_built() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bad.toml"), "\u{feff}[paging]\r\nlimit = 5\r\n").unwrap();
    for (file, problem) in
        [("bad.toml", "line 2: paging.limit must be a string"), ("missing.toml", "it cannot be read: No such file")]
    {
        let mut packaging = cargo_bin_cmd!("agentcloud-packaging");
        packaging.current_dir(&folder).args(["package", "--version", "1.2.3", "--out", "out", "--api-map", file]);
        let stderr = String::from_utf8(packaging.assert().code(2).get_output().stderr.clone()).unwrap();
        assert!(
            stderr.starts_with(&format!("error: invalid value '{file}' for '--api-map <FILE>': {problem}")),
            "{stderr}"
        );
        assert!(!folder.path().join("out").exists());
    }
}

/// A tarball that holds only this manifest.
fn tarball(manifest: &str) -> Vec<u8> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::none()));
    let mut header = tar::Header::new_gnu();
    header.set_size(manifest.len() as u64);
    archive.append_data(&mut header, "package/package.json", manifest.as_bytes()).unwrap();
    archive.into_inner().unwrap().finish().unwrap()
}

fn gate(tarball: &[u8], listed: &[u8]) -> Assert {
    let out = tempfile::tempdir().unwrap();
    fs::write(out.path().join(TARBALL), tarball).unwrap();
    fs::write(out.path().join("SHA256SUMS"), format!("{}  {TARBALL}\n", hex::encode(Sha256::digest(listed)))).unwrap();
    let mut packaging = cargo_bin_cmd!("agentcloud-packaging");
    packaging
        .env("RUST_LIB_BACKTRACE", "0")
        .args(["gate", "--no-build", "--version", "1.2.3", "--out"])
        .arg(out.path());
    packaging.assert().code(1)
}

#[test]
fn the_gate_says_why_a_release_fails() {
    let empty = tarball("{}");
    let private = tarball(r#"{"private": true}"#);
    gate(&empty, &private).stderr(format!("Error: {TARBALL} does not match SHA256SUMS\n"));
    gate(&private, &private).stderr("Error: the package is private\n");
    let stderr = String::from_utf8(gate(&empty, &empty).get_output().stderr.clone()).unwrap();
    assert!(stderr.starts_with("Error: the tarball lacks package/bin/"), "{stderr}");
}
