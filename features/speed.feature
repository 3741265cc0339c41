Feature: No needless requests, and time that can be traced

  @bulk-refresh
  Rule: Many reads of a collection are answered from one listing

    Background:
      Given the environment has {AC_WAIT_SCALE: 1, PULUMI_SKIP_CHECKPOINTS: "true"}

    Scenario: 1,000 reads take at most 50 requests
      Given a program with 1000 copies of:
        """
        box{{n}}: {Machine: {name: "box{{n}}", size: small}}
        """
      And it is deployed
      When someone changes "box500" to have {size: large}
      And someone deletes "box7"
      And I run pulumi refresh --parallel 32
      Then at most 50 requests are sent
      And the stack's "box500" has {size: large}
      And the stack holds 999 resources

    @grpc
    Scenario: 3 reads take 3 requests, and a few more do not list a huge project
      Given a program with 3 copies of:
        """
        db{{n}}: {Database: {}}
        """
      And it is deployed
      And the platform has 300 more databases: {name: "other{{n}}"}
      And the page size is 2
      When I call refresh over gRPC
      Then the requests are [GET databases/*, GET databases/*, GET databases/*]
      Given a program with 8 copies of:
        """
        db{{n}}: {Database: {}}
        """
      And it is deployed
      When I call refresh over gRPC
      Then at most 20 requests are sent

    @grpc
    Scenario: Bindings, which can only be listed, share one listing from the first read on
      Given the platform has "role" among the roles: {name: readers}
      And a program with 3 copies of:
        """
        binding{{n}}: {ProjectRoleBinding: {roleId: "{{role}}", subjectType: user, subjectId: "usr_{{n}}"}}
        """
      And it is deployed
      When I call refresh over gRPC
      Then the requests are [GET role-bindings]

    @grpc
    Scenario: Rules that are imported, and so name no role, share one listing of the roles
      Given a program with 3 copies of:
        """
        role{{n}}: {ProjectRole: {}}
        reads{{n}}: {ProjectRoleRule: {roleId: "${role{{n}}.id}", permission: job.read}}
        writes{{n}}: {ProjectRoleRule: {roleId: "${role{{n}}.id}", permission: job.write}}
        """
      And it is deployed
      When I call import over gRPC
      Then the stack holds 9 resources
      And exactly 1 request is sent as "GET roles"
      And exactly 3 requests are sent as "GET roles/*/rules"

  @bulk-refresh
  Rule: A listing never gives a wrong answer

    Background:
      Given the environment has {AC_WAIT_SCALE: 1}
      And a program with 20 copies of:
        """
        box{{n}}: {Machine: {name: "box{{n}}", size: small}}
        """
      And it is deployed

    @grpc
    Scenario: What it lacks is asked for afresh
      Given the listing finds nothing
      When I call refresh over gRPC
      Then the stack holds 20 resources

    @grpc
    Scenario: So are the roles, for an imported rule whose role it lacks
      Given a program with the sample "rule"
      And it is deployed
      And the listing of the roles finds nothing
      When I call Read on ProjectRoleRule with {id: "{{rule}}"}
      Then the result has {inputs: {roleId: "{{role.id}}"}}

    @grpc
    Scenario: When it fails, single reads take over
      Given the API refuses every listing with 403
      When I call refresh over gRPC
      Then exactly 1 request is sent as "GET machines"
      And exactly 20 requests are sent as "GET machines/*"

    @grpc
    Scenario: A write ends it
      When I set "box20.size" to large
      And I call refresh and up and refresh over gRPC
      Then the stack's "box20" has {size: large}
      And exactly 2 requests are sent as "GET machines"

    @grpc
    Scenario: It lasts only so long
      Given the environment has {AC_WAIT_SCALE: 0.04}
      And one provider process serves every call from now on
      When I call refresh over gRPC
      Then at least 1 request is sent as "GET machines"
      When 1 s passes
      And I call refresh over gRPC
      Then at least 1 request is sent as "GET machines"

    @grpc
    Scenario: The look before a create does not use it
      Given the program also has:
        """
        extra: {Machine: {name: extra}}
        """
      When I call refresh and up over gRPC
      Then some request has {method: GET, query: "*name=extra"}

  @no-change-no-request
  Rule: An update with no change sends no request

    Scenario: Not even an exchange
      Given the platform accepts the bootstrap "hush-boot" as "bootstrap"
      And the environment has {AC_BOOTSTRAP_TOKEN: hush-boot}
      And a program with every resource
      And it is deployed
      When I run pulumi up --preview
      Then nothing changes
      And no request is sent

  @tracing
  Rule: Calls and requests are spans in the engine's trace

    Scenario: An update with OpenTelemetry on
      Given a program with every resource
      When I run pulumi up --otel-traces file://{{folder}}/project/trace.json
      Then in the trace "trace.json", each call and each API request is a span below one of the engine's

    @grpc
    Scenario: A collector that is not there does no harm
      Given the environment has {PULUMI_OTEL_EXPORTER_OTLP_ENDPOINT: "{{closed}}"}
      And a program with the sample "db"
      When I call up over gRPC
      Then the platform holds 1 of its databases
