@own-build
Feature: agentcloud-infra fits into the user's project, Pulumi and terminal

  Background:
    Given the platform names a file backend

  @infra-surroundings
  Rule: It finds the project as Pulumi does, acts on the stack that it names, and stops cleanly

    Scenario: A project in Pulumi.json, from a folder inside it, with a token file beside the user
      Given the file "Pulumi.json" holds "{\"name\": \"shop\", \"runtime\": \"yaml\"}"
      And the file "Main.yaml" holds "resources: {db: {type: 'agentcloud:Database', properties: {name: orders}}}"
      And the file "docs/notes.txt" holds "Nothing"
      When I run agentcloud-infra init --cwd docs --project-id prj_demo
      Then "docs/Pulumi.yaml" does not exist
      Given the platform accepts the token "hush-in-a-file" as "filed"
      And the file "keys/token" holds "hush-in-a-file"
      And the environment has {AC_TOKEN: null, AC_TOKEN_FILE: ../keys/token}
      When I run `agentcloud-infra apply --cwd .. --yes --json` in "docs"
      Then the result has {stack: prod, steps: [{action: create, name: db}]}
      When the environment has {AC_TOKEN_FILE: keys/token}
      And I run agentcloud-infra plan --cwd docs --json
      Then the result has {stack: prod, steps: []}

    @oldest-engine
    Scenario: A Pulumi command acts on the named stack, not on the selected one
      Given a program with the sample "db"
      And I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra init --project-id prj_other --stack dev
      And I run agentcloud-infra --stack prod pulumi -- stack select prod
      When I run agentcloud-infra --stack dev pulumi -- up --yes --skip-preview
      Then the platform holds 1 of its databases in prj_other
      And the platform holds 0 of its databases in prj_demo
      And the output does not say "pulumi-resource-agentcloud"

    @oldest-engine
    Scenario: A backend that the engine is too old for
      Given the platform names the backend "postgres://pulumi@{{closed_address}}/state"
      When I run agentcloud-infra init --project-id prj_demo, which fails with 1
      Then the output says "PostgreSQL backend needs Pulumi 3.176.0 or later, and this is 3.125.0"

    Scenario: A closed terminal stops it as Ctrl-C does, and the user's login is never copied
      Given a program with the sample "deployment"
      And the file "../pulumi-home/credentials.json" holds "{\"accessTokens\": {\"{{api}}\": \"hush-login\"}}"
      And I run agentcloud-infra init --project-id prj_demo
      And deployments never finish
      And the environment has {AC_WAIT_SCALE: 1}
      When I start agentcloud-infra apply --yes
      And the API has received "GET service-deployments/*"
      Then no temporary file holds "hush-login"
      When its terminal is closed
      Then the command ends, which fails with 1
      And the stack's "deployment" has {status: deploying}
      And soon the command has left nothing behind
      When I run agentcloud-infra drift, which fails with 2
      Then the output says "unfinished: ServiceDeploymentResource deployment (its last update failed)*status: "deploying""
      When I run agentcloud-infra destroy --yes

    @python
    Scenario: A provider with credentials of its own is not asked with ours
      Given another server is listening
      And the file "Pulumi.yaml" holds "name: app\nruntime: python\n"
      And the file "__main__.py" holds:
        """
        import pulumi_agentcloud as agentcloud
        from pulumi import ResourceOptions

        own_token = ResourceOptions(env_var_mappings={"OTHER_TOKEN": "AC_TOKEN"})
        cloud = agentcloud.Provider("cloud", project_id="prj_demo", api_url="{{elsewhere}}", opts=own_token)
        agentcloud.Database("db", name="orders", opts=ResourceOptions(provider=cloud))
        """
      And the Python SDK is generated from the plugin, and installed
      And I run agentcloud-infra init --project-id prj_demo
      When I run agentcloud-infra plan
      Then the output says "not checked for conflicts, as it has credentials of its own"
      And the other server has had no request

  @infra-surroundings @waive-empty-preview:the-platform-is-checked-directly
  Rule: It stops in order when a job is cancelled, and says where a stack has gone

    Scenario: A cancelled job gets SIGINT and then SIGTERM, while a write is under way
      Given a program with the sample "role"
      And the environment has {AC_REQUEST_TIMEOUT_SECONDS: 600, AC_WAIT_SCALE: 1}
      And I run agentcloud-infra init --project-id prj_demo
      And the reply to the create of the roles is held back
      When I start agentcloud-infra apply --yes
      And the API has received "POST roles"
      And I press Ctrl-C
      And 1.2 s pass
      And the command gets SIGTERM
      And 300 ms pass
      And the API sends the replies that it held back
      Then the command ends, which fails with 1
      And the backend has no lock
      And the stack holds 1 resource

    Scenario: The Pulumi project is renamed
      Given the file "Pulumi.yaml" holds "name: shop\nruntime: yaml\n"
      And I run agentcloud-infra init --project-id prj_demo
      When I replace "shop" with "store" in "Pulumi.yaml"
      And I run agentcloud-infra plan, which fails with 1
      Then the output says "keeps a stack prod under the Pulumi project shop*put that name back"
      When I run agentcloud-infra drift, which fails with 1
      Then the output says "under the Pulumi project shop"

    Scenario: Adopting one type asks the platform for no other
      Given the platform has "orders" among the databases: {name: orders}
      And the platform has "admin" among the roles: {name: admin}
      And I run agentcloud-infra init --project-id prj_demo
      When I run agentcloud-infra adopt --yes --only Database --json
      Then the result has {steps: [{action: import, name: database_orders}]}
      And no request has {path: "*/roles"}
