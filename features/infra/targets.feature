@own-build @waive-empty-preview:the-platform-is-checked-directly
Feature: agentcloud-infra changes only a part of a stack

  Background:
    Given the platform names a file backend

  @infra-target
  Rule: plan and apply take --target and --replace, by name or by URN

    Scenario: Only the targets change, and a saved plan remembers what it replaces
      Given a program:
        """
        reader: {ProjectRole: {description: Reads}}
        db: {Database: {name: orders}}
        """
      And I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra apply --yes
      And I note "{{reader}}" as "first"
      When I set "reader.description" to Writes
      And the program also has:
        """
        wanted: {ProjectRole: {name: wanted}}
        unwanted: {ProjectRole: {name: unwanted}}
        """
      And I run agentcloud-infra apply --yes --target wanted --json
      Then the result has {steps: [{action: create, name: wanted}]}
      And the result has the diagnostic {severity: warning, message: "this plan has only its targets*"}
      And the platform holds 2 of its roles
      And the platform's "reader" has {description: Reads}
      When I run agentcloud-infra plan --target db --replace urn:pulumi:prod::shop::agentcloud:index:ProjectRole::reader --plan-file plan.json
      Then the output does not say "id: (not set)"
      When I run agentcloud-infra apply --yes --plan-file plan.json --json
      Then the result has {steps: [{action: replace, name: reader}]}
      And "{{reader}}" differs from "{{first}}"
      And the platform holds 2 of its roles
      When I set "db.options.deleteBeforeReplace" to true
      And I run agentcloud-infra apply --yes --replace db, which fails with 1
      Then the output says "--allow-data-loss"
      And no write is sent
      When I run agentcloud-infra plan --replace unwanted, which fails with 1
      Then the output says "--replace unwanted names no resource of the stack"
