//! A stack's name is `stack`, `owner/stack` or `owner/project/stack`. Only a Pulumi service has several owners, and
//! there a name with no owner means another stack for each user.

use anyhow::{Result, ensure};
use serde::Deserialize;

pub fn short_name(stack: &str) -> &str {
    stack.rsplit('/').next().unwrap_or(stack)
}

pub fn owner_of(stack: &str) -> Option<&str> {
    stack.split_once('/').map(|(owner, _)| owner)
}

/// The name that the user gave, with the owner that the stack's file records.
pub fn with_owner(stack: &str, owner: &str) -> Result<String> {
    let Some(given) = owner_of(stack) else { return Ok(format!("{owner}/{stack}")) };
    ensure!(
        given.eq_ignore_ascii_case(owner),
        "the stack {0} belongs to {owner}, not to {given}\nhint: pass --stack {0}",
        short_name(stack)
    );
    Ok(stack.to_owned())
}

/// What `pulumi stack ls --json` prints. It leaves the current project and the user's default owner out of a name.
#[derive(Default, Deserialize)]
pub struct Listing(Vec<Listed>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    name: String,
    /// Only a Pulumi service says this.
    #[serde(default)]
    update_in_progress: bool,
}

impl Listing {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|listed| listed.name.as_str())
    }

    /// The stacks that have the same short name as this one.
    pub fn namesakes<'a>(&'a self, stack: &'a str) -> impl Iterator<Item = &'a str> {
        self.names().filter(move |name| short_name(name) == short_name(stack))
    }

    /// The other Pulumi projects that have a stack of this name.
    pub fn projects_with<'a>(&'a self, stack: &'a str) -> Vec<&'a str> {
        self.namesakes(stack).filter_map(|name| Some(name.split_once('/')?.1.split_once('/')?.0)).collect()
    }

    /// All but this stack of the current project.
    pub fn others(&self, stack: &str) -> Vec<&str> {
        let own = self.entry(stack).map(|own| own.name.as_str());
        self.names().filter(|name| Some(*name) != own).collect()
    }

    pub fn is_being_updated(&self, stack: &str) -> bool {
        self.entry(stack).is_some_and(|own| own.update_in_progress)
    }

    /// Finds the stack, falling back to an entry with no owner. That fallback is right only if the stack is known to
    /// exist.
    fn entry(&self, stack: &str) -> Option<&Listed> {
        let short = short_name(stack);
        let has_its_owner = |listed: &&Listed| {
            let both = listed.name.split_once('/').zip(owner_of(stack));
            both.is_some_and(|((owner, name), wanted)| name == short && owner.eq_ignore_ascii_case(wanted))
        };
        self.0.iter().find(has_its_owner).or_else(|| self.0.iter().find(|listed| listed.name == short))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_owner_is_not_a_project_and_a_namesake_is_another_stack() {
        let listed =
            json!([{"name": "prod"}, {"name": "acme/prod", "updateInProgress": true}, {"name": "acme/web/prod"}]);
        let listing: Listing = serde_json::from_value(listed).unwrap();
        assert_eq!(listing.projects_with("prod"), ["web"]);
        assert_eq!(listing.others("acme/prod"), ["prod", "acme/web/prod"]);
        assert_eq!(listing.others("ada/shop/prod"), ["acme/prod", "acme/web/prod"]);
        assert!(listing.is_being_updated("Acme/shop/prod"));
        assert!(!listing.is_being_updated("prod"));
    }
}
