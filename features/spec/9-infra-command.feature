@own-build
Feature: The infra command

  The specification's `agentcloud infra` is the program agentcloud-infra here.

  Background:
    Given the platform names a file backend
    And a program:
      """
      db: {Database: {name: orders}}
      box: {Machine: {name: box, size: small}}
      """

  @specified @infra-init
  Rule: init stores the project and the environment prod in the stack's config, and not the API's URL

    Scenario: The stack's file after init
      When I run agentcloud-infra init --project-id prj_demo
      Then the file "Pulumi.prod.yaml" has {config: {"agentcloud:projectId": prj_demo, "agentcloud:environment": prod, "agentcloud:apiUrl": null}}

  @specified @infra-backend
  Rule: plan, apply, drift and destroy use the backend that the platform names for the stack

    Scenario: All four do, though the environment names another backend
      Given the environment has {PULUMI_BACKEND_URL: "file://{{folder}}/unwanted-backend"}
      And I run agentcloud-infra init --project-id prj_demo
      When I run agentcloud-infra plan --json
      Then the result has {backend: "{{backend}}"}
      When I run agentcloud-infra apply --yes --json
      Then the result has {backend: "{{backend}}"}
      And the stack holds 2 resources
      When I run agentcloud-infra drift --json
      Then the result has {backend: "{{backend}}"}
      When I run agentcloud-infra destroy --yes --json
      Then the result has {backend: "{{backend}}"}
      And the stack holds 0 resources
      And "../unwanted-backend/.pulumi" does not exist

  @specified @infra-plan-file
  Rule: apply uses a saved plan only when --plan-file names it

    Scenario: The program changes after a plan was saved, so only an apply without that plan succeeds
      Given I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra plan --plan-file plan.json
      When I set "box.size" to large
      And I run agentcloud-infra apply --yes --plan-file plan.json, which fails with 1
      Then the output says "changed since the plan was saved*Machine box: size would now be "large", not "small"*plan again"
      And no write is sent
      When I run agentcloud-infra apply --yes --plan-file missing.json, which fails with 1
      Then the output says "there is no plan file"
      When I run agentcloud-infra apply --yes
      Then the platform's "box" has {size: large}
