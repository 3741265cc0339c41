@own-build
Feature: agentcloud-infra acts on a saved plan, or asks first

  Background:
    Given the platform names a file backend
    And a program:
      """
      db: {Database: {name: orders}}
      box: {Machine: {name: box, size: small}}
      """

  @infra-plan-file
  Rule: A saved plan that still fits is applied

    Background:
      Given the program also has:
        """
        outputs: {db: "${db.id}"}
        """
      And I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra plan --plan-file plan.json

    @both-engines
    Scenario: A plan with an exported ID
      When I run agentcloud-infra apply --yes --plan-file plan.json --json
      Then the result has {changes: {create: 3}, outputs: {db: "prj_demo/database/{{db}}"}}

  @infra-consent
  Rule: apply, destroy and adopt ask first, and stop cleanly

    Background:
      Given I run agentcloud-infra init --project-id prj_demo

    Scenario: With no terminal they need --yes, and with one they ask
      When I run agentcloud-infra apply, which fails with 1
      Then the output says "hint: pass --yes"
      When I run agentcloud-infra destroy, which fails with 1
      And I run agentcloud-infra adopt, which fails with 1
      Then no request is sent
      When the environment has {CI: "true"}
      And at a terminal I run agentcloud-infra apply, which fails with 1:
        | hint | y |
      Then the output says "nobody can answer in a CI job*hint: pass --yes"
      When the environment has {CI: "false"}
      And at a terminal I run agentcloud-infra apply, which fails:
        | y/N | n |
      Then the output says "Apply this to prj_demo? [y/N]*declined"
      And no write is sent
      When at a terminal I run agentcloud-infra apply:
        | y/N | y |
      Then the stack holds 2 resources
      When I run agentcloud-infra destroy --yes --json
      Then the result counts exactly the changes {delete: 3}

    Scenario: Ctrl-C reaches Pulumi once, so the work so far is recorded
      Given a program with the sample "deployment"
      And I run agentcloud-infra plan
      And deployments never finish
      And the environment has {AC_WAIT_SCALE: 1}
      When I start agentcloud-infra apply --yes
      And the API has received "GET service-deployments/*"
      And I press Ctrl-C
      Then the command ends, which fails with 1
      And the output says "^C received; cancelling"
      And the output does not say "^C received; terminating"
      And the stack's "deployment" has {status: deploying}
