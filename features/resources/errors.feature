Feature: Errors

  Background:
    Given a program:
      """
      db: {Database: {name: orders}}
      """

  @error-mapping
  Rule: Every other failure has its gRPC code too, and a hint where there is a next step

    @grpc
    Scenario Outline: <status> is <code>
      Given the environment has {AC_WAIT_SCALE: 0.001}
      And the API refuses every create with <status>
      When I call up over gRPC, which fails with <code>
      Then the output says "the API answered <status> injected_<status>: an injected fault*<hint>"

      Examples:
        | status | code               | hint                                    |
        | 400    | InvalidArgument    |                                         |
        | 401    | PermissionDenied   | hint: check the credential              |
        | 403    | PermissionDenied   | hint: check that the credential's roles |
        | 404    | NotFound           | hint: *set create.route                 |
        | 409    | FailedPrecondition |                                         |
        | 422    | InvalidArgument    |                                         |
        | 429    | ResourceExhausted  | lower --parallel                        |
        | 500    | Unavailable        | hint: try again later                   |
        | 503    | Unavailable        | (after 7 attempts)                      |

    @grpc
    Scenario: No connection is Unavailable
      Given the environment has {AC_API_URL: "{{closed}}", AC_WAIT_SCALE: 0.001}
      When I call up over gRPC, which fails with Unavailable
      Then the output says "cannot connect to {{closed}}*(after 7 attempts)"

    @grpc
    Scenario: A time-out is DeadlineExceeded
      Given the environment has {AC_REQUEST_TIMEOUT_SECONDS: 0.2, AC_WAIT_SCALE: 0.001}
      And the reply to every request is held back
      When I call up over gRPC, which fails with DeadlineExceeded
      Then the output says "timed out (after 7 attempts)*hint: AC_REQUEST_TIMEOUT_SECONDS"

  @error-code
  Rule: A message has the operation, the object, the status, the API's words and a hint

    @grpc
    Scenario Outline: For <operation>
      Given a deployed program:
        """
        db: {ProjectRole: {name: role}}
        """
      And the API refuses the request with 400 nope: "No.\e[2J"
      When I set "db.description" to changed
      And I call <command> over gRPC, which fails
      Then the error is:
        """
        cannot <operation> ProjectRole "db" ({{db.id}}): the API answered 400 nope: No. [2J
        """

      Examples:
        | operation | command |
        | read      | refresh |
        | update    | up      |
        | delete    | destroy |

    @grpc
    Scenario: Calls that overlap lose no line of the request log
      Given a program with 120 copies of:
        """
        db{{n}}: {Database: {}}
        """
      When I call up over gRPC
      Then the output has "(attempt 1)" once for each request
      And at least 120 requests are sent

    Scenario: With --debug, each request is logged
      Given the API refuses the create with 503
      When I run pulumi up --debug
      Then the output says "POST /v1/projects/prj_demo/databases: 503 in * ms (attempt 1)*POST /v1/projects/prj_demo/databases: 201 in * ms (attempt 2)"
      And every request has {user_agent: pulumi-resource-agentcloud/*.*.*}
      When I run pulumi refresh
      Then the output does not say "attempt"
