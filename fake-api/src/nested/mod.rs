//! The dialect `nested`, which lays the API out in another way, where the others only spell it in another.

mod fields;
mod paging;
mod replies;
mod requests;
mod routes;

use self::routes::Route;

/// Translates one request, and then its reply.
#[derive(Default)]
pub struct Nested {
    /// None for the token exchange, the backend, and a route that does not exist.
    route: Option<&'static Route>,
    project: String,
    parent: String,
    /// What a `Link` header repeats.
    wire_path: String,
    wire_query: Vec<(String, String)>,
    /// What the reply holds besides the assumed one: a role's rules, or the version that a build makes.
    addition: Option<serde_json::Value>,
}
