//! Every route of the dialect `nested`, and what each does in the assumed API.

use super::paging::Paging::{self, Cursor, Link, Numbered};
use crate::kinds::KINDS;

pub const PREFIX: &str = "/v4/projects/";

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    List(Paging),
    Get,
    Create,
    /// Changes the fields that the body has.
    Change,
    /// Resets the fields that the body lacks.
    Replace,
    Delete,
    Deploy,
    Build,
}

pub struct Route {
    pub method: &'static str,
    /// Below the project. `*` is the parent's ID, and `?` the object's.
    pub path: String,
    pub collection: &'static str,
    pub action: Action,
}

use Action::{Build, Change, Create, Delete, Deploy, Get, List, Replace};

#[rustfmt::skip]
const OWN: &[(&str, &str, &str, Action)] = &[
    ("GET",    "secrets",                "secrets",             List(Numbered)),
    ("POST",   "secrets",                "secrets",             Create),
    ("PUT",    "secrets/?",              "secrets",             Change),
    ("DELETE", "secrets/?",              "secrets",             Delete),
    ("POST",   "roles/*/grants",         "rules",               Create),
    ("DELETE", "roles/*/rules/?",        "rules",               Delete),
    ("GET",    "roles/*/members",        "role-bindings",       List(Link)),
    ("POST",   "roles/*/members",        "role-bindings",       Create),
    ("DELETE", "roles/*/members/?",      "role-bindings",       Delete),
    ("GET",    "images/*/builds",        "image-versions",      List(Link)),
    ("POST",   "images/*/builds",        "image-versions",      Build),
    ("GET",    "services/*/deployments", "service-deployments", List(Link)),
    ("POST",   "services/*/deployments", "service-deployments", Deploy),
    ("GET",    "jobs/*/runs",            "job-runs",            List(Cursor)),
    ("GET",    "agents/*/runs",          "agent-runs",          List(Cursor)),
    ("GET",    "agents/*/messages",      "messages",            List(Cursor)),
    ("GET",    "logs",                   "logs",                List(Cursor)),
];

pub const REPLACED: [&str; 4] = ["roles", "jobs", "services", "slack-connections"];

/// A collection that has no routes of its own has the usual ones.
pub static ROUTES: std::sync::LazyLock<Vec<Route>> = std::sync::LazyLock::new(|| {
    let own =
        OWN.iter().map(|&(method, path, collection, action)| Route { method, path: path.into(), collection, action });
    let mut routes: Vec<Route> = own.collect();
    for kind in KINDS.iter().filter(|kind| OWN.iter().all(|(_, _, own, _)| *own != kind.collection)) {
        let collection = kind.collection;
        let update = if REPLACED.contains(&collection) { ("PUT", "/?", Replace) } else { ("PATCH", "/?", Change) };
        let delete = if collection == "machines" { ("POST", "/?/terminate", Delete) } else { ("DELETE", "/?", Delete) };
        let allowed =
            [("POST", ("POST", "", Create)), ("GET", ("GET", "/?", Get)), ("PATCH", update), ("DELETE", delete)];
        let allowed = allowed.into_iter().filter(|(assumed, _)| kind.methods.contains(assumed)).map(|(_, own)| own);
        for (method, ending, action) in allowed.chain([("GET", "", List(Numbered))]) {
            routes.push(Route { method, path: format!("{collection}{ending}"), collection, action });
        }
    }
    routes
});

impl Route {
    /// The IDs of the parent and of the object, if the `path` is this route's.
    pub fn ids_in<'p>(&self, path: &'p str) -> Option<(&'p str, &'p str)> {
        let mut parts = path.split('/');
        let mut ids = ("", "");
        for wanted in self.path.split('/') {
            match (wanted, parts.next()?) {
                ("*", parent) => ids.0 = parent,
                ("?", id) => ids.1 = id,
                (wanted, part) if wanted == part => {}
                _ => return None,
            }
        }
        parts.next().is_none().then_some(ids)
    }

    /// The collection that it leads through, and the field by which the assumed API refers to that.
    pub fn parent(&self) -> Option<(&str, String)> {
        let (parents, _) = self.path.split_once("/*")?;
        Some((parents, format!("{}_id", parents.trim_end_matches('s'))))
    }
}
