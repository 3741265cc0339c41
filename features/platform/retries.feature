Feature: An API, a network or a user that misbehaves

  Background:
    Given a program:
      """
      db: {Database: {name: orders}}
      """

  @retry
  Rule: Passing failures are retried, within a bound

    @grpc
    Scenario Outline: A <status> at any request
      Given a program with every resource
      And deployments take 0 s
      And the environment has {AC_WAIT_SCALE: 0.01}
      Then create, update, refresh and destroy all succeed though the API refuses any one request with <status>

      Examples:
        | status |
        | 429    |
        | 502    |

    @grpc
    Scenario Outline: A <status> is tried <attempts> times
      Given it is deployed
      And the environment has {AC_WAIT_SCALE: 0.001}
      And the API refuses every request with <status>, and asks for a wait of <wait> s
      When I call refresh over gRPC, which fails
      Then exactly <attempts> requests are sent

      Examples:
        | status | wait | attempts |
        | 503    | 0    | 7        |
        | 500    | 0    | 7        |
        | 408    | 0    | 7        |
        | 423    | 0    | 7        |
        | 400    | 0    | 1        |
        | 429    | 3600 | 1        |

    @grpc
    Scenario: A write that gets a 500 is not repeated, and a read that times out is
      Given the environment has {AC_REQUEST_TIMEOUT_SECONDS: 2}
      And it is deployed
      And the reply to the read is held back
      When I call refresh over gRPC
      Then exactly 2 requests are sent
      When the API refuses the delete with 500
      And I call destroy over gRPC, which fails with Unavailable
      Then exactly 1 write is sent
      And the output does not say "may have been deleted"

    @storm @both-platforms
    Scenario: A storm: hundreds of resources, 32 at a time, and one request in ten fails
      Given a program with 17 copies of every resource
      And I remove "db"
      And the environment has {PULUMI_SKIP_CHECKPOINTS: "true"}
      And the API refuses 3.4% of the requests with 429
      And the API refuses 3.5% of the requests with 503
      And the reply to 3.6% of the requests is lost
      When I run pulumi up --parallel 32
      Then every resource has the step "create"
      And some request has {injected: true}
      And the platform holds exactly what the stack does
      When the API refuses 3.4% of the requests with 429
      And the API refuses 3.5% of the requests with 503
      And the reply to 3.6% of the requests is lost
      And I run pulumi destroy --parallel 32
      Then the platform holds exactly what the stack does

  @create-once
  Rule: A lost reply leaves no duplicate and no orphan

    Scenario: A create that the API performs, but answers with a 504
      Given the reply to the create is lost in a 504
      When I run pulumi up
      Then the requests are [GET databases, POST databases, GET databases]
      And the platform holds exactly what the stack does

    @grpc
    Scenario Outline: The reply to any request is <fate>
      Given a program with every resource
      And deployments take 0 s
      And the environment has {AC_WAIT_SCALE: 0.01}
      Then create, update, refresh and destroy all succeed though the reply to any one request is <fate>

      Examples:
        | fate          |
        | lost in a 504 |
        | lost          |

    @grpc
    Scenario Outline: A create whose reply is <fate> is still looked for
      Given the environment has {AC_REQUEST_TIMEOUT_SECONDS: 2}
      And the reply to the create is <fate>
      When I call up over gRPC
      Then the platform holds exactly what the stack does

      Examples:
        | fate          |
        | lost in a 500 |
        | garbled       |
        | an empty 201  |
        | held back     |

    @grpc
    Scenario: A reply with an ID and little else may be a ticket, so it proves nothing
      Given the platform has "made" among the databases: {name: orders}
      And the listing finds nothing
      And the API has the fault {method: POST, status: 201, body: {id: "{{made}}"}}
      And the API refuses every read after the create with 403
      When I call up over gRPC, which fails
      Then the output says "the database "orders" may have been created"
      And the stack holds 0 resources

    @grpc
    Scenario: It looks again before it posts again
      Given the create never arrives
      And the API refuses every read after the create with 403
      When I call up over gRPC, which fails with PermissionDenied
      Then the requests are [GET databases, POST databases, GET databases, GET databases]
      When the create never arrives
      And I call up over gRPC
      Then the writes are [POST databases, POST databases]

    @grpc
    Scenario: An object that appears after a refusal is not taken over
      Given the platform has "theirs" among the databases: {name: orders}
      And the listing finds nothing
      And the API refuses the create with 429
      When I call up over gRPC, which fails with FailedPrecondition
      Then the output says "it already exists, as prj_demo/database/{{theirs}}"
      And the stack holds 0 resources

    @grpc
    Scenario: One refusal of that look does not make an orphan
      Given the reply to the create is lost in a 504
      And the API refuses the read after the create with 403
      When I call up over gRPC
      Then the platform holds exactly what the stack does

    @grpc
    Scenario: When it cannot find out, it says so
      Given the reply to the create is lost in a 504
      And the API refuses every read after the create with 403
      When I call up over gRPC, which fails
      Then the output says "hint: the database "orders" may have been created"

    Scenario: The provider is killed in mid-create
      Given the reply to the create is held back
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
      And deployments never finish
      And the environment has {AC_WAIT_SCALE: 1}
      When I start pulumi up
      And the API has received "GET service-deployments/*"
      And I press Ctrl-C
      Then the command ends, which fails
      And the stack's "deployment" has {status: deploying}
      When deployments succeed
      And I run pulumi up
      Then the stack's "deployment" has {status: healthy}

    @grpc
    Scenario: A wait for a deployment ends within 2 seconds
      Given a program with the sample "deployment"
      And deployments never finish
      When I call up over gRPC and cancel once the API has received "GET service-deployments/*", which fails with Cancelled
      Then the stack's "deployment" has {deploymentId: dep_*}

    @grpc
    Scenario Outline: So does <what>
      Given <fault>
      When I call up over gRPC and cancel once the API has received "GET databases", which fails with Cancelled
      Then no write is sent

      Examples:
        | what        | fault                                                          |
        | a back-off  | the API refuses the read with 429, and asks for a wait of 60 s |
        | a slow read | the reply to the read is held back                             |

    @grpc
    Scenario Outline: <what> is recorded
      Given the reply to the create <fate>
      When I call up over gRPC and cancel once the API has received "POST databases"
      Then the stack holds 1 resource
      And the platform holds exactly what the stack does

      Examples:
        | what                         | fate                                            |
        | A write in flight            | takes 0.5 s                                     |
        | A write whose reply was lost | is lost in a 503, which asks for a wait of 60 s |

    Scenario: An attached provider is cancelled after the preview, and then serves the update
      Given Pulumi attaches to one running provider
      When I run pulumi up --preview
      Then the platform holds 1 of its databases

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
      And the page size is 2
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
      Given the platform has "theirs" among the databases: {name: orders}
      And the platform has 2 more databases: {name: "other{{n}}"}
      And lists ignore their filters
      And the page size is 1
      When I call up over gRPC, which fails with FailedPrecondition
      Then the output says "already exists, as prj_demo/database/{{theirs}}"
      And at least 3 requests are sent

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
      When a web page answers the read
      And I run pulumi refresh, which fails
      Then the output says "the API's reply (200) is not a JSON object"

    @grpc
    Scenario Outline: <message>
      Given the environment has {AC_WAIT_SCALE: 0.001}
      And the API has the fault {forever: true, body: <reply>}
      When I call refresh over gRPC, which fails
      Then the output says "<message>"
      And the stack's "db" has {name: orders}

      Examples:
        | reply                            | message                                 |
        | {id: db_1, title: x, status: ok} | is not a Database: missing field `name` |
        | {id: db_1, name: 7, status: ok}  | is not a Database: `name` is not a string |

    @grpc
    Scenario: A credential file with no end
      Given the environment has {AC_TOKEN: null, AC_TOKEN_FILE: /dev/zero}
      When I call refresh over gRPC, which fails
      Then the output says "AC_TOKEN_FILE (/dev/zero) is larger than 64 KiB"
