Feature: Rules and bindings

  @rule-regrant
  Rule: After a rule was granted anew, state follows the live rule

    @both-engines @portable
    Scenario: State follows the live rule, and a refresh corrects the Pulumi ID
      Given a program with the sample "rule"
      And it is deployed
      And I note "{{rule}}" as "first"
      When I remove "rule.resourceId"
      And I run pulumi up
      Then the changes are {rule: update resourceId}
      And the writes are ["DELETE roles/{{role}}/rules/{{first}}", "POST roles/{{role}}/rules"]
      And "{{rule}}" differs from "{{first}}"
      And the stack's "rule" has {id: "*/{{first}}"}
      When I run pulumi refresh
      Then the stack's "rule" has {id: "{{project}}/project_role_rule/{{rule}}"}

    @grpc
    Scenario: If the new rule exists already, it is adopted, and the old one goes
      Given a program with the sample "rule"
      And it is deployed
      And I note "{{rule}}" as "first"
      And the platform has "theirs" among the rules: {role_id: "{{role}}", permission: database.read, scope: resource, resource_type: database}
      When I remove "rule.resourceId"
      And I call up over gRPC
      Then the writes are ["DELETE roles/{{role}}/rules/{{first}}"]
      And the stack's "rule" has {ruleId: "{{theirs}}"}

  @binding-dedupe
  Rule: A rule that exists already is adopted, as a binding is

    Background:
      Given the platform has "role" among the roles: {name: readers}
      And the platform has "existing" among the role-bindings: {role_id: "{{role}}", subject_type: user, subject_id: usr_1}
      And the platform has "unrelated" among the role-bindings: {role_id: "{{role}}", subject_type: user, subject_id: usr_2}
      And a program:
        """
        binding: {ProjectRoleBinding: {roleId: "{{role}}", subjectType: user, subjectId: usr_1}}
        """

    @grpc
    Scenario: Someone has granted the same permission to the same role
      Given the platform has "granted" among the rules: {role_id: "{{role}}", permission: job.read}
      And the program also has:
        """
        rule: {ProjectRoleRule: {roleId: "{{role}}", permission: job.read}}
        """
      When I call up over gRPC
      Then no write is sent
      And the stack's "rule" has {ruleId: "{{granted}}"}
      And the output says "warning: adopted the existing rule {{granted}}"

  @binding-survives
  Rule: Renaming or force-replacing a binding leaves it in place

    Background:
      Given a deployed program:
        """
        role: {ProjectRole: {}}
        binding: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: public}}
        """

    @both-engines
    Scenario: A new logical name, then --replace
      When I rename "binding" to "grant" in the program
      And I run pulumi up
      Then the changes are {grant: create, binding: delete}
      And no write is sent
      When I run pulumi up --replace '**::grant'
      Then no write is sent
      And the platform's "grant" has {id: "{{binding}}"}

    @grpc
    Scenario: One that was lost comes back with up --refresh
      When someone deletes "binding"
      And I call refresh and up over gRPC
      Then the platform holds 1 of its role-bindings
