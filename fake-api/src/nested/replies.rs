//! Puts the assumed API's reply into the terms of the dialect `nested`.

use axum::http::{HeaderMap, StatusCode, header};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::paging::{self, Paging};
use super::routes::Action;
use super::{Nested, fields};
use crate::kinds::Kind;
use crate::platform::Platform;
use crate::routes::Reply;
use crate::store::Entry;
use crate::{images, timeline, views};

impl Nested {
    /// Does what the dialect's route does beyond the assumed one, once that has given this `reply`.
    pub fn finish(&mut self, platform: &mut Platform, (status, reply): &Reply) {
        let Platform { projects, settings, .. } = platform;
        let (Some(route), Ok(store), true) = (self.route, projects.get(&self.project), status.is_success()) else {
            return;
        };
        if let (Action::Build, Some(image)) = (route.action, store.get("images", &self.parent)) {
            let version = images::build(store, settings, image.position);
            timeline::catch_up(store);
            let version = version.and_then(|version| store.at(version));
            self.addition = Some(version.map(|it| views::present(store, settings, it.kind, &it.object)).into());
        } else if let ("roles", Some(id)) = (route.collection, reply.as_ref().and_then(|role| role["id"].as_str())) {
            let rules = store.select("rules", &[("role_id", id)]).into_iter().filter_map(Entry::as_read);
            let shown = |rule| fields::shown("rules", &views::present(store, settings, Kind::of("rules"), rule));
            self.addition = Some(rules.map(shown).collect());
        }
    }

    /// What has none of the assumed API's shapes, as a fault's body may not, is left as it is.
    pub fn reply(&self, status: &mut StatusCode, headers: &mut HeaderMap, reply: Value) -> Value {
        if let Some(mut code) = reply["error_code"].as_str() {
            if (*status, code) == (StatusCode::NOT_FOUND, "not_found") {
                (*status, code) = (StatusCode::BAD_REQUEST, "no_such_object");
            }
            return json!({"error": {"code": code, "message": reply["message"]}});
        }
        let Some(route) = self.route else { return with_time_of_expiry(reply) };
        match (route.action, reply["items"].as_array(), &self.addition) {
            _ if !status.is_success() || !reply.is_object() => reply,
            (Action::List(paging), Some(items), _) => {
                let items: Value = items.iter().map(|item| fields::shown(route.collection, item)).collect();
                let cursor = reply["next_cursor"].as_str();
                if let (Paging::Link, Some(cursor)) = (paging, cursor) {
                    let link = paging::link(&self.wire_path, &self.wire_query, cursor);
                    headers.insert(header::LINK, link.parse().expect("a path and a query fit into a header"));
                }
                match paging {
                    Paging::Cursor => {
                        json!({"result": items, "next": cursor.and_then(|it| u64::from_str_radix(it, 16).ok())})
                    }
                    Paging::Numbered | Paging::Link => json!({"result": items}),
                }
            }
            (Action::Build, _, Some(version)) => json!({"result": fields::shown(route.collection, version)}),
            (_, _, rules) => {
                let mut object = fields::shown(route.collection, &reply);
                rules.iter().for_each(|rules| object["rules"] = rules.clone());
                json!({"result": object})
            }
        }
    }
}

fn with_time_of_expiry(mut reply: Value) -> Value {
    let seconds = reply.as_object_mut().and_then(|reply| reply.remove("expires_in")?.as_f64());
    let lasts = seconds.and_then(|seconds| SignedDuration::try_from_secs_f64(seconds).ok());
    if let Some(end) = lasts.and_then(|lasts| Timestamp::now().checked_add(lasts).ok()) {
        reply["expires_at"] = end.to_string().into();
    }
    reply
}
