//! How Pulumi names a resource: by its canonical ID, `<projectId>/<type>/<id>`, and by its URN.

use std::fmt;

/// Stands in a preview for the ID that the API has yet to give.
pub const PLACEHOLDER: &str = "0000000000000000";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Id<'a> {
    pub project: &'a str,
    pub id_type: &'a str,
    /// The API's own ID. A secret's key may hold slashes.
    pub bare: &'a str,
}

impl<'a> Id<'a> {
    /// `None` for anything that is not a canonical ID.
    pub fn split(text: &'a str) -> Option<Self> {
        let mut parts = text.splitn(3, '/');
        let mut part = || parts.next().filter(|part| !part.is_empty());
        Some(Self { project: part()?, id_type: part()?, bare: part()? })
    }
}

impl fmt::Display for Id<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}/{}", self.project, self.id_type, self.bare)
    }
}

/// The type and the logical name. Old engines send them only inside the URN.
pub fn split_urn(urn: &str) -> (&str, &str) {
    let mut fields = urn.splitn(4, "::").skip(2);
    let types = fields.next().unwrap_or_default();
    (types.rsplit('$').next().unwrap_or_default(), fields.next().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_urn_may_have_parents_and_colons_in_its_name() {
        let urn = "urn:pulumi:prod::shop::my:app:Web$agentcloud:index:Job::a::b$c";
        assert_eq!(super::split_urn(urn), ("agentcloud:index:Job", "a::b$c"));
    }
}
