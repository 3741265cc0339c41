Feature: Roles, rules and bindings

  @role-description @specified
  Rule: A role's update patches its description and nothing else

    @portable
    Scenario: Changing it, then removing it
      Given a program with the sample "role"
      And it is deployed
      When I set "role.description" to Writes orders
      And I run pulumi up
      Then the body of "PATCH roles/{{role}}" is exactly {description: Writes orders}
      When I remove "role.description"
      And I run pulumi up
      Then the body of "PATCH roles/{{role}}" is exactly {description: null}

  @rule-regrant @specified
  Rule: Changing a rule's scope or selectors deletes it and grants a new one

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

    @grpc @portable
    Scenario: A delete with no refresh before it removes the live rule
      Given a program with the sample "rule"
      And it is deployed
      When I remove "rule.resourceId"
      And I call up over gRPC
      And I remove "rule"
      And I call up over gRPC
      Then the writes are ["DELETE roles/{{role}}/rules/{{rule}}"]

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

  @rule-selectors @specified
  Rule: A rule selects only the product's types of resource

    Scenario: Another type, and an ID with no type
      Given a program:
        """
        wrong: {ProjectRoleRule: {roleId: r, permission: p, resourceType: workspace}}
        """
      When I run pulumi preview, which fails
      Then the output says "resourceType must be one of secret, database, image, machine, agent_configuration, job, service, slack_connection"
      When I remove "wrong.resourceType"
      And I set "wrong.resourceId" to db_1
      And I run pulumi preview, which fails
      Then the output says "resourceId needs a resourceType"

    @grpc
    Scenario Outline: Each type is accepted, with a canonical ID of that type
      Given a deployed program:
        """
        role: {ProjectRole: {}}
        rule: {ProjectRoleRule: {roleId: "${role.id}", permission: <type>.read, scope: resource, resourceType: <type>, resourceId: prj_demo/<type>/x_1}}
        """
      Then the platform's "rule" has {scope: resource, resource_type: <type>, resource_id: x_1}

      Examples:
        | type                |
        | secret              |
        | database            |
        | image               |
        | machine             |
        | agent_configuration |
        | job                 |
        | service             |
        | slack_connection    |

  @binding-subjects @specified
  Rule: A binding's subject is of a known type, and all but the public have an ID

    Scenario: Each type of subject
      Given a deployed program:
        """
        role: {ProjectRole: {}}
        user: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: user, subjectId: usr_1}}
        agent: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: agent_configuration, subjectId: agc_1}}
        job: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: job, subjectId: job_1}}
        service: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: service, subjectId: svc_1}}
        public: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: public}}
        """
      Then the platform's "public" has {subject_type: public, subject_id: null}
      When I remove "job.subjectId"
      And I run pulumi preview, which fails
      Then the output says "subjectId is required unless subjectType is public"

    @grpc
    Scenario: Another type
      When I call Check on ProjectRoleBinding with {news: {roleId: r, subjectType: team, subjectId: t}}, which fails
      Then the output says "subjectType must be one of user, agent_configuration, job, service, public"

  @binding-dedupe @specified
  Rule: A binding or rule that exists already is adopted

    Background:
      Given the platform has "role" among the roles: {name: readers}
      And the platform has "existing" among the role-bindings: {role_id: "{{role}}", subject_type: user, subject_id: usr_1}
      And the platform has "unrelated" among the role-bindings: {role_id: "{{role}}", subject_type: user, subject_id: usr_2}
      And a program:
        """
        binding: {ProjectRoleBinding: {roleId: "{{role}}", subjectType: user, subjectId: usr_1}}
        """

    Scenario: Found by the look before the create
      When I run pulumi up
      Then the stack's "binding" has {bindingId: "{{existing}}"}
      And the output says "adopted the existing binding {{existing}}*`aliases`*stop early, or another stack*`pulumi up --refresh` restores it"
      When I run pulumi destroy
      Then the writes are ["DELETE role-bindings/{{existing}}"]

    @grpc
    Scenario: A rule is treated alike
      Given the platform has "granted" among the rules: {role_id: "{{role}}", permission: job.read}
      And the program also has:
        """
        rule: {ProjectRoleRule: {roleId: "{{role}}", permission: job.read}}
        """
      When I call up over gRPC
      Then no write is sent
      And the stack's "rule" has {ruleId: "{{granted}}"}
      And the output says "warning: adopted the existing rule {{granted}}"

    @grpc
    Scenario: Found after a conflict
      Given the listing finds nothing
      When I call up over gRPC
      Then the requests are [GET role-bindings, POST role-bindings, GET role-bindings]
      And the stack's "binding" has {bindingId: "{{existing}}"}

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

    Scenario: One that was lost comes back with up --refresh
      When someone deletes "binding"
      And I run pulumi up --refresh
      Then the platform holds 1 of its role-bindings
