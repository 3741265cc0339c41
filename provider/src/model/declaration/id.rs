//! The IDs that programs give, and the placeholders that previews give.
//!
//! A canonical ID is `<projectId>/<type>/<id>`. A bare ID is its last part, which is what the API uses.

use agentcloud_api::{Error, Result};
use agentcloud_protocol::Id;
pub use agentcloud_protocol::PLACEHOLDER;

/// The prefix of an ID that is really a name to look up, as in `name=orders`.
pub const BY_NAME: &str = "name=";

/// The types of resource that a `resourceType` can select.
pub const SELECTOR_TYPES: &[&str] =
    &["secret", "database", "image", "machine", "agent_configuration", "job", "service", "slack_connection"];

/// Whether the text is a secret's key. A key such as `prod/db/password` may look like the canonical ID of another type,
/// and counts as such an ID only if it starts with our project.
pub fn is_slashed_key(text: &str, id_type: &str, project: Option<&str>) -> bool {
    id_type == "secret" && Id::split(text).is_none_or(|id| id.id_type != id_type && Some(id.project) != project)
}

/// Reads a canonical or a bare ID of the given type, as its project (if it has one) and the bare ID.
pub fn parse_id<'a>(text: &'a str, id_type: &str, project: Option<&str>) -> Result<(Option<&'a str>, &'a str)> {
    let is_bare = !text.contains('/') || text.starts_with(BY_NAME) || is_slashed_key(text, id_type, project);
    let problem = match Id::split(text) {
        _ if is_bare && !text.is_empty() => return Ok((None, text)),
        Some(id) if id.id_type == id_type => return Ok((Some(id.project), id.bare)),
        Some(id) => format!("is of the type {}", id.id_type),
        None => "is malformed".to_owned(),
    };
    Err(Error::invalid(format!("the ID \"{text}\" {problem}; expected <projectId>/{id_type}/<id>")))
}

/// Whether a placeholder ID is anywhere in the text: programs build strings out of IDs.
pub fn contains_placeholder(text: &str) -> bool {
    text.match_indices(PLACEHOLDER).any(|(at, _)| {
        let goes_on = text[at + PLACEHOLDER.len()..].starts_with(|c: char| c.is_ascii_alphanumeric());
        let before = text[..at].strip_suffix('/').and_then(|before| before.rsplit_once('/'));
        let is_type =
            |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        !goes_on && before.is_some_and(|(project, id_type)| !project.is_empty() && is_type(id_type))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_canonical_id_parses_back(project in "[^/]+", id_type in "[a-z_]+", bare in ".+") {
            let text = Id { project: &project, id_type: &id_type, bare: &bare }.to_string();
            prop_assert_eq!(parse_id(&text, &id_type, None).unwrap(), (Some(project.as_str()), bare.as_str()));
            prop_assert!(parse_id(&text, "OTHER", None).unwrap_err().message.ends_with("expected <projectId>/OTHER/<id>"));
        }

        #[test]
        fn any_text_parses_to_parts_of_itself_or_shows_the_form(text in "(/|job|.){0,8}") {
            match parse_id(&text, "job", None) {
                Ok((Some(project), bare)) => prop_assert_eq!(&format!("{project}/job/{bare}"), &text),
                Ok((None, bare)) => prop_assert!(bare == text && !bare.is_empty() && !bare.contains('/')),
                Err(error) => prop_assert!(error.message.contains("<projectId>/job/<id>")),
            }
        }

        #[test]
        fn a_placeholder_is_found_inside_any_text(before in ".*", after in "([ ,/].*)?") {
            let text = format!("{before}prj/project_role/{PLACEHOLDER}{after}");
            prop_assert!(contains_placeholder(&text));
        }
    }

    #[test]
    fn other_zeros_are_no_placeholder() {
        for text in [
            "0000000000000000",
            "a/0000000000000000",
            "p/job/00000000000000001",
            "p/V2/0000000000000000",
            "/job/0000000000000000",
        ] {
            assert!(!contains_placeholder(text), "{text}");
        }
    }
}
