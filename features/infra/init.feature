@own-build
Feature: agentcloud-infra sets up a stack, and finds it again

  Background:
    Given the platform names a file backend
    And a program:
      """
      db: {Database: {name: orders}}
      box: {Machine: {name: box, size: small}}
      """

  @infra-init @passphrase
  Rule: init ties a stack to a project, for good

    Scenario: A second init keeps the project, and refuses another
      When I run agentcloud-infra init --project-id prj_demo
      Then the file "Pulumi.prod.yaml" has {encryptionsalt: "v1:*"}
      When I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra init --project-id prj_other, which fails with 1
      Then the output says "the stack prod belongs to prj_demo"
      When I run agentcloud-infra apply --yes
      And I delete "Pulumi.prod.yaml"
      And I run agentcloud-infra init --project-id prj_other, which fails with 1
      Then the output says "exists on the backend already, and belongs to prj_demo"

    Scenario: In a new folder, with a project that does not exist, then one that does
      When I run agentcloud-infra init --cwd new --project-id prj_none, which fails with 1
      Then the output says "404 project_not_found*hint: check the project's ID and the API's URL"
      When I run agentcloud-infra init --cwd new --project-id prj_demo --secrets-provider nonsense, which fails with 1
      Then the output says "nonsense"
      When I run agentcloud-infra init --cwd new --project-id prj_demo
      And I run agentcloud-infra validate --cwd new
      Then the output says "are in order"
      And no write is sent
      When the environment has {PULUMI_CONFIG_PASSPHRASE: wrong}
      And I run agentcloud-infra validate --cwd new, which fails with 1
      Then the output says "passphrase"

    Scenario: At a terminal, a new passphrase is asked for twice, and a known one once
      Given the environment has {PULUMI_CONFIG_PASSPHRASE: null}
      When at a terminal I run agentcloud-infra init --project-id prj_demo, which fails:
        | Passphrase | first  |
        | Once more  | second |
      Then the output says "the passphrases differ"
      When at a terminal I run agentcloud-infra init --project-id prj_demo:
        | Passphrase | second |
        | Once more  | second |
      And at a terminal I run agentcloud-infra validate:
        | Passphrase | second |
      And the environment has {PULUMI_CONFIG_PASSPHRASE: second}
      And I run agentcloud-infra validate
      Then the output says "are in order"

  @infra-stack
  Rule: The folder's only stack is the default

    Scenario: None, one, then two
      When I run agentcloud-infra plan, which fails with 1
      Then the output says "this folder has no stack"
      When I run agentcloud-infra init --project-id prj_other --stack staging
      And I run agentcloud-infra outputs --json
      Then the result has {stack: staging, projectId: prj_other}
      And every request has {query: stack=staging}
      When I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra plan, which fails with 1
      Then the output says "several stacks: prod, staging*--stack"
      When I run agentcloud-infra plan --stack prdo, which fails with 1
      Then the output is "error: this folder has no stack named prdo*hint: it has prod and staging"
      When I copy "Pulumi.prod.yaml" to "Pulumi.prdo.yaml"
      And I run agentcloud-infra plan --stack prdo, which fails with 1
      Then the output says "the backend has no stack named 'prdo'*it has prod and staging"
      When I run agentcloud-infra plan --json --stack prod
      Then the result has {stack: prod, projectId: prj_demo}

  @infra-backend
  Rule: The platform's backend is shared, and leaves the user's own login alone

    Scenario: The user's login stays as it was
      Given the environment has {PULUMI_BACKEND_URL: null}
      And I run pulumi login file://{{folder}}/unwanted-backend
      And I copy "../pulumi-home/credentials.json" to "before.json"
      And the environment has {PULUMI_BACKEND_URL: "file://{{folder}}/unwanted-backend"}
      And I run agentcloud-infra init --project-id prj_demo
      When I run agentcloud-infra apply --yes
      Then the stack holds 2 resources
      When I run agentcloud-infra pulumi -- whoami --json
      Then the result has {url: "{{backend}}"}
      When I run agentcloud-infra pulumi -- no-such-command, which fails
      Then "../pulumi-home/credentials.json" is the same as "before.json"
      When I run pulumi stack ls --json
      Then the result has []
      When the platform names no backend
      And I run agentcloud-infra plan, which fails with 1
      Then the output says "the platform names no backend for the stack prod in prj_demo"

    Scenario: On PostgreSQL, two folders share a stack and its lock
      Given the platform names a PostgreSQL backend, with a password in its URL
      And a program with the sample "secret"
      And I run agentcloud-infra init --project-id prj_demo
      And I copy "." to "../second"
      And the environment has {AC_REQUEST_TIMEOUT_SECONDS: 600}
      And the reply to the create of the databases is held back
      When I start agentcloud-infra apply --yes
      And the API has received "POST databases"
      And I run agentcloud-infra apply --yes --json --cwd ../second, which fails with 1
      Then the result has {error: "*locked*"}
      When the API sends the replies that it held back
      Then the command ends
      When I run agentcloud-infra plan --json --cwd ../second
      Then the result counts exactly the changes {same: 4}
      And the stack's "secret" has {value: (secret)}

    Scenario: A backend that cannot be opened is named without its password
      Given the platform names the backend "postgres://pulumi:hush-password@{{closed_address}}/state?sslmode=disable"
      When I run agentcloud-infra init --project-id prj_demo --json, which fails with 1
      Then the output says "postgres://pulumi@{{closed_address}}/state"
