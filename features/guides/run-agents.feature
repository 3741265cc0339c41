@own-build @waive-empty-preview:the-platform-is-checked-directly
Feature: The guide to running agents

  @agents-guide
  Rule: A prompt and a model change in place, and show explains a failed run

    Scenario: Change the prompt, move to a new model, and find out why a run failed
      Given the platform names a file backend
      And a program:
        """
        support:
          AgentConfiguration:
            name: support
            provider: claude
            model: sonnet
            instructions: "You answer the shop's customers.\nHand refunds to a person.\n"
        """
      And I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra apply --yes
      And I note "{{support}}" as "first"

      When I set "support.instructions" to "You answer the shop's customers.\nRefund orders of under 20 euros yourself.\n"
      And I run agentcloud-infra apply --yes
      Then the output says "~ update AgentConfiguration support*-         Hand refunds to a person.*+         Refund orders"

      When I set "support.model" to opus
      And I run agentcloud-infra apply --yes
      Then the output says "~ update AgentConfiguration support*model: "sonnet" → "opus""
      And the platform's "support" has {id: "{{first}}", model: opus, instructions: "*Refund orders*"}

      Given the platform has "run" among the agent-runs: {agent_configuration_id: "{{support}}", agent_id: agent_1, status: failed}
      And the platform has "question" among the messages: {run_id: "{{run}}", agent_id: agent_1, role: user, content: Please refund order 7.}
      And the platform has "answer" among the messages: {run_id: "{{run}}", agent_id: agent_1, role: assistant, content: I may not write to the database orders.}
      When I run agentcloud-infra show
      Then the output says "agent *support *last run failed"
      When I run agentcloud-infra show runs support --status failed
      Then the output says "{{run}}  failed  agent_1"
      When I run agentcloud-infra show messages {{run}}
      Then the output says "user*Please refund order 7.*assistant*I may not write to the database orders."
      When I run agentcloud-infra show logs support
      Then the output says "created"
      When I run agentcloud-infra show access support
      Then the output says "There are none."
