//! `.ci/publish`, against stand-ins for `gh` and `npm` that keep their state in a folder.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use agentcloud_toolbox::{read_tree, repository, search_path};
use assert_cmd::Command;
use assert_cmd::assert::Assert;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const COMMIT: &str = "c0ffee";

/// Each request is a `step`. The one that `FAULT` names fails, "before" or "after" it takes effect.
const PRELUDE: &str = r#"#!/usr/bin/env bash
set -eu
shopt -s nullglob
cd "$STATE"
refuse() { echo "$*" >&2; exit 1; }
step() {
  count=$(($(<steps) + 1))
  echo "$count" >steps
  [[ $FAULT != "before $count" ]] || refuse "injected fault"
  "$@"
  [[ $FAULT != "after $count" ]] || refuse "injected fault"
}
"#;

/// Releases are immutable once they are published.
const GH: &str = r#"
release=github/$3
list() { for each in github/*; do [[ $1 == published && -e $each/draft ]] || echo "${each#*/}"; done; }
create() { mkdir "$release" "$release/assets"; touch "$release/draft"; }
upload() { [[ -e $release/draft ]] || refuse "immutable release"; cp "$1" "$release/assets"; }
publish() { rm "$release/draft"; echo -n "$*" >"$release/flags"; }
download() { mkdir "$1"; cp "$release"/assets/* "$1"; }
case "$*" in
  "release list --limit 10000 --json tagName --jq .[].tagName") step list all ;;
  "release list --limit 10000 --json tagName --jq .[].tagName --exclude-drafts") step list published ;;
  "release create $3 --draft --verify-tag --generate-notes") step create ;;
  "release upload $3 --clobber "*) for file in "${@:5}"; do step upload "$file"; done ;;
  "release edit $3 --draft=false "*) step publish "${@:5}" ;;
  "release download $3 --dir "*) step download "$5" ;;
  *) refuse "unknown: gh $*" ;;
esac
"#;

/// A version is taken for good, and is hidden while it is being scanned.
const NPM: &str = r#"
versions() {
  [[ -d npm ]] || refuse "E404"
  echo -n '["0.0.0"'
  for each in npm/*; do [[ -e $each/scanning ]] || echo -n ", \"${each#*/}\""; done
  echo ']'
}
shasum() { sha1sum <"npm/$1/tarball" | cut -d ' ' -f 1; }
publish() {
  version=$(basename "${1##*/sl-testing-ac-pulumi-}" .tgz)
  [[ ! -e npm/$version ]] || refuse "E409"
  mkdir "npm/$version"
  cp "$1" "npm/$version/tarball"
  touch "npm/$version/scanning"
  echo -n "$2" >"npm/$version/tag"
}
case "$*" in
  "view @sl-testing/ac-pulumi versions --json") step versions ;;
  "view @sl-testing/ac-pulumi@"*" dist.shasum") step shasum "${2##*@}" ;;
  "publish $2 --access public --tag "*) step publish "$2" "$6" ;;
  *) refuse "unknown: npm $*" ;;
esac
"#;

/// Waiting ends npm's scans, unless they are held.
const SLEEP: &str = "[[ -e held ]] || rm -f npm/*/scanning";

struct Services(TempDir);

impl Services {
    fn new() -> Self {
        let services = Self(tempfile::tempdir().unwrap());
        fs::create_dir(services.path("npm")).unwrap();
        fs::create_dir(services.path("github")).unwrap();
        for (name, script) in [("bin/gh", GH), ("bin/npm", NPM), ("bin/sleep", SLEEP)] {
            services.write(name, &format!("{PRELUDE}{script}"));
            fs::set_permissions(services.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        }
        services
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, content: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Each `label` gives every file other bytes, as building again does.
    fn build(&self, version: &str, label: &str) -> PathBuf {
        let folder = format!("{label} build of {version}");
        let mut checksums = String::new();
        for name in [format!("pulumi-resource-agentcloud-v{version}-linux-amd64.tar.gz"), tarball(version)] {
            let content = format!("{label} {name}");
            self.write(&format!("{folder}/{name}"), &content);
            checksums += &format!("{}  {name}\n", hex::encode(Sha256::digest(content)));
        }
        self.write(&format!("{folder}/SHA256SUMS"), &checksums);
        self.path(&folder)
    }

    fn run(&self, tag: &str, commit: &str, build: &Path, fault: &str) -> Assert {
        self.write("steps", "0");
        Command::new(repository().join(".ci/publish"))
            .args([tag, commit])
            .arg(build)
            .env_clear()
            .env("PATH", search_path([self.path("bin")]).unwrap())
            .env("STATE", self.0.path())
            .env("FAULT", fault)
            .assert()
    }

    fn publish(&self, version: &str, label: &str) -> Assert {
        self.run(&format!("v{version}"), COMMIT, &self.build(version, label), "")
    }

    fn is_on_github(&self, version: &str) -> bool {
        self.path(&format!("github/v{version}/flags")).exists()
    }

    fn state(&self) -> [BTreeMap<PathBuf, Vec<u8>>; 2] {
        ["github", "npm"].map(|service| read_tree(&self.path(service)).unwrap_or_default())
    }

    fn assert_both_have(&self, version: &str, label: &str) {
        let mut expected = read_tree(&self.build(version, label)).unwrap();
        expected.insert("COMMIT".into(), format!("{COMMIT}\n").into());
        assert!(self.is_on_github(version));
        assert_eq!(read_tree(&self.path(&format!("github/v{version}/assets"))).unwrap(), expected);
        assert_eq!(self.read(&format!("npm/{version}/tarball")), format!("{label} {}", tarball(version)));
    }

    fn assert_refuses(&self, attempt: impl FnOnce() -> Assert, message: &str) {
        let before = self.state();
        assert_fails(attempt(), message);
        assert_eq!(self.state(), before);
    }
}

fn tarball(version: &str) -> String {
    format!("sl-testing-ac-pulumi-{version}.tgz")
}

fn assert_fails(attempt: Assert, message: &str) {
    let said = String::from_utf8_lossy(&attempt.code(1).get_output().stderr).into_owned();
    assert!(said.contains(message), "{said}");
}

#[test]
fn after_a_failure_at_any_step_another_run_leaves_one_build_in_both_places() {
    let undisturbed = Services::new();
    undisturbed.publish("1.2.3", "first").success();
    undisturbed.assert_both_have("1.2.3", "first");
    let steps: u32 = undisturbed.read("steps").trim().parse().unwrap();
    for fault in (1..=steps).flat_map(|step| [format!("before {step}"), format!("after {step}")]) {
        // Running the failed jobs again brings the same build, and running all jobs brings another.
        for again in ["first", "second"] {
            println!("fault {fault}, then the {again} build");
            let services = Services::new();
            let broken = services.run("v1.2.3", COMMIT, &services.build("1.2.3", "first"), &fault);
            assert!(String::from_utf8_lossy(&broken.get_output().stderr).contains("injected fault"));
            let winner = if services.is_on_github("1.2.3") { "first" } else { again };
            let scanning = services.path("npm/1.2.3/scanning");
            if scanning.exists() {
                broken.failure();
                services.assert_refuses(|| services.publish("1.2.3", again), "run again later");
                fs::remove_file(scanning).unwrap();
            }
            services.publish("1.2.3", again).success();
            services.assert_both_have("1.2.3", winner);
            assert_eq!(services.read("npm/1.2.3/tag"), "latest");
        }
    }
}

#[test]
fn only_the_highest_stable_version_becomes_latest() {
    let services = Services::new();
    services.write("github/v9.0.0/draft", "");
    for (version, dist_tag, flags) in [
        ("1.9.0-rc.1", "next", "--prerelease=true --latest=false"),
        ("1.9.0", "latest", "--prerelease=false --latest=true"),
        ("2.0.0-rc.1", "next", "--prerelease=true --latest=false"),
        ("1.10.0", "latest", "--prerelease=false --latest=true"),
        ("1.9.1", "previous", "--prerelease=false --latest=false"),
    ] {
        services.publish(version, "first").success();
        services.assert_both_have(version, "first");
        assert_eq!(services.read(&format!("npm/{version}/tag")), dist_tag, "{version}");
        assert_eq!(services.read(&format!("github/v{version}/flags")), flags, "{version}");
    }
}

#[test]
fn a_version_that_npm_holds_back_is_not_reported_as_released() {
    let services = Services::new();
    services.write("held", "");
    assert_fails(services.publish("1.2.3", "first"), "npm took 1.2.3, but does not show it after 30 minutes");
    fs::remove_file(services.path("npm/1.2.3/scanning")).unwrap();
    services.publish("1.2.3", "second").success();
    services.assert_both_have("1.2.3", "first");
}

#[test]
fn a_deleted_release_comes_back_only_with_the_build_that_npm_has() {
    let services = Services::new();
    services.publish("1.2.3", "first").success();
    fs::remove_dir_all(services.path("github/v1.2.3")).unwrap();
    services.assert_refuses(|| services.publish("1.2.3", "second"), "npm has another build of 1.2.3");
    services.publish("1.2.3", "first").success();
    services.assert_both_have("1.2.3", "first");
}

#[test]
fn what_was_changed_by_hand_is_reported_and_left_alone() {
    for (file, message) in [
        ("npm/1.2.3/tarball", "npm has another build of 1.2.3"),
        ("github/v1.2.3/assets/sl-testing-ac-pulumi-1.2.3.tgz", "the release v1.2.3 does not hold a whole build"),
    ] {
        let services = Services::new();
        services.publish("1.2.3", "first").success();
        services.write(file, "something else");
        services.assert_refuses(|| services.publish("1.2.3", "first"), message);
    }
}

#[test]
fn a_release_that_was_published_without_files_is_refused() {
    let services = Services::new();
    services.write("github/v1.2.3/flags", "");
    services.assert_refuses(|| services.publish("1.2.3", "first"), "If it was published by hand, delete it");
}

#[test]
fn a_moved_tag_does_not_send_the_earlier_commit_to_npm() {
    let services = Services::new();
    services.publish("1.2.3", "first").success();
    fs::remove_dir_all(services.path("npm/1.2.3")).unwrap();
    let build = services.build("1.2.3", "second");
    services.assert_refuses(|| services.run("v1.2.3", "decade", &build, ""), "was not built from decade");
}

#[test]
fn nothing_is_published_until_the_package_exists_on_npm() {
    let services = Services::new();
    fs::remove_dir(services.path("npm")).unwrap();
    services.assert_refuses(|| services.publish("1.2.3-rc.1", "first"), "If the package is new");
}

#[test]
fn a_bad_tag_or_a_damaged_build_is_refused() {
    let services = Services::new();
    let build = services.build("1.2.3", "first");
    services.assert_refuses(|| services.run("v1.2", COMMIT, &build, ""), "the tag v1.2 does not look like v1.2.3");
    services.assert_refuses(|| services.run("v1.2.4", COMMIT, &build, ""), "does not hold a whole build of 1.2.4");
    fs::write(build.join(tarball("1.2.3")), "cut short").unwrap();
    services.assert_refuses(|| services.run("v1.2.3", COMMIT, &build, ""), "does not hold a whole build of 1.2.3");
}
