@own-build @waive-empty-preview:the-platform-is-checked-directly
Feature: A team with several stacks

  Background:
    Given the platform names a file backend

  @day-two-guide
  Rule: The recipes for more than one stack work

    Scenario: Split a stack
      Given a program:
        """
        orders: {Database: {name: orders}}
        """
      And I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra apply --yes
      When I run agentcloud-infra init --cwd ../data --project-id prj_demo
      And I run agentcloud-infra --stack prod pulumi -- state move --dest organization/data/prod --yes urn:pulumi:prod::shop::agentcloud:index:Database::orders
      And the file "../data/Pulumi.yaml" holds "name: data\nruntime: yaml\nresources: {orders: {type: 'agentcloud:Database', properties: {name: orders}}}"
      And I remove "orders"
      And I run agentcloud-infra plan --cwd ../data --json
      Then the result has {steps: []}
      When I run agentcloud-infra plan --stack prod --json
      Then the result has {steps: []}

    Scenario: A stack for each pull request
      Given a program:
        """
        web: {Service: {type: web}}
        """
      And the platform has "theirs" among the services of prj_other: {name: web, type: web}
      And I run agentcloud-infra init --stack staging --project-id prj_demo
      And I run agentcloud-infra --stack staging pulumi -- config set imageRef shop:1
      When I run agentcloud-infra init --stack pr-42 --project-id prj_other
      And I run agentcloud-infra --stack staging pulumi -- config cp imageRef --dest pr-42
      Then the file "Pulumi.pr-42.yaml" has {config: {"shop:imageRef": "shop:1", "agentcloud:projectId": prj_other}}
      When I run agentcloud-infra apply --stack pr-42 --yes
      Then the platform holds 2 of its services in prj_other
      When I run agentcloud-infra destroy --stack pr-42 --yes
      And I run agentcloud-infra --stack pr-42 pulumi -- stack rm --yes
      Then the platform holds 1 of its services in prj_other
      And "Pulumi.pr-42.yaml" does not exist
