use serde_json::{Value as Json, json};

use super::comparison::{Comparison, Import};
use super::plan::{self, Plan};
use super::update::PlannedUpdate;
use crate::model::{Entry, Field, Properties, State, Triggers, Value, fingerprint};
use crate::resources::RESOURCES;

/// In a value, `"?"` is unknown, and text that starts with `hush` is secret.
fn properties(json: &Json) -> Properties {
    let marked = |part: Value| match part.text() {
        Some("?") => Value::Unknown,
        Some(text) if text.starts_with("hush") => part.into_secret(),
        _ => part,
    };
    let Value::Object(properties) = Value::from(json.clone()).map(&marked) else { return Properties::new() };
    properties
}

/// A resource at rest, whose outputs and old inputs are `values`.
fn at_rest(resource: &str, values: Json) -> Comparison {
    let spec = RESOURCES.iter().map(|resource| resource.spec()).find(|spec| spec.name == resource).unwrap();
    let mut values = properties(&values);
    values.insert("projectId".into(), "prj".into());
    Comparison {
        spec,
        state: State { outputs: values.clone(), ..State::default() },
        old_inputs: values.clone(),
        inputs: values,
        ignored: vec![],
        unfinished_output: None,
        import: Import::No,
    }
}

fn service() -> Comparison {
    at_rest("Service", json!({"name": "web", "type": "web", "port": 80, "healthcheckPath": "/a"}))
}

fn deployment() -> Comparison {
    at_rest("ServiceDeploymentResource", json!({"serviceId": "svc_1", "imageVersionId": "v1", "triggers": {"n": 1}}))
}

fn secret() -> Comparison {
    at_rest("Secret", json!({"key": "K", "value": "hush-a"}))
}

fn rule() -> Comparison {
    at_rest("ProjectRoleRule", json!({"roleId": "role_1", "permission": "job.read", "scope": "project"}))
}

/// Null removes a property.
fn edit(target: &mut Properties, edits: Json) {
    target.extend(properties(&edits));
    target.retain(|_, value| *value != Value::Null);
}

impl Comparison {
    fn program(mut self, edits: Json) -> Self {
        edit(&mut self.inputs, edits);
        self
    }

    fn platform(mut self, edits: Json) -> Self {
        edit(&mut self.state.outputs, edits);
        self
    }

    fn earlier(mut self, edits: Json) -> Self {
        edit(&mut self.old_inputs, edits);
        self
    }

    fn ignoring(self, path: &str) -> Self {
        Self { ignored: vec![path.into()], ..self }
    }

    /// An import cannot read this property.
    fn imported(self, import: Import, property: &str) -> Self {
        Self { import, ..self.platform(json!({property: null})).earlier(json!({property: null})) }
    }

    fn field(&self, name: &str) -> &'static Field {
        self.spec.inputs.iter().chain(&self.spec.outputs).find(|field| field.name == name).unwrap()
    }

    fn marked(mut self, name: &str, entry: Entry) -> Self {
        let field = self.field(name);
        self.state.unfinished().mark([field], entry);
        self
    }

    fn accepted(self, name: &str, value: Json) -> Self {
        let digest = fingerprint(self.field(name), &properties(&json!({name: value})));
        self.marked(name, Entry::Accepted(digest))
    }
}

fn summary(comparison: &Comparison) -> String {
    let (changes, last) = match plan::plan(comparison) {
        Plan::Nothing => return "nothing".into(),
        Plan::Update { changes, resume } => (changes, resume.map(|name| format!("resume {name}"))),
        Plan::Replace { changes, delete_first } => (changes, delete_first.then(|| "delete first".into())),
    };
    let changes = changes.iter().map(|change| format!("{:?} {:?} {}", change.action, change.kind, change.field.name));
    changes.chain(last).collect::<Vec<_>>().join(", ")
}

fn check(rows: impl IntoIterator<Item = (Comparison, &'static str)>) {
    for (row, (comparison, expected)) in rows.into_iter().enumerate() {
        assert_eq!(summary(&comparison), expected, "row {row}");
    }
}

#[test]
fn changes_of_the_program() {
    check([
        (service(), "nothing"),
        (service().program(json!({"port": 81})), "Send Update port"),
        (service().program(json!({"port": "?"})), "Send Update port"),
        (service().program(json!({"cpu": 1})), "Send Add cpu"),
        (service().program(json!({"healthcheckPath": null})), "Send Delete healthcheckPath"),
        (service().program(json!({"port": null})), "nothing"),
        (service().program(json!({"port": 81})).ignoring("port"), "nothing"),
        (service().program(json!({"port": 81})).ignoring("*"), "nothing"),
        (service().program(json!({"port": 81})).ignoring("cpu"), "Send Update port"),
        (secret().program(json!({"value": "hush-b"})), "Send Update value"),
        (secret().program(json!({"value": null})), "nothing"),
        (rule().program(json!({"roleId": "prj/project_role/role_1"})), "nothing"),
        (deployment().program(json!({"triggers": {"n": 2}})), "Send Update triggers"),
    ]);
}

#[test]
fn replacements() {
    let binding = at_rest("ProjectRoleBinding", json!({"subjectType": "public", "roleId": "role_1"}));
    check([
        (service().program(json!({"name": "api", "port": 81})), "Replace Update name, Send Update port"),
        (service().program(json!({"type": "function"})), "Replace Update type, delete first"),
        (service().program(json!({"type": "function", "__autoNamed": true})), "Replace Update type"),
        (service().program(json!({"projectId": "other"})), "Replace Update projectId"),
        (deployment().program(json!({"imageVersionId": "v2"})), "Replace Update imageVersionId"),
        (rule().program(json!({"permission": "job.write"})), "Replace Update permission"),
        (binding.program(json!({"roleId": "role_2"})), "Replace Update roleId, delete first"),
    ]);
}

#[test]
fn the_platforms_values() {
    check([
        // Its own form of the input, and then the same after a refresh has found it as drift.
        (service().platform(json!({"port": 8080})), "nothing"),
        (service().platform(json!({"port": 8080})).earlier(json!({"port": 8080})), "Send Update port"),
        (service().platform(json!({"port": 8080})).program(json!({"port": 8080})), "nothing"),
        (service().earlier(json!({"port": "?"})).program(json!({"port": "?"})), "Send Update port"),
        (secret().platform(json!({"value": "hush-b"})), "Send Update value"),
        (deployment().platform(json!({"triggers": {"n": 2}})), "Send Update triggers"),
        (
            Comparison { old_inputs: Properties::new(), ..service().program(json!({"healthcheckPath": null})) },
            "Send Delete healthcheckPath",
        ),
    ]);
}

#[test]
fn unfinished_work() {
    check([
        (service().marked("port", Entry::Unknown), "Send Update port, resume port"),
        (service().marked("port", Entry::NotTaken), "Send Update port, resume port"),
        (service().marked("port", Entry::Unknown).ignoring("port"), "nothing"),
        (service().marked("port", Entry::Unknown).program(json!({"port": null})), "resume port"),
        (service().platform(json!({"port": 81})).accepted("port", json!(81)), "Send Update port, resume port"),
        (service().platform(json!({"port": 8080})).accepted("port", json!(80)), "resume port"),
        (rule().marked("ruleId", Entry::Unknown), "resume ruleId"),
        (Comparison { unfinished_output: Some("status"), ..deployment() }, "resume status"),
    ]);
}

#[test]
fn changes_of_state_alone() {
    let role = || at_rest("ProjectRole", json!({"name": "readers", "description": "hush-a"}));
    let mut became_secret = role();
    became_secret.state.outputs.insert("description".into(), "hush-a".into());
    check([(became_secret, "Record Update description"), (role(), "nothing")]);
}

#[test]
fn imports() {
    use Import::{No, ThenUpdate, WithNoUpdate};
    let is_failed = |comparison| Comparison { unfinished_output: Some("status"), ..comparison };
    check([
        (secret().imported(ThenUpdate, "value"), "Send Add value"),
        (secret().imported(WithNoUpdate, "value"), "nothing"),
        (deployment().imported(ThenUpdate, "triggers"), "Record Add triggers"),
        (deployment().imported(WithNoUpdate, "triggers"), "nothing"),
        (deployment().imported(No, "triggers"), "Send Add triggers"),
        (deployment().platform(json!({"triggers": null})), "nothing"),
        (is_failed(deployment().imported(WithNoUpdate, "triggers")), "nothing"),
        (service().imported(WithNoUpdate, "port"), "Send Add port"),
        (service().imported(ThenUpdate, "port").ignoring("port"), "nothing"),
    ]);
}

#[test]
fn triggers() {
    let moved = |comparison: Comparison| comparison.program(json!({"serviceId": "svc_2"}));
    let rows = [
        (deployment(), Triggers::Unchanged),
        (deployment().program(json!({"imageVersionId": "v2"})), Triggers::Unchanged),
        (deployment().program(json!({"triggers": {"n": 2}})), Triggers::Changed),
        (deployment().accepted("triggers", json!({"n": 1})), Triggers::Pending),
        (deployment().accepted("triggers", json!({"n": 1})).ignoring("triggers"), Triggers::Unchanged),
        (moved(deployment()), Triggers::Changed),
        (moved(deployment().program(json!({"triggers": null}))), Triggers::Unchanged),
    ];
    for (row, (comparison, expected)) in rows.iter().enumerate() {
        assert_eq!(plan::triggers(comparison), *expected, "row {row}");
    }
}

#[test]
fn outputs_after_an_update() {
    let left_out = |comparison: Comparison| comparison.program(json!({"value": null}));
    let rows = [
        (service().program(json!({"port": 81})), "port", json!(81)),
        (service().program(json!({"healthcheckPath": null})), "healthcheckPath", json!(null)),
        (service().program(json!({"port": null})), "port", json!(80)),
        (service().program(json!({"port": null})).marked("port", Entry::Unknown), "port", json!(80)),
        (service().platform(json!({"port": 8080})).program(json!({"cpu": 1})), "port", json!(8080)),
        (rule().program(json!({"roleId": "prj/project_role/role_1"})), "roleId", json!("prj/project_role/role_1")),
        (deployment().imported(Import::ThenUpdate, "triggers"), "triggers", json!({"n": 1})),
        (left_out(secret()), "value", json!("hush-a")),
        (left_out(secret()).marked("value", Entry::Unknown), "value", json!(null)),
        (
            secret().program(json!({"value": "hush-b"})).marked("value", Entry::Unknown).ignoring("value"),
            "value",
            json!("hush-a"),
        ),
    ];
    for (row, (comparison, property, expected)) in rows.into_iter().enumerate() {
        let changes = if let Plan::Update { changes, .. } = plan::plan(&comparison) { changes } else { vec![] };
        let output = plan::outputs_after(&comparison, &changes).remove(property).unwrap_or(Value::Null);
        assert_eq!(output, properties(&json!({property: expected}))[property], "row {row}");
    }
}

#[test]
fn what_ignore_changes_names() {
    let comparison = service().ignoring("healthcheckPath");
    assert_eq!(comparison.ignored_keys(), ["healthcheck_path"]);
    for (path, expected) in [("triggers.n", true), ("triggers", false), ("other.n", false)] {
        let comparison = deployment().ignoring(path);
        assert_eq!(comparison.ignores_part_of(comparison.field("triggers")), expected, "{path}");
    }
}

fn names(fields: &[&Field]) -> String {
    fields.iter().map(|field| field.name.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn what_an_update_sends_and_watches() {
    let job = || at_rest("Job", json!({"name": "j", "imageVersionId": "v", "command": ["a"], "inputSchema": {"a": 1}}));
    let schema = json!({"inputSchema": {"a": 2}});
    let slack = at_rest("SlackConnection", json!({"name": "s", "botToken": "hush-a", "signingSecret": "hush-b"}));
    // What is sent, what is watched, whether the platform is needed, and whether an ignored part is sent.
    let rows = [
        (service(), ("", "", false, false)),
        (service().program(json!({"cpu": 1})), ("cpu", "port healthcheckPath", true, false)),
        (service().program(json!({"cpu": 1})).ignoring("port"), ("cpu", "healthcheckPath", true, false)),
        (service().accepted("port", json!(80)), ("", "", true, false)),
        (slack.program(json!({"botToken": "hush-c"})), ("botToken", "agentConfigurationId", true, false)),
        (
            job().program(json!({"command": ["b"]})).ignoring("inputSchema.b"),
            ("command", "imageVersionId", true, false),
        ),
        (job().program(schema).ignoring("inputSchema.b"), ("inputSchema", "imageVersionId command", true, true)),
        (deployment().program(json!({"triggers": {"n": 2}})).ignoring("triggers.m"), ("triggers", "", true, false)),
        (deployment().imported(Import::ThenUpdate, "triggers"), ("", "", false, false)),
    ];
    for (row, (comparison, expected)) in rows.iter().enumerate() {
        let update = PlannedUpdate::new(comparison).unwrap();
        let sent = &*names(&update.sent);
        let watched = &*names(&update.unsent());
        assert_eq!((sent, watched, update.needs_the_platform, update.sends_ignored_parts()), *expected, "row {row}");
    }
    assert!(PlannedUpdate::new(&service().program(json!({"name": "api"}))).is_err());
}

#[test]
fn what_an_update_is_for() {
    let intent = |comparison: Comparison| PlannedUpdate::new(&comparison).unwrap().intent();
    let retry = intent(deployment().marked("triggers", Entry::Unknown).ignoring("imageVersionId"));
    assert_eq!((retry.triggers, retry.is_retry, retry.ignored), (Triggers::Changed, true, vec!["image_version_id"]));
    let mut with_empty_record = deployment();
    with_empty_record.state.unfinished();
    assert!(!intent(with_empty_record).is_retry);
}

#[test]
fn whether_a_value_is_only_repeated() {
    let drifted = |from: Json| {
        let comparison = service().platform(json!({"port": 1})).earlier(json!({"port": 1}));
        let digest = fingerprint(comparison.field("port"), &properties(&json!({"port": from}))).to_json();
        comparison.earlier(json!({"__beforeDrift": {"port": digest}}))
    };
    let rows = [
        (service().program(json!({"port": 81})), false),
        (drifted(json!(80)), true),
        (drifted(json!(79)), false),
        (service().marked("port", Entry::Unknown), true),
        (service().marked("port", Entry::NotTaken), false),
        (service().platform(json!({"port": 81})).accepted("port", json!(81)), false),
    ];
    for (row, (comparison, expected)) in rows.iter().enumerate() {
        assert_eq!(PlannedUpdate::new(comparison).unwrap().repeats(comparison.field("port")), *expected, "row {row}");
    }
}

#[test]
fn state_after_each_outcome() {
    // The program changes the port. The platform then shows that, and changes of the path and the memory from outside.
    let before = || Comparison { state: State { id: "id".into(), ..service().state }, ..service() };
    let changed = || before().program(json!({"port": 81}));
    let live = || service().platform(json!({"port": 81, "healthcheckPath": "/b", "memoryMb": 64})).state;
    let shown = |comparison: Comparison, outcome: fn(&PlannedUpdate, State) -> State| {
        let state = outcome(&PlannedUpdate::new(&comparison).unwrap(), live());
        assert_eq!(state.id, "id");
        let part = |name: &str| {
            let value = state.outputs.get(name).and_then(Value::to_json).unwrap_or_default();
            match state.entry(comparison.field(name)) {
                Some(Entry::Accepted(_)) => format!("{value} accepted"),
                Some(_) => format!("{value} unknown"),
                None => value.to_string(),
            }
        };
        ["port", "healthcheckPath", "memoryMb", "serviceId"].map(part).join(", ")
    };
    let succeeded = |comparison| shown(comparison, |update, live| update.succeeded(live));
    let with_doubt = || changed().marked("memoryMb", Entry::Unknown);
    let ignoring_port = |comparison: Comparison| comparison.platform(json!({"port": 81})).ignoring("port");
    for (actual, expected) in [
        (succeeded(with_doubt()), r#"81, "/a", 64, null"#),
        (succeeded(changed().ignoring("healthcheckPath")), r#"81, "/b" accepted, 64, null"#),
        (succeeded(ignoring_port(before().marked("port", Entry::Unknown))), r#"81 unknown, "/a", 64, null"#),
        (succeeded(ignoring_port(before().accepted("port", json!(80)))), r#"81, "/a", 64, null"#),
        (shown(with_doubt(), |update, live| update.accepted(live)), r#"81 accepted, "/a", 64 unknown, null"#),
        (shown(changed(), |update, live| update.unverified(live)), r#"81 unknown, "/a", 64, null unknown"#),
        (shown(changed(), |update, _| update.unanswered()), r#"80 unknown, "/a", null, null"#),
    ] {
        assert_eq!(actual, expected);
    }
}
