//! The command's own backend, and its state file.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use reqwest::Method;
use serde_json::{Value, json};

/// Dropping it kills it, which gives it no chance to save.
struct Fake(Child, String);

impl Drop for Fake {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn command(state: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_agentcloud-fake-api"));
    command.arg("--state").arg(state);
    command
}

impl Fake {
    fn start(command: &mut Command) -> Self {
        let mut fake = Self(command.stdout(Stdio::piped()).spawn().unwrap(), String::new());
        BufReader::new(fake.0.stdout.take().unwrap()).read_line(&mut fake.1).unwrap();
        fake
    }

    async fn call(&self, method: Method, path: &str, body: Value) -> Value {
        _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        let request = client.request(method, format!("{}/{path}", self.1.trim())).bearer_auth("fake-token");
        request.json(&body).send().await.unwrap().error_for_status().unwrap().json().await.unwrap()
    }
}

#[tokio::test]
async fn objects_outlast_a_kill_and_their_work_ends() {
    let folder = tempfile::tempdir().unwrap();
    let state = folder.path().join("my #1.json");
    let fake = Fake::start(&mut command(&state));
    let settings = fake.call(Method::PATCH, "_fake/settings", json!({"provision_ms": 3_600_000})).await;
    assert!(settings["backend_url"].as_str().unwrap().ends_with("/my%20%231.json.backend"));
    let made = fake.call(Method::POST, "v1/projects/prj_demo/databases", json!({"name": "orders"})).await;
    assert_eq!(made["status"], "provisioning");
    assert!(String::from_utf8_lossy(&command(&state).output().unwrap().stderr).contains("another fake is using"));
    drop(fake);

    let fake = Fake::start(&mut command(&state));
    let kept = &fake.call(Method::GET, "_fake/objects", Value::Null).await["prj_demo"]["databases"][0];
    assert_eq!((&kept["id"], &kept["created_at"]), (&made["id"], &made["created_at"]));
    assert_eq!(kept["status"], "ready");
}

#[test]
fn another_kind_of_file_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let state = folder.path().join("package.json");
    std::fs::write(&state, r#"{"name": "app"}"#).unwrap();
    assert!(String::from_utf8_lossy(&command(&state).output().unwrap().stderr).contains("is not a state file"));
    assert_eq!(std::fs::read_to_string(state).unwrap(), r#"{"name": "app"}"#);
}
