@own-build @waive-empty-preview:the-platform-is-checked-directly
Feature: agentcloud-infra finds a way on after an update was killed

  Background:
    Given the platform names a file backend
    And the environment has {AC_REQUEST_TIMEOUT_SECONDS: 600}
    And Pulumi can be killed
    And a program:
      """
      role: {ProjectRole: {name: reader, description: Reads}}
      """
    And I run agentcloud-infra init --project-id prj_demo
    And I run agentcloud-infra apply --yes

  @infra-after-a-kill
  Rule: What a killed update did is found, and put right

    Scenario: apply refreshes by itself, so going back to the old program undoes an update that was never recorded
      When I set "role.description" to Writes
      And the reply to the update of one of the roles is held back
      And I start agentcloud-infra apply --yes
      And the API has received "PATCH roles/*"
      And Pulumi is killed
      Then the command ends, which fails with 1
      And the platform's "role" has {description: Writes}
      When I set "role.description" to Reads
      And I run agentcloud-infra apply --yes, which fails with 1
      Then the output says "the stack is locked by * (pid *agentcloud-infra pulumi -- cancel --yes"
      When I run each command that the hints give
      And I run agentcloud-infra apply --yes
      Then the platform's "role" has {description: Reads}

    @both-engines
    Scenario: It left a database with a generated name, and the replacement of a role
      When the program also has:
        """
        db: {Database: {}, options: {parent: "${box}"}}
        box: {Machine: {name: box}}
        """
      And I set "role.name" to writer
      And the reply to the create of the databases is held back
      And the reply to the create of the roles is held back
      And I start agentcloud-infra apply --yes
      And the API has received "POST databases"
      And the API has received "POST roles"
      And Pulumi is killed
      Then the command ends, which fails with 1
      When I run agentcloud-infra pulumi -- cancel --yes
      And I run agentcloud-infra plan, which fails with 3
      Then the output says "conflict: db was left behind by an interrupted update*conflict: role was left behind"
      When I run each command that the hints give
      And I run agentcloud-infra apply --yes --json
      Then the result has {steps: [{action: replace, name: role}]}
      And the platform holds exactly what the stack does
      And the file "../backend/.pulumi/stacks/shop/prod.json" does not say "pending_operations"

  @after-a-failure
  Rule: What a failed apply left does not stand in the way of the next

    Scenario: A rename whose build fails is taken back
      Given the program also has:
        """
        tool: {Image: {name: tool, sourceType: dockerfile}}
        """
      And I run agentcloud-infra apply --yes
      When builds fail
      And I set "tool.name" to renamed
      And I run agentcloud-infra apply --yes, which fails with 1
      And I set "tool.name" to tool
      And I run agentcloud-infra apply --yes
      Then the platform is as the program says
