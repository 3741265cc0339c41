//! The file that `AC_API_MAP` names: what it changes, and how a bad one is refused.

use agentcloud_api::{ApiMap, Client, Environment, Kind, Phase, Result};

const EXAMPLE: &str = r#"[replies]                  # JSON pointers; "" is the whole reply
object = "/data"
items = "/data"
next_cursor = "/page/next"
error_code = "/error/error_code"
error_message = "/error/message"

[paging]                   # the names of the query's parameters
cursor = "after"
limit = "per_page"

[statuses]
working = ["pending", "provisioning", "building", "deploying"]
failed = ["failed", "canceled"]
gone = ["deleting", "deleted"]

[collections.services]     # may also have its own `replies`, such as object = "/service"
route = "/v2/projects/{projectId}/apps"
fields = { memory_mb = "memory_mib" }
"#;

fn read(bytes: &[u8]) -> Result<ApiMap> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    ApiMap::from_environment(&Environment::from_iter([("AC_API_MAP", file.path().to_str().unwrap())]))
}

/// The ways in which editors and shells save text.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r\n").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ]
}

fn problem_with(text: &str) -> String {
    let error = read(text.as_bytes()).err().unwrap_or_else(|| panic!("{text} was accepted"));
    assert!(error.kind == Kind::InvalidArgument && error.message.starts_with("AC_API_MAP ("), "{error}");
    error.message.split_once("): ").unwrap().1.to_owned()
}

#[test]
fn entries_override_and_the_rest_stands_however_the_file_was_saved() {
    for bytes in savings(EXAMPLE) {
        let map = read(&bytes).unwrap();
        let services = &map.collections["services"];
        let jobs = &map.collections["jobs"];
        assert_eq!([&services.route, &jobs.route], ["/v2/projects/{projectId}/apps", "/v1/projects/{projectId}/jobs"]);
        assert_eq!([&services.fields["memory_mb"], &services.fields["cpu"]], ["memory_mib", "cpu"]);
        assert_eq!([&jobs.replies.object, &jobs.replies.next_cursor], ["/data", "/page/next"]);
        assert_eq!((map.paging.limit.as_str(), map.paging.page_size), ("per_page", 100));
        assert_eq!(["canceled", "errored"].map(|word| map.statuses.phase(word)), [Phase::Failed, Phase::Unknown]);
    }
}

#[test]
fn the_line_is_the_same_however_the_file_was_saved() {
    for bytes in savings("# für später\n[paging]\nlimit = 5\n") {
        assert!(read(&bytes).err().unwrap().message.ends_with("line 3: paging.limit must be a string"));
    }
}

#[test]
fn a_copy_of_the_built_in_map_is_accepted() {
    assert_eq!(read(include_bytes!("../../../../schema/api-map.toml")).unwrap().paging.cursor, "cursor");
}

#[test]
fn the_deploy_is_spelled_as_deployments_are_unless_it_has_its_own_entries() {
    let text = "[collections.service-deployments]\nreplies.object = '/d'\nfields.service_id = 'app'\n";
    let deploy = read(text.as_bytes()).unwrap().actions.deploy;
    assert_eq!([&deploy.replies.object, &deploy.fields["service_id"]], ["/d", "app"]);
    let deploy = read(format!("{text}[actions.deploy]\nreplies.object = ''").as_bytes()).unwrap().actions.deploy;
    assert_eq!([&deploy.replies.object, &deploy.fields["service_id"]], ["", "app"]);
}

#[test]
fn a_bad_entry_is_named_with_its_line() {
    for (text, problem) in [
        (
            "\n[pageing]",
            "line 2: pageing is not a known key; those are actions, collections, errors, fields, headers, paging, reads, replies, statuses",
        ),
        (
            "[paging]\n\nlimt = 'n'",
            "line 3: paging.limt is not a known key; those are cursor, limit, link, offset, page, page_size",
        ),
        (
            "[collections.roles.fields]\ncolour = 'c'",
            "line 2: collections.roles.fields.colour is not a known key; those are created_at, description, failure_reason, id, name, status",
        ),
        ("paging = 'cursor'", "line 1: paging must be a table"),
        ("[[paging]]", "line 1: paging must be a table"),
        ("[paging.limit]", "line 1: paging.limit must be a string"),
        ("[paging]\npage_size = '50'", "line 2: paging.page_size must be a whole number from 1 to 65535"),
        ("[paging]\npage_size = 0", "line 2: paging.page_size must be a whole number from 1 to 65535"),
        ("[statuses]\ngone = 'deleted'", "line 2: statuses.gone must be a list of words"),
        ("[statuses]\ngone = ['deleted', '']", "line 2: statuses.gone must be a list of words"),
        (
            "[replies]\nitems = 'data'",
            "line 2: replies.items must be a JSON pointer, such as \"/data\", or \"\" for the whole reply",
        ),
        ("[collections.jobs]\nroute = '/v2/jobs'", "line 2: collections.jobs.route must hold {projectId}"),
    ] {
        assert_eq!(problem_with(text), problem);
    }
}

#[test]
fn a_bad_entry_about_the_layout_is_named_with_its_line() {
    for (table, entry, problem) in [
        ("headers", "Authorization = 'x'", "Authorization cannot be set here: credentials come from the environment"),
        ("headers", "'a b' = 'x'", "a b is not a header's name"),
        ("headers", "version = \"a\\nb\"", "version cannot be sent in a header"),
        ("headers", "version = 1", "version must be a string"),
        ("paging", "link = 'yes'", "link must be true or false"),
        ("reads", "grace_period_seconds = -1", "grace_period_seconds must be a whole number from 0 to 600"),
        ("reads", "grace_period_seconds = 0.5", "grace_period_seconds must be a whole number from 0 to 600"),
        ("collections.rules", "not_returned = ['scope']", "not_returned cannot list a field of a rule or a binding"),
        ("collections.role-bindings", "not_returned = ['subject_id']", "not_returned cannot list a field of a rule"),
        ("errors", "not_found = 'gone'", "not_found must be a list of words"),
        ("collections.jobs", "paging = { pages = 'p' }", "paging.pages is not a known key"),
        ("collections.jobs", "get = 'no'", "get must be a table"),
        ("collections.jobs", "list = false", "list must be a table"),
        ("collections.jobs", "list.method = 'PUT'", "list.method must be GET or POST"),
        ("collections.jobs", "update.method = 'GET'", "update.method must be one of POST, PUT, PATCH, DELETE"),
        ("collections.jobs", "update.whole = 1", "update.whole must be true or false"),
        ("collections.jobs", "create.whole = true", "create.whole is not a known key; those are method, route"),
        ("collections.jobs", "not_returned = ['inputSchema']", "not_returned lists inputSchema, which is not our name"),
        ("collections.jobs", "delete.route = '/{projectId}/jobs'", "delete.route must hold {id}"),
        ("collections.jobs", "list.route = '/{projectId}/jobs/{id}'", "list.route must be a path below the API's URL"),
        ("collections.secrets", "get.route = '/secrets/{id}'", "get.route must hold {projectId}"),
        ("collections.job-runs", "route = '/{projectId}/{roleId}/runs'", "route must be a path below the API's URL"),
        (
            "collections.rules",
            "route = '/{projectId}/roles/admins/rules'",
            "route leads through one fixed object of the roles, so it must hold {roleId}",
        ),
        (
            "actions.deploy",
            "route = '/{projectId}/services/web/deploy'",
            "route leads through one fixed object of the services, so it must hold {serviceId}",
        ),
        ("collections.image-versions", "words.ready = ''", "words.ready must not be empty"),
        ("actions.build", "route = '/{projectId}/{stack}'", "route must be a path below the API's URL"),
        ("actions.backend", "route = '/stacks/{stack}'", "route must hold {projectId}"),
        ("actions.exchange", "route = '/{projectId}/exchange'", "route must be a path below the API's URL"),
        ("actions.exchange", "token_field = true", "token_field must be a string"),
    ] {
        let found = problem_with(&format!("[{table}]\n\n{entry}"));
        assert!(found.starts_with(&format!("line 3: {table}.{problem}")), "{found}");
    }
}

#[test]
fn an_operation_follows_the_collections_route_unless_it_has_its_own() {
    let text = "[collections.rules]\nroute = '/{projectId}/rules'\nlist.route = '/roles/{roleId}'\nget = true";
    let rules = &read(text.as_bytes()).unwrap().collections["rules"];
    let routes = [&rules.list, &rules.get, &rules.create].map(|operation| operation.route.as_str());
    assert_eq!(routes, ["/roles/{roleId}", "/{projectId}/rules/{id}", "/{projectId}/rules"]);
}

#[test]
fn bad_toml_is_named_with_its_line() {
    for text in
        ["[paging]\n\nlimit = per_page", "[paging]\nlimit = 'a'\nlimit = 'b'", "\n\n[paging", "\n\n{\"paging\": {}}"]
    {
        assert!(problem_with(text).starts_with("line 3: "), "{}", problem_with(text));
    }
}

#[test]
fn no_route_can_leave_the_apis_url() {
    for route in [
        "https://other.test/{projectId}",
        "//other.test/{projectId}",
        "@other.test/{projectId}",
        ".other.test/{projectId}",
        ":8443/{projectId}",
        "v1/{projectId}",
        "",
        "/../{projectId}",
        "/{projectId}/..",
        "/./{projectId}",
        "/%2e%2e/{projectId}",
        "/.%2E/{projectId}",
        "/..%2f{projectId}",
        "/..;/{projectId}",
        r"/\\other.test/{projectId}",
        r"/..\\{projectId}",
        r"/.\t./{projectId}",
        r"/.\n./{projectId}",
        "/．．/{projectId}",
        "/{projectId}/jobs?all=1",
        "/{projectId}/jobs#",
        "/{projectId}/jobs/",
        "/{projectId}/{jobId}",
        "/p-{projectId}/jobs",
    ] {
        assert_eq!(
            problem_with(&format!("[collections.jobs]\nroute = \"{route}\"")),
            "line 2: collections.jobs.route must be a path below the API's URL, such as \"/v1/projects/{projectId}/jobs\"; \
             its placeholders may be {projectId}",
            "{route}"
        );
    }
}

/// With no client, there can be no request.
#[test]
fn a_map_that_cannot_be_read_leaves_no_client() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path().to_owned(), folder.path().join("missing.toml")] {
        let path = path.to_str().unwrap();
        let environment = [("AC_API_URL", "http://127.0.0.1"), ("AC_TOKEN", "t"), ("AC_API_MAP", path)];
        let error = Client::new(None, &environment.into_iter().collect(), "agent/1").err().unwrap();
        assert!(error.message.starts_with(&format!("AC_API_MAP ({path}) cannot be read: ")), "{error}");
    }
}
