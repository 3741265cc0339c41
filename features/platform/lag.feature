Feature: A platform whose reads and writes lag behind

  @lagging-reads
  Rule: While new objects do not show in reads, nothing is doubled, orphaned or dropped

    Background:
      # At this scale the provider allows for a lag of 1 s.
      Given the environment has {AC_WAIT_SCALE: 0.2}
      And new objects show in reads after 900 ms

    @grpc @waive-empty-preview:it-would-outlast-the-lag
    Scenario: A change is taken back at once, with a refresh that still sees the old value
      Given new objects show in reads after 0 ms
      And changes show in reads after 900 ms
      And a deployed program:
        """
        web: {Service: {type: web, port: 80}}
        """
      When I set "web.port" to 81
      And I call up over gRPC
      And I set "web.port" to 80
      And I call refresh and up over gRPC
      Then the platform is as the program says

    @grpc
    Scenario: Someone's secret that does not show yet is not overwritten
      Given the platform has "theirs" among the secrets: {key: KEY, value: hush-theirs}
      And a program:
        """
        ours: {Secret: {key: KEY, value: hush-ours}}
        """
      When I call up over gRPC, which fails with FailedPrecondition
      Then the platform's "theirs" has {value: hush-theirs}

    Scenario: A refresh straight after the update, at the full 5 seconds
      Given the environment has {AC_WAIT_SCALE: 1}
      And new objects show in reads after 4.8 s
      And a program with the sample "rule"
      When I run pulumi up
      Then the platform holds exactly what the stack does

    @grpc
    Scenario: Every type, from create through refresh to destroy
      Given a program with every resource
      When I call up over gRPC
      Then the platform holds exactly what the stack does
      When I call destroy over gRPC

    @grpc
    Scenario: Every create loses its reply
      Given a program with every resource
      And the reply to every create is lost
      And the reply to every put is lost
      When I call up over gRPC
      Then the platform holds exactly what the stack does
      And the platform holds 1 of its service-deployments

    @grpc
    Scenario: Someone else's new object is not taken over, and a new binding is adopted
      Given the platform has "role" among the roles: {name: readers}
      And the platform has "grant" among the role-bindings: {role_id: "{{role}}", subject_type: public}
      And the platform has "theirs" among the databases: {name: orders}
      And a program:
        """
        db: {Database: {name: orders}}
        binding: {ProjectRoleBinding: {roleId: "{{role}}", subjectType: public}}
        """
      When I call up over gRPC, which fails with FailedPrecondition
      Then the output says "it already exists, as prj_demo/database/{{theirs}}"
      And the stack's "binding" has {bindingId: "{{grant}}"}

    @grpc
    Scenario: A delete that does not find a new object yet is sent again
      Given a program with the sample "db"
      And the API refuses the delete with 404 not_found
      When I call up and destroy over gRPC
      Then the writes are [POST databases, DELETE databases/*, DELETE databases/*]

  @lagging-writes
  Rule: A write that is refused just after what it depends on is tried again

    Background:
      Given a program:
        """
        role: {ProjectRole: {name: readers}}
        binding: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: public}}
        """

    Scenario: A binding to a new role, and the delete of a role whose binding has just gone
      Given the environment has {AC_WAIT_SCALE: 0.4}
      And the API refuses the next 2 creates of the role-bindings with 422 no_such_role
      When I run pulumi up
      Then exactly 3 writes are sent as "POST role-bindings"
      When the API refuses the next 2 deletes of the roles with 409 role_in_use
      And I run pulumi destroy
      Then exactly 3 writes are sent as "DELETE roles/*"

    @grpc
    Scenario: A name that this run has just deleted
      Given the environment has {AC_WAIT_SCALE: 0.4}
      And a deployed program:
        """
        web: {Service: {name: web, type: web}}
        """
      When the API refuses the next 3 creates with 409 name_taken
      And I set "web.type" to function
      And I call up over gRPC
      Then the platform is as the program says

    @grpc
    Scenario: A refusal that outlasts the grace period stands, and one with no such cause stands at once
      Given the API refuses every create of the role-bindings with 422 no_such_role
      When I call up over gRPC, which fails with InvalidArgument
      Then at most 12 writes are sent as "POST role-bindings"
      When the API refuses every create of the role-bindings with 422 no_such_role
      And I call up over gRPC, which fails with InvalidArgument
      Then the writes are [POST role-bindings]
