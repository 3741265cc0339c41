//! Single gRPC calls, with their replies as the result.

use anyhow::Result;
use cucumber::when;
use serde_json::json;
use tonic::Status;

use crate::catalog::token;
use crate::grpc::proto::check_request::AutonamingOptions;
use crate::grpc::proto::check_request::autonaming_options::Mode;
use crate::grpc::proto::list_response::Response;
use crate::grpc::proto::*;
use crate::grpc::{Plugin, accept, from_struct, literal, to_struct, urn};
use crate::outcome::Ending;
use crate::world::World;
use crate::{Json, text};

#[when(regex = r"^I call ([A-Z]\w+) on (\w+) with (\{.*\})(, which fails(?: with \w+)?)?$")]
pub async fn call(world: &mut World, method: String, subject: String, request: String, ending: Ending) -> Result<()> {
    let request = literal(&world.yaml(&request)?);
    let plugin = world.plugin().await?;
    world.last =
        world.with_plugin(&plugin, &method, async |_, _| dispatch(&plugin, &method, &subject, &request).await).await?;
    world.last.ended_in(&ending)
}

pub async fn dispatch(plugin: &Plugin, method: &str, subject: &str, request: &Json) -> Result<Json, Status> {
    let mut client = plugin.client();
    let urn = urn(subject, "example");
    let part = |name: &str| to_struct(&request[name]);
    Ok(match method {
        "Check" => {
            let autonaming = Mode::from_str_name(text(&request["autonaming"]))
                .map(|mode| AutonamingOptions { mode: mode.into(), proposed_name: text(&request["proposed"]).into() });
            let random_seed = text(&request["seed"]).into();
            let reply = client
                .check(CheckRequest { urn, olds: part("olds"), news: part("news"), random_seed, autonaming })
                .await?
                .into_inner();
            accept(&reply.failures)?;
            from_struct(reply.inputs)
        }
        "Read" => {
            let request = ReadRequest {
                id: text(&request["id"]).into(),
                urn,
                properties: part("state"),
                inputs: part("inputs"),
                timeout: 0.0,
            };
            let reply = client.read(request).await?.into_inner();
            json!({"id": reply.id, "outputs": from_struct(reply.properties), "inputs": from_struct(reply.inputs)})
        }
        "Diff" => {
            let id = text(&request["id"]).into();
            let olds = part("state");
            let old_inputs = part("olds");
            let news = part("news");
            let reply = client.diff(DiffRequest { id, urn, olds, old_inputs, news, ignore_changes: vec![] }).await?;
            json!({"changed": reply.into_inner().diffs})
        }
        "Delete" => {
            let id = text(&request["id"]).into();
            client.delete(DeleteRequest { id, urn, properties: part("state"), timeout: 0.0 }).await?;
            json!({})
        }
        "Invoke" => {
            let reply =
                client.invoke(InvokeRequest { tok: token(subject), args: to_struct(request) }).await?.into_inner();
            accept(&reply.failures)?;
            let mut result = from_struct(reply.r#return);
            result["count"] = crate::items(&result["items"]).len().into();
            result
        }
        "List" => {
            let number = |name: &str| request[name].as_i64().unwrap_or_default();
            let limit = number("limit");
            let page_size = number("pageSize");
            let mut list = ListRequest {
                token: token(subject),
                query: part("query"),
                limit,
                page_size,
                continuation_token: String::new(),
            };
            let mut results = Vec::new();
            let mut pages = 0;
            let mut computed = false;
            while pages == 0 || !list.continuation_token.is_empty() {
                let mut stream = client.list(list.clone()).await?.into_inner();
                list.continuation_token.clear();
                pages += 1;
                while let Some(response) = stream.message().await?.and_then(|message| message.response) {
                    match response {
                        Response::Result(found) => results.push(json!({"id": found.id, "name": found.name})),
                        Response::Continuation(more) => list.continuation_token = more.continuation_token,
                        Response::Computed(_) => computed = true,
                    }
                }
            }
            json!({"count": results.len(), "results": results, "pages": pages, "computed": computed})
        }
        other => panic!("no step makes the call {other}"),
    })
}
