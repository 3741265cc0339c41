//! Puts a dialect's request into the assumed API's terms, and the reply into the dialect's.

use axum::http::StatusCode;
use heck::ToLowerCamelCase;
use serde_json::{Value, json};

use crate::dialects::{ANY, Grammar, ObjectPlace, Paging, Place, RequestIdPlace, Words};
use crate::kinds::{KINDS, Kind};
use crate::listing::SKIP;
use crate::log::Exchange;
use crate::refusal::{Refusal, Result};
use crate::store::Object;

const EXCHANGE: &str = "/v1/runtime-auth/exchange";

/// Translates one request, and then its reply.
pub struct Translator {
    grammar: &'static Grammar,
    /// What the route is about: a collection, `exchange` or `backend`. None for an unknown route.
    subject: Option<&'static str>,
    is_list: bool,
}

/// Each assumed route below a project, with its subject.
fn assumed_routes() -> impl Iterator<Item = (&'static str, &'static str)> {
    let route_of = |collection| if collection == "rules" { "roles/*/rules" } else { collection };
    let collections = KINDS.iter().map(move |kind| (route_of(kind.collection), kind.collection));
    collections.chain([("services/*/deploy", "service-deployments"), ("infra/backend", "backend")])
}

/// If `path` fits the route `from`, with or without an object's ID at its end: the same in `to`, and whether it has one.
fn reroute(path: &str, from: &str, to: &str) -> Option<(String, bool)> {
    let mut parts = path.split('/');
    let mut rerouted = to.to_owned();
    for wanted in from.split('/') {
        match parts.next()? {
            id if wanted == "*" => rerouted = rerouted.replace('*', id),
            part if part == wanted => {}
            _ => return None,
        }
    }
    match (parts.next(), parts.next()) {
        (None, _) => Some((rerouted, false)),
        (Some(id), None) => Some((format!("{rerouted}/{id}"), true)),
        _ => None,
    }
}

fn put(reply: &mut Value, place: Place, value: Value) {
    *place.iter().fold(reply, |within, key| &mut within[key]) = value;
}

impl Translator {
    pub fn new(grammar: &'static Grammar) -> Self {
        Self { grammar, subject: None, is_list: false }
    }

    /// Rewrites the path, the query and the body. From the first that the dialect refuses, they stay as they came.
    pub fn request(&mut self, path_prefix: &str, exchange: &mut Exchange) -> Result<()> {
        let path = exchange.path.strip_prefix(path_prefix).and_then(|path| self.path(&exchange.method, path));
        exchange.path = format!("{path_prefix}{}", path.ok_or_else(Refusal::no_route)?);
        exchange.query = self.query(&exchange.query)?;
        if let Some(Value::Object(body)) = &mut exchange.body {
            *body = self.body(body)?;
        }
        Ok(())
    }

    fn path(&mut self, method: &str, path: &str) -> Option<String> {
        if path == EXCHANGE {
            self.subject = Some("exchange");
            return Some(path.to_owned());
        }
        let (project, below) = path.strip_prefix(self.grammar.prefix)?.split_once('/')?;
        let (subject, (route, has_id)) = assumed_routes().find_map(|(assumed, subject)| {
            let own = self.grammar.routes.iter().find(|(route, _)| *route == assumed).map_or(assumed, |(_, own)| own);
            Some((subject, reroute(below, own, assumed)?))
        })?;
        self.subject = Some(subject);
        self.is_list = method == "GET" && !has_id && self.kind().is_some();
        Some(format!("/v1/projects/{project}/{route}"))
    }

    fn query(&self, query: &str) -> Result<String> {
        let given: Vec<(String, String)> =
            serde_urlencoded::from_str(query).map_err(|error| Refusal::invalid(error.to_string()))?;
        let mut pairs =
            given.into_iter().map(|(name, value)| self.parameter(&name, value)).collect::<Result<Vec<_>>>()?;
        if self.is_list && !pairs.iter().any(|(name, _)| *name == "limit") {
            pairs.push(("limit", self.grammar.largest_page.to_string()));
        }
        serde_urlencoded::to_string(pairs).map_err(|error| Refusal::invalid(error.to_string()))
    }

    fn parameter(&self, name: &str, value: String) -> Result<(&'static str, String)> {
        let Grammar { paging, limit, largest_page, filters, statuses, .. } = self.grammar;
        match paging {
            Paging::Cursor { parameter, .. } if name == *parameter => return Ok(("cursor", value)),
            Paging::Offset { parameter } if name == *parameter => {
                let count =
                    value.parse::<usize>().map_err(|_| Refusal::invalid(format!("{name} must be 0 or more")))?;
                return Ok(("cursor", format!("{SKIP}{count}")));
            }
            _ if name != *limit => {}
            _ if value.parse().is_ok_and(|count| (1..=*largest_page).contains(&count)) => return Ok(("limit", value)),
            _ => return Err(Refusal::invalid(format!("{limit} must be from 1 to {largest_page}"))),
        }
        let stack = (self.subject == Some("backend")).then_some("stack");
        let mut known = self.kind().into_iter().flat_map(Kind::all_filters).chain(stack);
        let filter = known.find(|it| self.word(filters, it).map_or_else(|| self.field(it), str::to_owned) == name);
        let filter = filter.ok_or_else(|| Refusal::invalid(format!("there is no filter {name}")))?;
        if filter != "status" {
            return Ok((filter, value));
        }
        match statuses.iter().map(|(_, assumed, _)| *assumed).find(|assumed| self.status(assumed) == Some(&value)) {
            Some(assumed) => Ok((filter, assumed.to_owned())),
            None if self.status(&value).is_some() => Err(Refusal::invalid(format!("there is no {name} {value}"))),
            None => Ok((filter, value)),
        }
    }

    fn body(&self, body: &Object) -> Result<Object> {
        let fields = self.kind().map_or(&[][..], |kind| kind.fields);
        let assumed = |(name, value): (&String, &Value)| {
            let field = fields.iter().find(|field| self.field(field.name) == *name);
            let field = field.ok_or_else(|| Refusal::invalid(format!("there is no field {name}")))?;
            Ok((field.name.to_owned(), value.clone()))
        };
        body.iter().map(assumed).collect()
    }

    /// What has none of the assumed API's shapes, as a fault's body may not, is left as it is.
    pub fn reply(&self, status: StatusCode, reply: Value, request_id: Option<&str>) -> Value {
        match (self.kind(), reply["items"].as_array()) {
            _ if reply["error_code"].is_string() => self.error(&reply, request_id),
            _ if !status.is_success() || !reply.is_object() => reply,
            (None, _) => self.object(&reply),
            (Some(_), Some(items)) => self.page(items, &reply["next_cursor"]),
            (Some(kind), None) => match self.grammar.object {
                ObjectPlace::Under(key) => json!({key: self.object(&reply)}),
                ObjectPlace::UnderItsType => {
                    json!({kind.collection.trim_end_matches('s').replace('-', "_"): self.object(&reply)})
                }
            },
        }
    }

    fn error(&self, error: &Value, request_id: Option<&str>) -> Value {
        let mut reply = json!({});
        let code = if error["error_code"] == "busy" { self.grammar.busy.into() } else { error["error_code"].clone() };
        put(&mut reply, self.grammar.error_code, code);
        put(&mut reply, self.grammar.error_message, error["message"].clone());
        if let (RequestIdPlace::ErrorBody(place), Some(id)) = (&self.grammar.request_id, request_id) {
            put(&mut reply, place, id.into());
        }
        reply
    }

    fn page(&self, items: &[Value], next_cursor: &Value) -> Value {
        let mut reply = json!({});
        put(&mut reply, self.grammar.items, items.iter().map(|item| self.object(item)).collect());
        if let Paging::Cursor { next, .. } = self.grammar.paging {
            put(&mut reply, next, next_cursor.clone());
        }
        reply
    }

    /// Only its own fields are renamed: what is nested is the user's.
    fn object(&self, object: &Value) -> Value {
        let Some(fields) = object.as_object() else { return object.clone() };
        let respelled = |(name, value): (&String, &Value)| {
            let status = value.as_str().filter(|_| name == "status").and_then(|status| self.status(status));
            (self.field(name), status.map_or_else(|| value.clone(), Value::from))
        };
        fields.iter().map(respelled).collect()
    }

    pub fn request_id_header(&self) -> Option<&'static str> {
        match self.grammar.request_id {
            RequestIdPlace::Header(name) => Some(name),
            RequestIdPlace::ErrorBody(_) => None,
        }
    }

    fn kind(&self) -> Option<&'static Kind> {
        Kind::find(self.subject?)
    }

    fn word(&self, words: Words, assumed: &str) -> Option<&'static str> {
        let applies = |scope| scope == ANY || Some(scope) == self.subject;
        words.iter().find(|(scope, word, _)| *word == assumed && applies(*scope)).map(|(.., own)| *own)
    }

    fn field(&self, assumed: &str) -> String {
        match self.word(self.grammar.fields, assumed) {
            Some(own) => own.to_owned(),
            None if self.grammar.camel_case => assumed.to_lower_camel_case(),
            None => assumed.to_owned(),
        }
    }

    /// A run's status is only passed on to users, so it has no other word.
    fn status(&self, assumed: &str) -> Option<&'static str> {
        self.word(self.grammar.statuses, assumed).filter(|_| !matches!(self.subject, Some("agent-runs" | "job-runs")))
    }
}
