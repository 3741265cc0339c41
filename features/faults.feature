Feature: An API, a network or a user that misbehaves

  Background:
    Given a program:
      """
      db: {Database: {name: orders}}
      """

  @retry
  Rule: Passing failures are retried, within a bound

    @grpc
    Scenario Outline: <fault> at any request
      Given a program with all twelve resources
      And the platform is set to {deploy_ms: 0}
      And the environment has {AC_WAIT_SCALE: 0.01}
      Then create, update, refresh and destroy all succeed with <fault> at any one of their requests

      Examples:
        | fault         |
        | {status: 429} |
        | {status: 502} |

    @grpc
    Scenario Outline: A <status> is tried <attempts> times
      Given it is deployed
      And the environment has {AC_WAIT_SCALE: 0.001}
      And the API has the fault {status: <status>, forever: true, headers: {retry-after: "<wait>"}}
      When I call refresh over gRPC, which fails
      Then exactly <attempts> requests are sent

      Examples:
        | status | wait | attempts |
        | 503    | 0    | 7        |
        | 500    | 0    | 1        |
        | 400    | 0    | 1        |
        | 429    | 3600 | 1        |

    @storm
    Scenario: A storm: 204 resources, 32 at a time, and one request in ten fails
      Given a program with 17 copies of all twelve resources
      And "db" has been left out
      And the environment has {PULUMI_SKIP_CHECKPOINTS: "true"}
      And the API has the fault {forever: true, chance: 0.034, status: 429}
      And the API has the fault {forever: true, chance: 0.035, status: 503}
      And the API has the fault {forever: true, chance: 0.036, drop: true, after_write: true}
      When I run pulumi up --parallel 32
      Then all 204 resources have the step "create"
      And some request has {injected: true}
      And the platform holds exactly what the stack does
      When the API has the fault {forever: true, chance: 0.034, status: 429}
      And the API has the fault {forever: true, chance: 0.035, status: 503}
      And the API has the fault {forever: true, chance: 0.036, drop: true, after_write: true}
      And I run pulumi destroy --parallel 32
      Then the platform holds exactly what the stack does

  @create-once
  Rule: A lost reply leaves no duplicate and no orphan

    Scenario: A create that the API performs, but answers with a 504
      Given the API has the fault {method: POST, status: 504, after_write: true}
      When I run pulumi up
      Then the requests are [GET databases, POST databases, GET databases]
      And the platform holds exactly what the stack does

    @grpc
    Scenario Outline: <fault> at any request
      Given a program with all twelve resources
      And the platform is set to {deploy_ms: 0}
      And the environment has {AC_WAIT_SCALE: 0.01}
      Then create, update, refresh and destroy all succeed with <fault> at any one of their requests

      Examples:
        | fault                            |
        | {status: 504, after_write: true} |
        | {drop: true, after_write: true}  |

    @grpc
    Scenario Outline: A create with a reply that is not retried is still looked for
      Given the environment has {AC_REQUEST_TIMEOUT_SECONDS: 2}
      And the API has the fault {method: POST, after_write: true, <fault>}
      When I call up over gRPC
      Then the platform holds exactly what the stack does

      Examples:
        | fault                   |
        | status: 500             |
        | status: 200, body: oops |
        | status: 201, body: {}   |
        | delay_ms: 600000        |

    @grpc
    Scenario: A create whose reply has an ID and little else is recorded
      Given the platform has "made" among the databases: {name: orders}
      And the API has the fault {method: GET, status: 200, body: {items: []}}
      And the API has the fault {method: POST, status: 201, body: {id: "{{made}}"}}
      When I call up over gRPC, which fails
      Then the output says "is not a Database: missing field"
      And the platform holds exactly what the stack does
      When I call up over gRPC
      Then no write is sent

    @grpc
    Scenario: It looks again before it posts again
      Given the API has the fault {method: POST, drop: true}
      When I call up over gRPC
      Then the requests are [GET databases, POST databases, GET databases, POST databases]

    @grpc
    Scenario: An object that appears after a refusal is not taken over
      Given the platform has "theirs" among the databases: {name: orders}
      And the API has the fault {method: GET, status: 200, body: {items: []}}
      And the API has the fault {method: POST, status: 429}
      When I call up over gRPC, which fails with FailedPrecondition
      Then the output says "it already exists, as prj_demo/database/{{theirs}}"
      And the stack holds 0 resources

    @grpc
    Scenario: When it cannot find out, it says so
      Given the API has the fault {method: POST, status: 504, after_write: true}
      And the API has the fault {method: GET, skip: 1, status: 403}
      When I call up over gRPC, which fails
      Then the output says "hint: the object may have been created"

    Scenario: The provider is killed in mid-create
      Given the API has the fault {method: POST, delay_ms: 600000}
      When I start pulumi up
      And the API has received "POST databases"
      And the provider is killed
      Then the command ends, which fails
      When I run pulumi up, which fails
      Then the output says "pulumi import agentcloud:index:Database db prj_demo/database/db_"
      And the platform holds 1 of its databases

  @cancel
  Rule: Ctrl-C ends waiting, and lets a write finish

    @both-engines
    Scenario: In mid-deployment, then up again
      Given a program with the sample "deployment"
      And the platform is set to {deploy_outcome: stuck}
      And the environment has {AC_WAIT_SCALE: 1}
      When I start pulumi up
      And the API has received "GET service-deployments/*"
      And I press Ctrl-C
      Then the command ends, which fails
      And the stack's "deployment" has {status: deploying}
      When the platform is set to {deploy_outcome: healthy}
      And I run pulumi up
      Then the stack's "deployment" has {status: healthy}

    @grpc
    Scenario: A wait for a deployment ends within 2 seconds
      Given a program with the sample "deployment"
      And the platform is set to {deploy_outcome: stuck}
      When I call up over gRPC and cancel once the API has received "GET service-deployments/*", which fails with Cancelled
      Then the stack's "deployment" has {deploymentId: dep_*}

    @grpc
    Scenario Outline: So does <what>
      Given the API has the fault {<fault>}
      When I call up over gRPC and cancel once the API has received "GET databases", which fails with Cancelled
      Then no write is sent

      Examples:
        | what        | fault                                     |
        | a back-off  | status: 429, headers: {retry-after: "60"} |
        | a slow read | delay_ms: 600000                          |

    @grpc
    Scenario Outline: <what> is recorded
      Given the API has the fault {method: POST, <fault>}
      When I call up over gRPC and cancel once the API has received "POST databases"
      Then the stack holds 1 resource
      And the platform holds exactly what the stack does

      Examples:
        | what                         | fault                                                        |
        | A write in flight            | delay_ms: 500                                                |
        | A write whose reply was lost | status: 503, after_write: true, headers: {retry-after: "60"} |

    @grpc
    Scenario Outline: The provider exits when <cause>
      Then a running provider exits when <cause>

      Examples:
        | cause           |
        | it gets SIGTERM |
        | it gets SIGINT  |
        | the engine dies |

    @grpc
    Scenario: It exits when the engine dies, even if it is stuck
      Then a provider that is stuck reading its SSL_CERT_FILE exits when the engine dies

  @pagination
  Rule: Every list follows all pages

    Scenario: Rules and bindings on the last of many pages
      Given a program with the sample "rule"
      And a program with the sample "binding"
      And it is deployed
      And the platform is set to {page_size: 2}
      And the platform has 5 more roles: {name: "role{{n}}"}
      And the platform has 5 more rules: {role_id: "{{role}}", permission: job.read, resource_type: job, resource_id: "job_{{n}}"}
      And the platform has 5 more role-bindings: {role_id: "{{role}}", subject_type: user, subject_id: "usr_{{n}}"}
      When I run pulumi refresh
      Then the stack holds 6 resources
      When I call Read on ProjectRoleRule with {id: "{{rule}}"}
      Then the result has {id: "{{rule.id}}"}
      When I call Invoke on permissionCatalog with {}
      Then the result has {count: 16}

    @grpc
    Scenario: A name on a later page, from an API that ignores the filter
      Given the API has the fault {status: 200, body: {items: [{id: db_1, name: other}], next_cursor: more}}
      And the API has the fault {status: 200, body: {items: [{id: db_2, name: orders}], next_cursor: null}}
      When I call up over gRPC, which fails with FailedPrecondition
      Then the output says "already exists, as prj_demo/database/db_2"

    @grpc
    Scenario: A cursor that repeats
      Given the API has the fault {forever: true, status: 200, body: {items: [], next_cursor: again}}
      When I call up over gRPC, which fails
      Then the output says "the API's reply repeats a cursor"
      And exactly 2 requests are sent

  @text-stays-text
  Rule: Text never changes a route or a header

    Scenario: Keys and names with slashes, dots, signs and other scripts
      Given a deployed program:
        """
        path: {Secret: {key: "../databases/x?y=1#z", value: hush-1}}
        signs: {Secret: {key: "100% a+b &c=%2F\r\nX-Evil: 1", value: hush-2}}
        script: {Secret: {key: "秘密 ключ 🔑", value: hush-3}}
        db: {Database: {name: "a&limit=0 /../ é"}}
        """
      Then the platform's "path" has {key: "../databases/x?y=1#z"}
      And the platform's "signs" has {key: "100% a+b &c=%2F\r\nX-Evil: 1"}
      And the platform's "script" has {key: "秘密 ключ 🔑"}
      And the platform's "db" has {name: "a&limit=0 /../ é"}
      When I run pulumi destroy

    @grpc
    Scenario Outline: What no URL can carry is refused
      When I call <call>, which fails with InvalidArgument
      Then the output says "<message>"
      And no request is sent

      Examples:
        | call                                                    | message                           |
        | Check on Secret with {news: {key: "..", value: hush}}   | key cannot be                     |
        | Check on Database with {news: {projectId: a/b}}         | projectId cannot hold a slash     |
        | Read on Database with {id: "prj_demo/database/.."}      | cannot be used as a key or an ID  |
        | Read on Database with {id: "./database/db_1"}           | cannot be used as a key or an ID  |

  @odd-replies
  Rule: An odd reply is tolerated, or is a clear error

    Background:
      Given it is deployed

    Scenario: Unknown fields and statuses, then a page that is not JSON
      Given the API has the fault {status: 200, body: {id: "{{db}}", name: orders, status: hibernating, colour: {deep: [1]}}}
      When I run pulumi refresh
      Then the stack's "db" has {status: hibernating, colour: null}
      When the API has the fault {status: 200, body: "<html>Down for maintenance</html>"}
      And I run pulumi refresh, which fails
      Then the output says "the API's reply (200) is not a JSON object"

    @grpc
    Scenario Outline: <message>
      Given the environment has {AC_WAIT_SCALE: 0.001}
      And the API has the fault {forever: true, <fault>}
      When I call refresh over gRPC, which fails
      Then the output says "<message>"
      And the stack's "db" has {name: orders}

      Examples:
        | fault                                    | message                                 |
        | cut: true                                | the reply was cut short                 |
        | body: '{"id": "db'                       | the API's reply (200) was cut short     |
        | pad_bytes: 33554432                      | the API's reply is larger than 32 MiB   |
        | body: [1]                                | is not a JSON object                    |
        | body: {id: db_1, title: x, status: ok}   | is not a Database: missing field `name` |
        | body: {id: db_1, name: 7, status: ok}    | a field has the wrong type              |

    @grpc
    Scenario: A credential file with no end
      Given the environment has {AC_TOKEN: null, AC_TOKEN_FILE: /dev/zero}
      When I call refresh over gRPC, which fails
      Then the output says "AC_TOKEN_FILE (/dev/zero) is larger than 64 KiB"
