Feature: Requests that fail, and replies that are lost

  Background:
    Given a program:
      """
      db: {Database: {name: orders}}
      """

  @retry
  Rule: Passing failures are retried, within a bound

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
      Given the API has the quirks [sparse_writes]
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

  @retry @create-once
  Rule: One bad request does no harm, wherever in a command it comes

    @grpc
    Scenario Outline: Where <fault>
      Given a program with every resource
      And deployments take 0 s
      And the environment has {AC_WAIT_SCALE: 0.01}
      # The table has the update's new values.
      When I create, update, refresh and destroy the stack again and again, while <fault>:
        | secret.value       | hush-rotated       |
        | role.description   | Changed            |
        | rule.resourceId    | db_other           |
        | image.contextPath  | changed            |
        | machine.size       | medium             |
        | agent.model        | changed            |
        | job.timeoutSeconds | 61                 |
        | service.port       | 81                 |
        | slack.botToken     | hush-rotated-token |
      Then every trial ends as "all four succeed, and the platform holds exactly what the stack does"
      And there are at least 25 such trials

      Examples:
        | fault                                         |
        | the API refuses any one request with 429      |
        | the API refuses any one request with 502      |
        | the reply to any one request is lost in a 504 |
        | the reply to any one request is lost          |
