@own-build
Feature: agentcloud-infra shows what changes, and repairs drift

  Background:
    Given the platform names a file backend
    And a program:
      """
      db: {Database: {name: orders}}
      key: {Secret: {key: KEY, value: hush-one}}
      support_agent_with_a_name_that_is_too_long_for_a_table:
        AgentConfiguration: {name: support, provider: claude, instructions: "Be kind.\nNever refund\n"}
      role: {ProjectRole: {name: reader, description: Reads}}
      member: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: user, subjectId: ann}}
      """
    And I run agentcloud-infra init --project-id prj_demo
    And I run agentcloud-infra apply --yes

  @infra-review
  Rule: A plan shows each change with its values, and nothing else

    Scenario: As text, as JSON and as Markdown
      When I set "support_agent_with_a_name_that_is_too_long_for_a_table.instructions" to "Be kind.\nAlways refund ``` @all\n"
      And I set "key.value" to hush-two
      And I set "db.name" to sales
      And I remove "member"
      And I run agentcloud-infra plan
      Then the output has these lines:
        """
        ! replace Database db
              name: "orders" → "sales" (forces the replacement)

        - the user ann loses the role reader (binding member)

        ~ update AgentConfiguration support_agent_with_a_name_that_is_too_long_for_a_table
              instructions:
                  Be kind.
        -         Never refund
        +         Always refund ``` @all

        ~ update Secret key
              value: [secret] → [secret]

        1 to delete, 1 to replace, 2 to update.
        """
      And the output has "its data will be lost" once
      And the output does not say "pulumi-resource-agentcloud"
      When I run agentcloud-infra plan --json
      Then the result has {steps: [{action: delete, name: member}, {action: replace, urn: "*::db", changes: [{property: name, old: orders, new: sales, replaces: true}]}, {action: update}, {name: key, changes: [{old: "[secret]", new: "[secret]"}]}]}
      When I run agentcloud-infra plan --markdown
      Then the output says "#### Deletions and replacements*! replace Database db*#### Access*- the user ann loses the role reader*#### Changes*````diff*Always refund ``` @all*````"

    Scenario: A rename that lacks its alias is a conflict, a terminal gets colour, and an error is printed once
      When I rename "db" to "sales_db" in the program
      And I run agentcloud-infra apply --yes, which fails with 3
      Then the output says "conflict: sales_db exists in this stack already, as the resource db*`aliases`"
      And no write is sent
      When I set "sales_db.options.aliases" to ["urn:pulumi:prod::shop::agentcloud:index:Database::db"]
      And I set "role.description" to Writes
      And the environment has {TERM: xterm}
      And at a terminal I run agentcloud-infra apply, which fails:
        | y/N | n |
      Then the output says "[33m~ update ProjectRole role*1 to update."
      When the API refuses the update of one of the roles with 403
      And I run agentcloud-infra apply --yes, which fails with 1
      Then the output has "injected_403" once
      And the output has "error:" once

  @infra-repair
  Rule: Drift can be repaired, and grants from outside are listed

    @both-engines
    Scenario: A changed role, a deleted database, and a role bound to the public
      Given the platform has "public" among the role-bindings: {role_id: "{{role}}", subject_type: public}
      And the platform has "extra" among the rules: {role_id: "{{role}}", permission: secret.read}
      And the platform has "theirs" among the roles: {name: theirs}
      And the platform has "unrelated" among the role-bindings: {role_id: "{{theirs}}", subject_type: public}
      And someone changes "role" to have {description: Anything}
      And someone deletes "db"
      When I run agentcloud-infra drift, which fails with 2
      Then the output says "added outside: the public may secret.read anything in the project, through reader (binding */{{public}} in role)*description: "Reads" → "Anything"*2 added outside.*`agentcloud-infra apply --refresh`"
      When I run agentcloud-infra plan --refresh --plan-file plan.json --json
      Then the result has {steps: [{action: update, name: role, changes: [{old: Anything, new: Reads}]}, {action: create, name: db}]}
      When I run agentcloud-infra apply --refresh --plan-file plan.json --yes --json --allow-data-loss orders
      Then the result has {steps: [{action: update, name: role}, {action: create, name: db}]}
      And the platform's "role" has {description: Reads}
      When I run agentcloud-infra drift --json
      Then the result has {drift: [], added: [{id: "*/{{public}}", role: "*::role", properties: {subjectType: public}}, {id: "*/{{extra}}"}]}
      When I run agentcloud-infra drift --exclusive --markdown, which fails with 2
      Then the output says "### Drift for the stack `prod`*#### Access*+ added outside: the public may"
