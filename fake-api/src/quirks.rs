//! Single ways in which the API differs from the assumed one. `docs/fake-api.md` explains each.
//!
//! A quirk bends a request before the platform sees it, and the reply afterwards. The log keeps the assumed terms.

use axum::http::StatusCode;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::kinds::{Kind, WhenAbsent};
use crate::log::Exchange;
use crate::store::{Object, Store, new_id, text};
use crate::tidying;

/// What a renamed field, cursor or status is called instead.
const RENAMED: &str = "_renamed";

#[derive(Clone, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Quirk {
    /// Each names a collection, and one of its fields.
    RenamesField(String, String),
    DropsField(String, String),
    IgnoresField(String, String),
    IgnoresParameter(String),
    RenamesCursor,
    HidesCursor,
    PagesInSilence,
    RenamesStatus(String),
    ResetsOnUpdate,
    DeploysNewestVersion,
    NamesUnfinishedBuild,
    CountsMilliseconds,
    GivesSecretsAnId,
    LowersCase,
    /// The status and the code for an object that does not exist.
    SaysMissingWith(u16, String),
    FillsDefaults,
    TidiesValues,
    /// What the API does with a rule or a binding that it has already.
    AllowsEqualGrants,
    AnswersWithExistingGrant,
    ResolvesAddresses,
    DerivesResourceType,
    Terse,
    SparseWrites,
    Talkative,
}

/// What a request is about.
struct Subject<'a> {
    project: &'a str,
    kind: &'static Kind,
}

fn subject_of(path: &str) -> Option<Subject<'_>> {
    let parts: Vec<&str> = path.split('/').collect();
    let (project, collection) = match parts[..] {
        ["", "v1", "projects", project, "services", _, "deploy"] => (project, "service-deployments"),
        ["", "v1", "projects", project, "roles", _, "rules", ..] => (project, "rules"),
        ["", "v1", "projects", project, collection, ..] => (project, collection),
        _ => return None,
    };
    Some(Subject { project, kind: Kind::find(collection)? })
}

pub fn project_of(exchange: &Exchange) -> Option<String> {
    subject_of(&exchange.path).map(|subject| subject.project.to_owned())
}

/// The query and the body as they were sent, but as the assumed API would be asked: a renamed field has its assumed
/// name, and an update of the whole object lacks the fields that it only sends back.
pub fn in_assumed_terms(exchange: &Exchange, quirks: &[Quirk]) -> (String, Option<Value>) {
    let takes_whole = exchange.method == "PATCH" && quirks.iter().any(|quirk| matches!(quirk, Quirk::ResetsOnUpdate));
    let kind = subject_of(&exchange.path).map(|subject| subject.kind).filter(|_| takes_whole);
    let is_sent_back =
        |name: &str| kind.is_some_and(|kind| !kind.fields.iter().any(|it| it.mutable && it.name == name));
    let assumed = |(name, value): (&String, &Value)| {
        let name = name.trim_end_matches(RENAMED);
        (!is_sent_back(name)).then(|| (name.to_owned(), value.clone()))
    };
    let translated = |body: &Value| body.as_object().map_or(body.clone(), |it| it.iter().filter_map(assumed).collect());
    (exchange.query.replace(&format!("{RENAMED}="), "="), exchange.body.as_ref().map(translated))
}

fn rename(object: &mut Object, from: &str, to: &str) {
    if let Some(value) = object.remove(from) {
        object.insert(to.to_owned(), value);
    }
}

fn is_blank(value: &Value) -> bool {
    [json!(null), json!(""), json!(false), json!(0), json!([]), json!({})].contains(value)
}

impl Quirk {
    pub fn bend_request(&self, exchange: &mut Exchange, store: &Store) {
        let Some(kind) = subject_of(&exchange.path).map(|subject| subject.kind) else { return };
        let mut query: Vec<(String, String)> = serde_urlencoded::from_str(&exchange.query).unwrap_or_default();
        let mut no_body = Object::new();
        let has_body = exchange.body.is_some();
        let body = exchange.body.as_mut().and_then(Value::as_object_mut).unwrap_or(&mut no_body);
        match self {
            Self::RenamesField(collection, field) if collection == kind.collection => {
                body.remove(field);
                rename(body, &format!("{field}{RENAMED}"), field);
                query.retain(|(name, _)| name != field);
                query.iter_mut().for_each(|(name, _)| *name = name.trim_end_matches(RENAMED).to_owned());
            }
            Self::IgnoresField(collection, field) if collection == kind.collection => _ = body.remove(field),
            Self::IgnoresParameter(ignored) => query.retain(|(name, _)| name != ignored),
            Self::ResetsOnUpdate if exchange.method == "PATCH" => {
                for field in kind.fields.iter().filter(|field| field.mutable) {
                    let default = match field.when_absent {
                        WhenAbsent::Refuse => continue,
                        WhenAbsent::Null => Value::Null,
                        WhenAbsent::Text(text) => text.into(),
                        WhenAbsent::Integer(number) => number.into(),
                    };
                    body.entry(field.name).or_insert(default);
                }
                body.retain(|name, _| kind.fields.iter().any(|field| field.mutable && field.name == name));
            }
            Self::DeploysNewestVersion if kind.collection == "service-deployments" && has_body => {
                let newest = store.newest("image-versions", &[("status", "ready")]);
                body.extend(newest.map(|version| ("image_version_id".to_owned(), version.text("id").into())));
            }
            Self::LowersCase => {
                for (_, value) in body.iter_mut().filter(|(name, _)| ["name", "subject_id"].contains(&name.as_str())) {
                    *value = value.as_str().map(str::to_lowercase).into();
                }
            }
            Self::TidiesValues => tidying::tidy(body),
            Self::ResolvesAddresses => tidying::resolve_address(body),
            Self::DerivesResourceType => tidying::derive_resource_type(body),
            Self::FillsDefaults if has_body => fill_defaults(body, kind, exchange.method == "POST"),
            _ => {}
        }
        exchange.query = serde_urlencoded::to_string(query).unwrap_or_default();
    }

    pub fn bend_reply(&self, exchange: &Exchange, store: &Store, status: &mut StatusCode, reply: &mut Value) {
        let (Some(Subject { kind, .. }), Some(whole)) = (subject_of(&exchange.path), reply.as_object_mut()) else {
            return;
        };
        if let Self::SaysMissingWith(instead, code) = self
            && whole.get("error_code").is_some_and(|code| code == "not_found")
        {
            *status = StatusCode::from_u16(*instead).unwrap_or(*status);
            whole.insert("error_code".into(), code.as_str().into());
        }
        if !status.is_success() {
            return;
        }
        let Some(Value::Array(items)) = whole.get_mut("items") else {
            return self.bend_object(whole, kind, store, exchange.method != "GET");
        };
        items.iter_mut().filter_map(Value::as_object_mut).for_each(|item| self.bend_object(item, kind, store, false));
        let count = items.len();
        let has_more = whole.get("next_cursor").is_some_and(|cursor| !cursor.is_null());
        match self {
            Self::RenamesCursor => rename(whole, "next_cursor", "nextCursor"),
            Self::HidesCursor | Self::PagesInSilence => {
                whole.remove("next_cursor");
                whole.extend(matches!(self, Self::HidesCursor).then(|| ("has_more".to_owned(), has_more.into())));
            }
            Self::Terse => whole.retain(|_, value| !is_blank(value)),
            Self::Talkative => {
                let total = store.select(kind.collection, &[]).len();
                whole.insert("object".into(), "list".into());
                whole.insert(
                    "meta".into(),
                    json!({"count": count, "has_more": has_more, "total": total, "end_cursor": "end"}),
                );
            }
            _ => {}
        }
    }

    fn bend_object(&self, object: &mut Object, kind: &Kind, store: &Store, answers_write: bool) {
        match self {
            Self::RenamesField(collection, field) if collection == kind.collection => {
                rename(object, field, &format!("{field}{RENAMED}"));
            }
            Self::DropsField(collection, field) if collection == kind.collection => _ = object.remove(field),
            Self::RenamesStatus(word) if text(object, "status") == word => {
                object.insert("status".into(), format!("{word}{RENAMED}").into());
            }
            Self::NamesUnfinishedBuild if kind.collection == "images" => {
                let newest = store.newest("image-versions", &[("image_id", text(object, "id"))]);
                object.insert("latest_version_id".into(), newest.map(|version| version.text("id")).into());
            }
            Self::CountsMilliseconds => {
                for (_, value) in object.iter_mut().filter(|(name, _)| name.ends_with("_at") || *name == "timestamp") {
                    let time = value.as_str().and_then(|time| time.parse::<Timestamp>().ok());
                    *value = time.map(Timestamp::as_millisecond).into();
                }
            }
            Self::GivesSecretsAnId if kind.collection == "secrets" => {
                _ = object.insert("id".into(), new_id("sec").into())
            }
            Self::Terse => object.retain(|_, value| !is_blank(value)),
            Self::SparseWrites if answers_write => object.retain(|name, _| name == "id"),
            Self::Talkative => {
                object.insert("object".into(), kind.collection.into());
                object.insert("links".into(), json!({"self": "/somewhere", "next": null}));
            }
            _ => {}
        }
    }
}

fn fill_defaults(body: &mut Object, kind: &Kind, is_new: bool) {
    let defaults = [("healthcheck_path", "/health"), ("dockerfile_path", "Dockerfile"), ("context_path", ".")];
    for (name, default) in defaults.into_iter().filter(|(name, _)| kind.fields.iter().any(|field| field.name == *name))
    {
        if body.get(name).map_or(is_new, Value::is_null) {
            body.insert(name.into(), default.into());
        }
    }
    let reference = text(body, "registry_ref");
    if !reference.is_empty() && !reference.contains('/') {
        body.insert("registry_ref".into(), format!("registry.test/library/{reference}").into());
    }
}
