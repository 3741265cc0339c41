@npm @own-build
Feature: The guides' recipes for a team's project

  Background:
    Given the platform names a file backend
    And the first release is packed
    And the example "team"
    And I install it with npm --ignore-scripts

  @day-two-guide
  Rule: The recipes work from the installed package, on a platform where work takes time

    @realistic-platform @waive-empty-preview:the-last-step-plans-once-for-all
    Scenario: Set config, ship, promote, roll back, rotate a secret, rebuild, instruct the agent, and repair drift
      Given the platform has "theirs" among the databases: {name: orders}
      And the platform has "orders" among the databases of prj_other: {name: orders}
      And I run agentcloud-infra init --stack staging --project-id prj_demo
      When I run agentcloud-infra --stack staging pulumi -- config set --secret paymentKey hush-staging
      And I run agentcloud-infra --stack staging pulumi -- config set --secret slackBotToken hush-bot
      And I run agentcloud-infra --stack staging pulumi -- config set imageRef registry.test/shop:2
      And I run agentcloud-infra apply --stack staging --yes
      Then "shop" runs what was built from {registry_ref: "registry.test/shop:2"}
      And some request has {method: POST, body: {permission: database.write, resource_id: "{{theirs}}"}}
      And the output says "+ the agent support-agent-* may database.read orders, through support-role-"
      And some request has {method: POST, body: {instructions: "You answer the shop's customers*"}}
      And some request has {path: "*/slack-connections", body: {agent_configuration_id: "{{support-agent}}"} }
      When I run agentcloud-infra show access --to orders --stack staging --json
      Then the output says "the agent support-agent-"
      And the output says "the service shop-"

      Given I run agentcloud-infra init --stack prod --project-id prj_other
      And I run agentcloud-infra --stack prod pulumi -- config set --secret paymentKey hush-one
      And I run agentcloud-infra --stack prod pulumi -- config set --secret slackBotToken hush-bot
      And I run agentcloud-infra apply --stack prod --yes
      And I note "{{shop-image.latestVersionId}}" as "good"
      When I run agentcloud-infra --stack staging pulumi -- stack output runningRef
      Then the output is "registry.test/shop:2"
      When I run agentcloud-infra --stack prod pulumi -- config set imageRef registry.test/shop:2
      And I run agentcloud-infra plan --stack prod --plan-file plan.json --markdown
      And I run agentcloud-infra apply --stack prod --plan-file plan.json --yes
      Then "shop" runs what was built from {registry_ref: "registry.test/shop:2"}

      When I run agentcloud-infra show deployments {{shop.name}} --stack prod
      Then the output says "registry.test/shop:2*{{good}}*registry.test/shop:1"
      When I run agentcloud-infra --stack prod pulumi -- config set rollBackTo {{good}}
      And I run agentcloud-infra apply --stack prod --yes
      Then "shop" runs what was built from {registry_ref: "registry.test/shop:1"}
      And no request has {method: PATCH}
      And the output says "rollBackTo keeps {{good}}, so registry.test/shop:2 does not run"
      When I run agentcloud-infra --stack prod pulumi -- stack output runningRef, which fails
      Then the output says "does not have output property 'runningRef'"

      When I run agentcloud-infra --stack prod pulumi -- config set --secret paymentKey hush-two
      And I run agentcloud-infra --stack prod pulumi -- config set toolsCommit 9be41d7
      And I replace "keep it short" with "be kind" in "support-agent.md"
      And I note "{{report.imageVersionId}}" as "old"
      And I run agentcloud-infra apply --stack prod --yes
      Then some request has {method: PUT, body: {value: hush-two}}
      And some request has {path: "*/deploy", status: 202}
      And "{{report.imageVersionId}}" differs from "{{old}}"
      And the output says "-         - Reply in the thread, and keep it short.*+         - Reply in the thread, and be kind."

      When someone changes "shop" to have {memory_mb: 64}
      And I run agentcloud-infra drift --stack prod, which fails with 2
      And I run agentcloud-infra apply --stack prod --refresh --yes
      Then the platform's "shop" has {memory_mb: 1024}
      When I run agentcloud-infra --stack prod pulumi -- preview --refresh --expect-no-changes

    @waive-empty-preview:the-update-itself-changes-nothing
    Scenario: Move a resource into a component
      Given the file "index.ts" holds:
        """
        import * as pulumi from "@pulumi/pulumi";
        import * as agentcloud from "@sl-testing/ac-pulumi";
        new agentcloud.Database("orders", { name: "orders" });
        """
      And I run agentcloud-infra init --stack prod --project-id prj_demo
      And I run agentcloud-infra apply --stack prod --yes
      When the file "index.ts" holds:
        """
        import * as pulumi from "@pulumi/pulumi";
        import * as agentcloud from "@sl-testing/ac-pulumi";
        const data = new pulumi.ComponentResource("team:index:Data", "data");
        const moved = { parent: data, aliases: [{ parent: pulumi.rootStackResource }] };
        new agentcloud.Database("orders", { name: "orders" }, moved);
        """
      And I run agentcloud-infra apply --stack prod --yes
      Then no write is sent
      And the file "../backend/.pulumi/stacks/team/prod.json" says "team:index:Data$agentcloud:index:Database::orders"
      When I run agentcloud-infra plan --stack prod --replace data, which fails with 1
      Then the output says "data is a component"

    Scenario: The example's unit test
      When I run `npm test`
      Then the output says "pass 1"
