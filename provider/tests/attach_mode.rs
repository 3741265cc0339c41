use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use agentcloud_protocol::codec::encode;
use agentcloud_protocol::proto::CheckRequest;
use agentcloud_protocol::proto::resource_provider_client::ResourceProviderClient;
use tonic::transport::Endpoint;

#[tokio::test]
async fn with_no_engine_it_outlives_its_stdin_and_warns_on_stderr() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pulumi-resource-agentcloud"));
    let mut plugin = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(plugin.stdin.take());
    let port = BufReader::new(plugin.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let channel = Endpoint::from_shared(format!("http://127.0.0.1:{port}")).unwrap().connect_lazy();
    let request = CheckRequest { news: Some(encode([("typo".into(), "x".into())].into())), ..Default::default() };
    let reply = ResourceProviderClient::new(channel).check_config(request).await;

    plugin.kill().unwrap();
    let said = String::from_utf8(plugin.wait_with_output().unwrap().stderr).unwrap();
    reply.unwrap();
    assert!(said.starts_with("warning: agentcloud:typo is ignored"), "{said}");
}
