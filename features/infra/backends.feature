@own-build @waive-empty-preview:the-platform-is-checked-directly
Feature: A team shares its stack on a Pulumi service, or in a bucket

  Background:
    Given the environment has {AC_REQUEST_TIMEOUT_SECONDS: 600}
    And Pulumi can be killed
    And a program:
      """
      db: {Database: {}}
      key: {Secret: {key: KEY, value: hush-payment}}
      """

  @infra-service-backend
  Rule: On a Pulumi service, every user's commands act on the one stack that init recorded

    Background:
      Given the platform names a Pulumi service, where ada and ben are members of acme, and eve is not
      And I am ada

    @both-engines
    Scenario: Two users take a stack through its whole life, with the service's own secrets
      When I run agentcloud-infra init --project-id prj_demo --stack acme/prod --secrets-provider default
      Then the file "Pulumi.prod.yaml" has {config: {"agentcloud-infra:owner": acme}, encryptionsalt: null}
      And no request mentions "acme"
      When I run agentcloud-infra plan --plan-file plan.json
      And I am ben
      And I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra apply --yes --plan-file plan.json
      And I am ada
      And I run agentcloud-infra apply --yes --json
      Then the result has {stack: prod, steps: []}
      And the service's stacks are [acme/shop/prod]
      And the platform holds 1 of its databases

      Given the platform has "role" among the roles: {name: reader, description: Reads}
      When the program also has:
        """
        box: {Machine: {name: box}}
        """
      And the reply to the create of the machines is held back
      And I start agentcloud-infra apply --yes
      And the API has received "POST machines"
      And Pulumi is killed
      Then the command ends, which fails with 1
      When I am ben
      And I run agentcloud-infra plan, which fails with 1
      Then the output says "the stack is locked by another update"
      When I run each command that the hints give
      And I run agentcloud-infra plan, which fails with 3
      Then the output says "conflict: box was left behind by an interrupted update"
      When I run each command that the hints give
      And I run agentcloud-infra apply --yes
      And I run agentcloud-infra adopt --yes
      Then the platform holds exactly what the stack does

      When someone changes "project_role_reader" to have {description: Writes}
      And I am ada
      And I run agentcloud-infra drift, which fails with 2
      Then the output says "project_role_reader*Writes"
      When I run agentcloud-infra pulumi -- state unprotect --all --yes
      And I run agentcloud-infra destroy --yes
      Then the stack holds 0 resources
      And the backend has no lock

    Scenario: A stack in one user's own account is an error for the others, and never gets a twin
      When I run agentcloud-infra init --project-id prj_demo
      Then the output says "The stack ada/prod is ready"
      When I am ben
      And I run agentcloud-infra init --project-id prj_demo, which fails with 1
      Then the output says "shows you no stack ada/prod"
      When I run agentcloud-infra apply --yes, which fails with 1
      Then the output says "shows you no stack ada/prod"
      When I run agentcloud-infra init --project-id prj_demo --stack ben/prod, which fails with 1
      Then the output says "the stack prod belongs to ada, not to ben"
      And the service's stacks are [ada/shop/prod]

    Scenario: A stack with no recorded owner, as an earlier release made it, goes on working
      Given the environment has {PULUMI_DEFAULT_ORGANIZATION: acme}
      And I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra pulumi -- config rm agentcloud-infra:owner
      When I run agentcloud-infra apply --yes
      Then the platform holds exactly what the stack does
      When the environment has {PULUMI_DEFAULT_ORGANIZATION: null}
      And I am eve
      And I run agentcloud-infra init --project-id prj_demo, which fails with 1
      Then the output says "shows you no stack prod"
      When I am ben
      And I run agentcloud-infra plan, which fails with 1
      Then the output says "has the stack as acme/prod*init --stack acme/prod"
      When I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra plan --json
      Then the result has {steps: []}
      And the service's stacks are [acme/shop/prod]

    @both-engines
    Scenario: An ESC environment leads the provider to another API
      Given another server is listening
      And I run agentcloud-infra init --project-id prj_demo --stack acme/prod --secrets-provider default
      And the file "Pulumi.prod.yaml" holds:
        """
        environment: [shared]
        config: {"agentcloud:projectId": prj_demo, "agentcloud-infra:owner": acme}
        """
      When the ESC environment "shared" has {pulumiConfig: {"agentcloud:apiUrl": "{{elsewhere}}"}}
      And I run agentcloud-infra apply --yes, which fails with 1
      Then the output says "an ESC environment of the stack sets agentcloud:apiUrl"
      When the ESC environment "shared" has {environmentVariables: {AC_API_URL: "{{elsewhere}}"}}
      And I run agentcloud-infra pulumi -- up --yes, which fails with 1
      Then the output says "an ESC environment of the stack sets AC_API_URL"
      And the other server has had no request
      When the ESC environment "shared" has {pulumiConfig: {"agentcloud:apiUrl": "{{api}}/"}, environmentVariables: {TEAM: shop}}
      And I run agentcloud-infra apply --yes
      Then the platform holds exactly what the stack does

  @infra-object-storage @s3
  Rule: An S3 bucket serves as a file backend does, with the user's own key

    @both-engines
    Scenario: A second apply meets the lock, and a killed one is recovered
      Given the platform names an S3 bucket, to which I have a key
      And I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra apply --yes
      When someone deletes "key"
      And I run agentcloud-infra drift --json, which fails with 2
      Then the result has {backend: "s3://*", drift: [{deleted: true}]}

      When the program also has:
        """
        box: {Machine: {name: box}}
        """
      And the reply to the create of the machines is held back
      And I start agentcloud-infra apply --yes
      And the API has received "POST machines"
      And I run agentcloud-infra apply --yes, which fails with 1
      Then the output says "the stack is locked by * (pid *"
      When Pulumi is killed
      Then the command ends, which fails with 1
      When I run agentcloud-infra apply --yes, which fails with 1
      Then the output says "the stack is locked by * (pid *agentcloud-infra pulumi -- cancel --yes"
      When I run each command that the hints give
      And I run agentcloud-infra plan, which fails with 3
      Then the output says "conflict: box was left behind by an interrupted update"
      When I run each command that the hints give
      And I run agentcloud-infra apply --yes
      Then the platform holds exactly what the stack does

      When I run agentcloud-infra destroy --yes
      Then the backend has no lock
      When the environment has {AWS_SECRET_ACCESS_KEY: hush-wrong}
      And I run agentcloud-infra plan, which fails with 1
      Then the output says "SignatureDoesNotMatch"
