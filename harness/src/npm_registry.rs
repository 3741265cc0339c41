//! A registry on loopback with the npm packages that the toolbox pins, so that `npm install` runs as users run it.

use std::collections::HashMap;
use std::fs;
use std::net::Ipv4Addr;
use std::path::PathBuf;

use agentcloud_toolbox::node;
use anyhow::Result;
use axum::Router;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::routing::get;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::process::Command;

use crate::{Json, members, text};

/// Returns its URL.
pub async fn start() -> Result<String> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let url = format!("http://{}", listener.local_addr()?);
    let folders = package_folders()?;
    let mut packages = HashMap::<String, Json>::new();
    for (index, folder) in folders.iter().enumerate() {
        let mut manifest: Json = serde_json::from_slice(&fs::read(folder.join("package.json"))?)?;
        manifest["dist"] = json!({"tarball": format!("{url}/tarballs/{index}")});
        let package = packages.entry(text(&manifest["name"]).into()).or_default();
        package["name"] = manifest["name"].clone();
        package["versions"][text(&manifest["version"])] = manifest.clone();
    }

    let describe =
        async move |Path(name): Path<String>| packages.get(&name).cloned().map(axum::Json).ok_or(StatusCode::NOT_FOUND);
    let pack = async move |Path(index): Path<usize>| {
        let mut tar = Command::new("tar");
        tar.current_dir(folders.get(index).ok_or(StatusCode::NOT_FOUND)?);
        let packed = tar.args(["-cf", "-", "--exclude=./node_modules", "."]).output().await;
        packed.map(|packed| packed.stdout).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
    };
    let routes = Router::new().route("/{name}", get(describe)).route("/tarballs/{index}", get(pack));
    tokio::spawn(async { axum::serve(listener, routes).await });
    Ok(url)
}

/// npm lists what it has installed in a hidden lockfile.
fn package_folders() -> Result<Vec<PathBuf>> {
    let modules = node::modules()?;
    let installed: Json = serde_json::from_slice(&fs::read(modules.join(".package-lock.json"))?)?;
    Ok(members(&installed["packages"]).map(|(path, _)| modules.with_file_name(path)).collect())
}
