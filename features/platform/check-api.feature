Feature: check-api compares the API with the map

  @check-api
  Rule: check-api says, by reading alone, what differs and which entries would mend it

    @own-build
    Scenario: The assumed API, with an empty project and then a full one
      When I run agentcloud-infra check-api --project-id prj_demo
      Then the output says "databases*fits: *the route*not seen: its fields and filters, as it has no object"
      And the output says "Nothing that was seen differs. Reading cannot check a write. The live conformance run does"
      Given the platform has 2 objects of each type, made outside the stack
      When I run agentcloud-infra check-api --project-id prj_demo --json
      Then the result has {command: check-api, exitStatus: 0, plugin: null, api: {differences: 0, map: ""}}
      And no write is sent

    @own-build
    Scenario: The dialect camel, from no map to one that fits
      Given the platform has one object of each type, made outside the stack
      And the platform accepts the bootstrap "hush-bootstrap" as "bootstrap"
      And the environment has {AC_BOOTSTRAP_TOKEN: hush-bootstrap}
      And the API speaks the dialect camel
      And replies have request IDs
      When I run agentcloud-infra check-api --project-id prj_demo, which fails with 2
      Then the output says "services*the route answers 404*correct [collections.services] route = "
      And the output suggests:
        | [replies] error_code = "/error/error_code"             |
        | [replies] request_id = "/error/requestId"              |
        | [actions.exchange] fields.access_token = "accessToken" |
      And the writes are ["POST /v1/runtime-auth/exchange"]
      When the map is:
        """
        [collections.jobs]
        route = "/api/v2/projects/{projectId}/jobs"
        """
      And I run agentcloud-infra check-api --project-id prj_demo, which fails with 2
      Then the output suggests:
        | [collections.databases] route = "/api/v2/projects/{projectId}/databases" |
      When the map has only the routes for camel
      And I run agentcloud-infra check-api --project-id prj_demo, which fails with 2
      Then the output suggests:
        | [replies] object = "/data"                                    |
        | [replies] items = "/data"                                     |
        | [replies] next_cursor = "/page/next"                          |
        | [paging] cursor = "after"                                     |
        | [paging] limit = "perPage"                                    |
        | [paging] page_size = 50                                       |
        | [fields] created_at = "createdAt"                             |
        | [collections.services] fields.memory_mb = "memoryMib"         |
        | [collections.services] fields.service_url = "url"             |
        | [collections.service-deployments] fields.service_id = "appId" |
        | [collections.service-deployments] filters.service_id = "app"  |
        | [collections.service-deployments] words.healthy = "live"      |
        | [collections.logs] filters.since = "from"                     |
        | [actions.backend] filters.stack = "stackName"                 |
      And the output says "not seen: bot_token and signing_secret, which only a write has"
      And the output shows no value that the platform holds
      When I save the map that it suggests
      And I run agentcloud-infra check-api --project-id prj_demo
      And the map is the one for camel
      And I run agentcloud-infra check-api --project-id prj_demo

    @own-build
    Scenario: The dialect offset, from its routes to a map that fits
      Given the platform has one object of each type, made outside the stack
      And the platform names a file backend
      And the API speaks the dialect offset
      And replies have request IDs
      And the map has only the routes for offset
      When I run agentcloud-infra check-api --project-id prj_demo, which fails with 2
      Then the output suggests:
        | [replies] items = "/results"                                           |
        | [replies] error_message = "/problem/detail"                            |
        | [errors] request_id_header = "x-trace-id"                              |
        | [paging] offset = "offset"                                             |
        | [paging] limit = "count"                                               |
        | [fields] id = "uid"                                                    |
        | [fields] status = "state"                                              |
        | [collections.services] replies.object = "/service"                     |
        | [collections.jobs] fields.command = "argv"                             |
        | [collections.databases] filters.name = "name_eq"                       |
        | [collections.image-versions] words.ready = "BUILT"                     |
        | [collections.service-deployments] fields.image_version_id = "build_id" |
        | [actions.backend] fields.url = "location"                              |
      And the output shows no value that the platform holds
      And the output does not say "{{backend}}"
      And no write is sent
      When I save the map that it suggests
      And I run agentcloud-infra check-api --project-id prj_demo
      And the map is the one for offset
      And I run agentcloud-infra check-api --project-id prj_demo

    @own-build
    Scenario: An exchange whose reply has other names
      Given the platform accepts the bootstrap "hush-bootstrap" as "bootstrap"
      And the environment has {AC_BOOTSTRAP_TOKEN: hush-bootstrap}
      And the API speaks the dialect offset
      And the map has only the routes for offset
      When I run agentcloud-infra check-api --project-id prj_demo, which fails with 2
      Then the output suggests:
        | [actions.exchange] fields.access_token = "token" |
        | [actions.exchange] fields.expires_in = "ttl"     |

    @own-build
    Scenario: A refused credential is an error, not a difference
      Given the environment has {AC_TOKEN: hush-wrong}
      When I run agentcloud-infra check-api --project-id prj_demo, which fails with 1
      Then the output says "the API answered 401*check the credential in AC_TOKEN"

    @grpc
    Scenario: The provider points to it when a list, an object or an error has another shape
      Given a program with the sample "db"
      And it is deployed
      And the API speaks the dialect camel
      And the map has only the routes for camel
      When I call refresh over gRPC, which fails
      Then the output says "agentcloud-infra check-api"
      When someone deletes "db"
      And I call refresh over gRPC, which fails
      Then the output says "not the API's own error body*agentcloud-infra check-api"
      When the map is the one for camel
      And I replace "items = "/data"" with "items = "/items"" in "{{folder}}/api-map.toml"
      And I call Invoke on permissionCatalog with {}, which fails
      Then the output says "is not a page of objects*agentcloud-infra check-api"

  @check-api @own-build
  Rule: check-api finds another layout

    Scenario: From one route and a header to a map that fits
      Given the platform has 2 objects of each type, made outside the stack
      And the platform names a file backend
      And the platform accepts the bootstrap "hush-opensesame" as "bootstrap"
      And the API speaks the dialect nested
      When I run agentcloud-infra check-api --project-id prj_demo, which fails with 1
      Then the output says "answers 400 api_version_required*[headers]"
      When the environment has {AC_BOOTSTRAP_TOKEN: hush-opensesame}
      And the map is:
        """
        headers.x-api-version = "2026-01"
        collections.jobs.route = "/v4/projects/{projectId}/jobs"
        collections.images.fields.latest_version_id = ""
        collections.jobs.not_returned = ["input_schema"]
        """
      And I run agentcloud-infra check-api --project-id prj_demo, which fails with 2
      Then the output suggests:
        | [paging] page = "page"                                                                                |
        | [paging] limit = "per_page"                                                                           |
        | [errors] not_found = ["no_such_object"]                                                               |
        | [collections.secrets] get = false                                                                     |
        | [collections.rules] list.route = "/v4/projects/{projectId}/roles/{roleId}"                            |
        | [collections.rules] route = "/v4/projects/{projectId}/roles/{roleId}/grants"                          |
        | [collections.rules] replies.items = "/result/rules"                                                   |
        | [collections.rules] paging.page = ""                                                                  |
        | [collections.role-bindings] route = "/v4/projects/{projectId}/roles/{roleId}/members"                 |
        | [collections.services] fields.memory_mb = "/resources/memory"                                         |
        | [collections.service-deployments] route = "/v4/projects/{projectId}/services/{serviceId}/deployments" |
        | [collections.service-deployments] fields.status = "/state/phase"                                      |
        | [collections.service-deployments] fields.image_version_id = "/image_version/id"                       |
        | [collections.service-deployments] words.healthy = "live"                                              |
        | [collections.messages] paging.cursor = "after"                                                        |
        | [actions.exchange] token_field = "bootstrap_token"                                                    |
        | [actions.backend] route = "/v4/projects/{projectId}/infra/stacks/{stack}/backend"                     |
      And the output does not say "[fields] failure_reason"
      And the output shows no value that the platform holds
      And no write is sent as "*/projects/*"
      When I save the map that it suggests
      And I run agentcloud-infra check-api --project-id prj_demo
      And the map is the one for nested
      And I run agentcloud-infra check-api --project-id prj_demo

    Scenario: A list's own route says nothing of the route of writes
      Given the map is:
        """
        [collections.databases]
        route = "/v1/projects/{projectId}/wrong"
        list.route = "/v1/projects/{projectId}/databases"
        """
      When I run agentcloud-infra check-api --project-id prj_demo
      Then the output says "databases*fits:     the list's route"
      And the output says "No read has reached*POST   /v1/projects/{projectId}/wrong  [collections.databases] create.route"

    Scenario: Pages by the Link header
      Given the platform has "image" among the images: {name: tools, source_type: registry}
      And the platform has 3 more image-versions: {image_id: "{{image}}", status: ready}
      And the API speaks the dialect nested
      And the map is the one for nested
      When I replace "paging = { link = true }" with "paging = {}" in "{{folder}}/api-map.toml"
      And I run agentcloud-infra check-api --project-id prj_demo, which fails with 2
      Then the output suggests:
        | [collections.image-versions] paging.link = true |

    Scenario: A failed exchange is one finding, and another credential checks the rest
      Given the environment has {AC_BOOTSTRAP_TOKEN: hush-wrong}
      When I run agentcloud-infra check-api --project-id prj_demo, which fails with 2
      Then the output says "databases*fits: *the token exchange*401*the rest was checked with AC_TOKEN*1 difference."
      When the environment has {AC_TOKEN: null}
      And I run agentcloud-infra check-api --project-id prj_demo, which fails with 1
      Then the output says "check the credential in AC_BOOTSTRAP_TOKEN"
