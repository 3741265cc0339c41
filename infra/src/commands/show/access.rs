//! `show access`: what one subject may do, or who may access one object.

use std::collections::{BTreeSet, HashMap, HashSet};

use agentcloud_api::{Object, id_of, text_of, with_field};
use anyhow::Result;
use serde_json::{Value, json};

use crate::printing::report::Report;
use crate::printing::table::Column;
use crate::reading::access::{self, PUBLIC};
use crate::reading::kinds::{Kind, ROLE, RULE_TARGETS, SUBJECTS};
use crate::running::platform::Platform;
use crate::running::plugin::all_of;

pub const COLUMNS: &[Column] = &[
    ("WHO", "who"),
    ("MAY", "permission"),
    ("WHAT", "what"),
    ("THROUGH THE ROLE", "role"),
    ("BINDING", "bindingId"),
    ("NOT IN THE STACK", "notInStack"),
];

/// The subject's own bindings, plus the public ones, which apply to everyone.
async fn bindings_of(platform: &Platform, subject: &str, report: &mut Report) -> Result<Vec<Object>> {
    let (found, mut bindings) = tokio::try_join!(platform.look_up(SUBJECTS, subject), platform.all("role-bindings"))?;
    // A user's ID may equal a service's name. In that case the bindings of both are listed.
    let names_it = |binding: &Object| {
        let id = text_of(binding, "subject_id");
        id.eq_ignore_ascii_case(subject) || found.as_ref().is_some_and(|(_, object)| id_of(object) == id)
    };
    if found.is_none() && subject != PUBLIC && !bindings.iter().any(names_it) {
        report.warn(&format!("no binding names {subject}. Users cannot be listed, so check that this is the exact ID"));
    }
    bindings.retain(|binding| names_it(binding) || text_of(binding, "subject_type") == PUBLIC);
    Ok(bindings)
}

/// The object that `--to` names.
struct Target {
    kind: Kind,
    id: String,
    /// The permissions that the catalog says are about another type of object.
    unrelated_permissions: HashSet<String>,
}

impl Target {
    async fn find(platform: &Platform, name: &str) -> Result<Self> {
        let (kind, object) = platform.find(RULE_TARGETS, name).await?;
        let mut permissions = platform.all("permissions").await?;
        permissions.retain(|permission| is_another_type(kind, text_of(permission, "resource_type")));
        let unrelated_permissions = permissions.iter().map(|it| text_of(it, "name").to_owned()).collect();
        Ok(Self { kind, id: id_of(&object).to_owned(), unrelated_permissions })
    }

    /// A rule matches unless it is clearly about something else. Listing too much access is safer than too little.
    fn is_reached_by(&self, rule: &Object) -> bool {
        let resource = text_of(rule, "resource_id");
        match access::is_for_one_resource(text_of(rule, "scope"), resource) {
            _ if is_another_type(self.kind, text_of(rule, "resource_type")) => false,
            true => resource == self.id,
            false => !self.unrelated_permissions.contains(text_of(rule, "permission")),
        }
    }
}

fn is_another_type(kind: Kind, id_type: &str) -> bool {
    Kind::among(RULE_TARGETS, id_type).is_some_and(|other| other != kind)
}

/// The names of objects, by their type and then their ID.
struct Names(HashMap<&'static str, HashMap<String, String>>);

impl Names {
    async fn of<'a>(platform: &Platform, id_types: impl Iterator<Item = &'a str>) -> Result<Self> {
        let kinds = id_types.filter_map(|id_type| Kind::among(RULE_TARGETS, id_type));
        let kinds: BTreeSet<Kind> = kinds.chain([ROLE]).collect();
        let names = all_of(kinds.iter().map(|kind| platform.names(*kind))).await?;
        Ok(Self(kinds.iter().map(|kind| kind.id_type).zip(names).collect()))
    }

    fn get(&self, id_type: &str, id: &str) -> Option<&str> {
        Some(self.0.get(id_type)?.get(id)?)
    }

    /// Such as `orders (db_1)`.
    fn label(&self, id_type: &str, id: &str) -> String {
        self.get(id_type, id).filter(|name| *name != id).map_or(id.into(), |name| format!("{name} ({id})"))
    }
}

fn described(binding: &Object, rule: &Object, names: &Names, is_held: impl Fn(&str, &str) -> bool) -> Value {
    let [subject_type, subject_id, role_id] = ["subject_type", "subject_id", "role_id"].map(|it| text_of(binding, it));
    let [scope, resource_type, resource_id] = ["scope", "resource_type", "resource_id"].map(|it| text_of(rule, it));
    let what = match rule.is_empty() {
        true => "nothing, as the role has no rules".into(),
        false => access::what(scope, resource_type, &names.label(resource_type, resource_id)),
    };
    let parts = [
        ("binding", "project_role_binding", id_of(binding)),
        ("role", ROLE.id_type, role_id),
        ("rule", "project_role_rule", id_of(rule)),
    ];
    let outside = parts.into_iter().filter(|(_, id_type, id)| !id.is_empty() && !is_held(id_type, id));
    json!({
        "who": access::who(subject_type, &names.label(subject_type, subject_id)),
        "what": what,
        "subjectType": subject_type,
        "subjectId": subject_id,
        "subject": names.get(subject_type, subject_id),
        "bindingId": id_of(binding),
        "roleId": role_id,
        "role": names.get(ROLE.id_type, role_id).unwrap_or(role_id),
        "ruleId": id_of(rule),
        "permission": text_of(rule, "permission"),
        "scope": scope,
        "resourceType": resource_type,
        "resourceId": resource_id,
        "resource": names.get(resource_type, resource_id),
        "notInStack": outside.map(|(part, ..)| part).collect::<Vec<_>>(),
    })
}

/// One item for each binding and each rule of its role. `held` has the canonical IDs of the stack's objects.
pub async fn of(
    platform: &Platform,
    held: &HashSet<String>,
    subject: Option<&str>,
    to: Option<&str>,
    report: &mut Report,
) -> Result<Vec<Value>> {
    let target = match to {
        Some(name) => Some(Target::find(platform, name).await?),
        None => None,
    };
    let bindings = match subject {
        Some(subject) => bindings_of(platform, subject, report).await?,
        None => platform.all("role-bindings").await?,
    };
    let rules_of = async |role: &str| {
        let mut rules = platform.matching("rules", &with_field("role_id", role)).await?;
        match &target {
            Some(target) => rules.retain(|rule| target.is_reached_by(rule)),
            // A binding to an empty role is still listed, since a rule may be added to that role.
            None if rules.is_empty() => rules.push(Object::new()),
            None => {}
        }
        Ok(rules)
    };
    let roles: BTreeSet<&str> = bindings.iter().map(|binding| text_of(binding, "role_id")).collect();
    let rules = all_of(roles.iter().map(|role| rules_of(role))).await?;
    let rules: HashMap<&str, Vec<Object>> = roles.into_iter().zip(rules).collect();

    let subject_types = bindings.iter().map(|binding| text_of(binding, "subject_type"));
    let resource_types = rules.values().flatten().map(|rule| text_of(rule, "resource_type"));
    let names = Names::of(platform, subject_types.chain(resource_types)).await?;
    let is_held = |id_type: &str, id: &str| held.contains(&platform.canonical_id(id_type, id));
    let mut items = Vec::new();
    for binding in &bindings {
        items.extend(rules[text_of(binding, "role_id")].iter().map(|rule| described(binding, rule, &names, is_held)));
    }
    Ok(items)
}
