Feature: The harness's model of the engine

  @engine-model
  Rule: After a failed step, the model keeps the state that the real engine keeps

    Background:
      Given a program:
        """
        bench: {Machine: {name: bench, size: small}}
        agent: {AgentConfiguration: {name: agent, provider: codex}}
        """

    Scenario Outline: When I <update>
      Given provisioning fails
      When I <update>, which fails
      Then the stack's entries for "bench" are [{marks: [failed], inputs: {size: small}, outputs: {size: small}}]
      When provisioning succeeds
      And I set "bench.size" to medium
      And I <update>
      # With partial state: the old inputs, beside the new outputs.
      And provisioning fails
      And I set "bench.size" to large
      And I <update>, which fails
      Then the stack's entries for "bench" are [{marks: [failed], inputs: {size: medium}, outputs: {size: large}}]
      # With a plain error: nothing new.
      When I set "bench.name" to renamed
      And the API refuses the create with 403
      And I <update>, which fails
      Then the stack's entries for "bench" are [{marks: [failed], inputs: {name: bench}, outputs: {name: bench}}]
      # A replacement with partial state.
      When I <update>, which fails
      Then the stack's entries for "bench" are [{marks: [failed], inputs: {name: renamed}}, {inputs: {name: bench}, marks: [due to be deleted, failed]}]
      When provisioning succeeds
      And I set "bench.size" to small
      And I <update>
      # A replacement that has deleted first.
      And I set "agent.provider" to claude
      And the API refuses the create with 403
      And I <update>, which fails
      Then the stack's entries for "agent" are [{marks: [deleted], inputs: {provider: codex}}]
      When I go back to the program from before
      And I <update>
      Then the platform is as the program says
      # A create whose outcome is unknown.
      When I set "agent.name" to renamed
      And the reply to the create is lost
      And the API refuses every read after the create with 403
      And I <update>, which fails
      Then the stack's entries for "agent" are [{marks: [], inputs: {name: agent}}]

      Examples:
        | update            |
        | run pulumi up     |
        | call up over gRPC |
