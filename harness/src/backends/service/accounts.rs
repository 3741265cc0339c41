//! Who may see which stacks. Each user has an account of their own, which is also their default owner.

use serde_json::json;

use crate::Json;

pub const ORGANIZATION: &str = "acme";
const MEMBERS: [&str; 2] = ["ada", "ben"];
const OUTSIDER: &str = "eve";
/// Pulumi gets this when an update starts, and uses it for the rest of that update.
pub const UPDATE_TOKEN: &str = "hush-update";

pub fn token_of(user: &str) -> String {
    format!("hush-token-of-{user}")
}

#[derive(Clone, Copy)]
pub enum Caller {
    User(&'static str),
    Update,
}

impl Caller {
    pub fn identify(authorization: &str) -> Option<Self> {
        match authorization.split_once(' ')? {
            ("update-token", UPDATE_TOKEN) => Some(Self::Update),
            ("token", token) => {
                MEMBERS.into_iter().chain([OUTSIDER]).find(|user| token_of(user) == token).map(Self::User)
            }
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::User(name) => name,
            Self::Update => "",
        }
    }

    pub fn may_see(self, owner: &str) -> bool {
        match self {
            Self::User(name) => owner == name || (owner == ORGANIZATION && MEMBERS.contains(&name)),
            Self::Update => true,
        }
    }

    pub fn profile(self) -> Json {
        let organization = self.may_see(ORGANIZATION).then(|| json!({"githubLogin": ORGANIZATION}));
        json!({"githubLogin": self.name(), "organizations": Vec::from_iter(organization)})
    }
}
