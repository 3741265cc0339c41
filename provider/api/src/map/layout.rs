//! Builds routes from the map, including those that are nested under a parent object.

use reqwest::Method;
use serde_json::json;

use super::endpoint::{Endpoint, Operation};
use super::object::{Object, text_of};
use crate::http::{Request, Route, query_string, segment};
use crate::{Error, Result};

pub const PROJECT: &str = "{projectId}";
pub const ID: &str = "{id}";
pub const STACK: &str = "{stack}";

/// A collection under whose objects other routes may be nested.
pub struct Parent {
    pub placeholder: &'static str,
    /// The field in which a child object holds this parent's ID.
    pub field: &'static str,
    pub collection: &'static str,
}

pub static PARENTS: [Parent; 5] = [
    Parent { placeholder: "{roleId}", field: "role_id", collection: "roles" },
    Parent { placeholder: "{serviceId}", field: "service_id", collection: "services" },
    Parent { placeholder: "{jobId}", field: "job_id", collection: "jobs" },
    Parent { placeholder: "{imageId}", field: "image_id", collection: "images" },
    Parent { placeholder: "{agentId}", field: "agent_id", collection: "agents" },
];

/// Whether a list's route is that of the parent itself, which means that the list is embedded in the parent object.
pub fn ends_at_parent(route: &str) -> bool {
    PARENTS.iter().any(|parent| route.ends_with(parent.placeholder))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    List,
    Get,
    Create,
    Update,
    Delete,
}

impl Verb {
    /// The verb's key in the map.
    pub fn name(self) -> &'static str {
        match self {
            Self::List => "list",
            Self::Get => "get",
            Self::Create => "create",
            Self::Update => "update",
            Self::Delete => "delete",
        }
    }
}

/// What a route's placeholders stand for. `id` also serves as the stack's name.
#[derive(Clone, Copy, Default)]
pub struct Address<'a> {
    pub project: &'a str,
    pub parent: &'a str,
    pub id: &'a str,
}

impl Address<'_> {
    pub fn fill(&self, template: &str) -> Result<Route> {
        let filled = template.split('/').map(|part| match part {
            PROJECT => segment(self.project),
            ID | STACK => segment(self.id),
            _ if part.starts_with('{') => segment(self.parent),
            _ => Ok(part.to_owned()),
        });
        Ok(Route::encoded(filled.collect::<Result<Vec<_>>>()?.join("/")))
    }
}

impl Endpoint {
    /// The parent collection that this endpoint's objects refer to, whether or not a route leads through it.
    pub fn parent(&self) -> Option<&'static Parent> {
        PARENTS.iter().find(|parent| self.fields.contains_key(parent.field))
    }

    pub fn is_inside_parent(&self) -> bool {
        ends_at_parent(&self.list.route)
    }

    /// The parent's ID among these `fields`, or `""`.
    pub fn parent_in<'a>(&self, fields: &'a Object) -> &'a str {
        self.parent().map_or("", |parent| text_of(fields, parent.field))
    }

    /// The method and the route. An action has one route, which it reads or posts to.
    pub fn operation(&self, verb: Verb) -> (&str, &str) {
        let Operation { method, route, .. } = match verb {
            Verb::List => &self.list,
            Verb::Get => &self.get,
            Verb::Create => &self.create,
            Verb::Update => &self.update,
            Verb::Delete => &self.delete,
        };
        match method.as_str() {
            "" => (if verb == Verb::Get { "GET" } else { "POST" }, &self.route),
            method => (method, route),
        }
    }

    pub fn route_for(&self, verb: Verb) -> &str {
        self.operation(verb).1
    }

    /// The parent whose ID is part of this verb's route.
    pub fn parent_on(&self, verb: Verb) -> Option<&'static Parent> {
        self.parent().filter(|parent| self.route_for(verb).contains(parent.placeholder))
    }

    /// A request whose body has these `fields`, less those that the route holds.
    pub fn request(&self, verb: Verb, address: &Address, fields: Option<Object>) -> Result<Request> {
        let body = fields.map(|mut fields| {
            self.parent_on(verb).inspect(|parent| _ = fields.remove(parent.field));
            match self.route_for(verb).contains(ID) {
                true => _ = fields.remove("key"),
                false => fields.extend(self.is_keyed().then(|| ("key".into(), address.id.into()))),
            }
            self.write_into(json!({}), fields)
        });
        let (method, route) = self.operation(verb);
        let method =
            Method::from_bytes(method.as_bytes()).map_err(|_| Error::invalid(format!("{method} is no method")))?;
        Ok(Request {
            is_read: matches!(verb, Verb::List | Verb::Get),
            method,
            route: address.fill(route)?,
            query: String::new(),
            body: body.transpose()?.map(|body| body.to_string()),
            errors: self.errors.clone(),
        })
    }

    /// A GET of any route. The `query` uses the API's own parameter names.
    pub fn read_at(&self, route: Route, query: &Object) -> Request {
        let query = query_string(query);
        let errors = self.errors.clone();
        Request { is_read: true, method: Method::GET, route, query, body: None, errors }
    }
}
