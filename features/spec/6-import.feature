Feature: Import

  @specified @import
  Rule: Every type of resource can be imported by its canonical ID

    Scenario: A machine that was made by hand
      Given the platform has "theirs" among the machines: {name: builder, size: large}
      When I run pulumi import agentcloud:index:Machine builder prj_demo/machine/{{theirs}}
      Then the stack's "builder" has the inputs {name: builder, size: large}
      And no write is sent

    @grpc
    Scenario: One of each type is read from its ID alone
      Given a program with every resource
      And it is deployed
      When I call import over gRPC
      Then the stack holds one resource of each type
      And the platform holds exactly what the stack does

  @specified @import
  Rule: For most resources, the ID is all that a read or a delete needs

    Background:
      Given the platform has "orders" among the databases: {name: orders}

    Scenario: A database is imported and destroyed, with no program
      When I run pulumi import agentcloud:index:Database db prj_demo/database/{{orders}} --protect=false
      And I run pulumi destroy
      Then the writes are ["DELETE databases/{{orders}}"]

    @grpc
    Scenario: The calls carry the ID, and no state
      When I call Read on Database with {id: "prj_demo/database/{{orders}}"}
      Then the result has {outputs: {name: orders}}
      When I call Delete on Database with {id: "prj_demo/database/{{orders}}"}
      Then the platform holds 0 of its databases

  @specified @import
  Rule: Once a rule or a binding is in the stack, the IDs in its state serve later reads and deletes

    Scenario: Both are imported, refreshed and destroyed
      Given the platform has "role" among the roles: {name: readers}
      And the platform has "reads" among the rules: {role_id: "{{role}}", permission: job.read}
      And the platform has "ada" among the role-bindings: {role_id: "{{role}}", subject_type: user, subject_id: usr_ada}
      When I run pulumi import agentcloud:index:ProjectRoleRule rule prj_demo/project_role_rule/{{reads}} --protect=false
      And I run pulumi import agentcloud:index:ProjectRoleBinding member prj_demo/project_role_binding/{{ada}} --protect=false
      And I run pulumi refresh
      Then the stack's "rule" has {ruleId: "{{reads}}", roleId: "*{{role}}"}
      And the stack's "member" has {bindingId: "{{ada}}", roleId: "*{{role}}"}
      When I run pulumi destroy
      Then the platform holds 0 of its rules
      And the platform holds 0 of its role-bindings

    @grpc @portable
    Scenario: After an update has granted a new rule, a delete removes that one
      Given a program with the sample "rule"
      And it is deployed
      When I remove "rule.resourceId"
      And I call up over gRPC
      And I remove "rule"
      And I call up over gRPC
      Then the writes are ["DELETE roles/{{role}}/rules/{{rule}}"]
