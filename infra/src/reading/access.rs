//! Phrases that describe access, shared by `show access` and plans.

use super::kinds::{Kind, RULE_TARGETS, SUBJECTS};

pub const PUBLIC: &str = "public";
const WHOLE_PROJECT: &str = "project";
const ONE_RESOURCE: &str = "resource";

fn noun<'a>(kinds: &[Kind], id_type: &'a str) -> &'a str {
    Kind::among(kinds, id_type).map_or(id_type, |kind| kind.noun)
}

/// A binding's subject, such as `the user usr_1` or `the service web`.
pub fn who(subject_type: &str, subject: &str) -> String {
    match subject_type {
        PUBLIC => "the public".into(),
        _ => format!("the {} {subject}", noun(SUBJECTS, subject_type)),
    }
}

/// Whether a rule applies only to the resource that it names. With the scope `project`, the platform may ignore that
/// name.
pub fn is_for_one_resource(scope: &str, resource: &str) -> bool {
    !resource.is_empty() && scope != WHOLE_PROJECT
}

/// What a rule applies to, such as `orders` or `every database in the project`. Unset arguments are empty.
pub fn what(scope: &str, resource_type: &str, resource: &str) -> String {
    let reach = match resource_type {
        _ if is_for_one_resource(scope, resource) => resource.to_owned(),
        "" => "anything in the project".into(),
        _ => format!("every {} in the project", noun(RULE_TARGETS, resource_type)),
    };
    match scope {
        "" | WHOLE_PROJECT | ONE_RESOURCE => reach,
        _ => format!("{reach} (scope {scope})"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_rule_never_reads_narrower_than_it_may_be() {
        for (scope, resource_type, resource, words) in [
            ("resource", "database", "orders", "orders"),
            ("project", "database", "orders", "every database in the project"),
            ("resource", "agent_configuration", "", "every agent in the project"),
            ("project", "", "", "anything in the project"),
            ("organisation", "", "", "anything in the project (scope organisation)"),
        ] {
            assert_eq!(super::what(scope, resource_type, resource), words);
        }
    }
}
