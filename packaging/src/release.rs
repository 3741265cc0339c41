//! What the command line says about a release.

use std::path::PathBuf;

use clap::Args;
use semver::Version;
use serde_json::{Map, Value};

use crate::platform::{Platform, RELEASED};
use crate::signing;

#[derive(Args)]
pub struct Release {
    /// The one version of the package, the schema and the binaries, such as 1.2.3
    #[arg(long, value_parser = parse_version)]
    pub version: Version,
    /// Where the plugin archives will be hosted
    #[arg(long, value_name = "URL", value_parser = parse_download_url)]
    pub plugin_download_url: Option<String>,
    /// The source repository, which npm's provenance has to match
    #[arg(long, value_name = "URL", value_parser = parse_repository)]
    pub repository: Option<String>,
    /// Who publishes it, as Pulumi's registry is to show them
    #[arg(long, value_name = "NAME")]
    publisher: Option<String>,
    /// Only these platforms, such as linux-x64,darwin-arm64. With fewer than all, the package is marked private
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    platforms: Vec<Platform>,
    #[command(flatten)]
    pub signer: signing::Signer,
    /// Where to write [default: target/package-npm]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// The text of the map to compile in. The gate has no flag for it, as its scenarios speak the assumed API.
    #[arg(skip)]
    pub api_map: Option<String>,
}

impl Release {
    pub fn folder(&self) -> anyhow::Result<PathBuf> {
        Ok(std::path::absolute(
            self.out.clone().unwrap_or_else(|| agentcloud_toolbox::repository().join("target/package-npm")),
        )?)
    }

    pub fn platforms(&self) -> Vec<Platform> {
        RELEASED.into_iter().filter(|platform| self.platforms.is_empty() || self.platforms.contains(platform)).collect()
    }

    /// The fields of the schema that the checked-in one lacks.
    pub fn schema_fields(&self) -> Map<String, Value> {
        let fields = [
            ("version", &Some(self.version.to_string())),
            ("pluginDownloadURL", &self.plugin_download_url),
            ("publisher", &self.publisher),
            ("repository", &self.repository),
            ("homepage", &self.repository),
        ];
        fields.into_iter().filter_map(|(name, value)| Some((name.into(), value.clone()?.into()))).collect()
    }

    pub fn tarball_name(&self) -> String {
        format!("sl-testing-ac-pulumi-{}.tgz", self.version)
    }
}

fn parse_version(text: &str) -> Result<Version, String> {
    match Version::parse(text) {
        Ok(version) if version.build.is_empty() => Ok(version),
        Ok(_) => Err("npm drops what follows a +, so the versions would differ".into()),
        Err(error) => Err(format!("{error}; a version looks like 1.2.3 or 1.2.3-rc.1")),
    }
}

/// As a browser takes it, also from npm's spelling, `git+https://….git`.
fn parse_repository(text: &str) -> Result<String, &'static str> {
    let url = text.trim_start_matches("git+").trim_end_matches('/').trim_end_matches(".git");
    match url.starts_with("https://") || url.starts_with("http://") {
        true => Ok(url.to_owned()),
        false => Err("it is also the package's home page, so it has to be a web address, such as https://HOST/PATH"),
    }
}

fn parse_download_url(text: &str) -> Result<String, String> {
    let known = ["https://", "http://", "github://", "gitlab://"];
    match known.iter().any(|scheme| text.starts_with(scheme)) {
        true => Ok(text.to_owned()),
        false => Err(format!("Pulumi downloads only from {}", known.join(", "))),
    }
}
