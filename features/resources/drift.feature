Feature: Changes made outside Pulumi

  @drift
  Rule: A change made outside Pulumi shows on refresh, and the next update puts it right

    @both-engines @both-platforms
    Scenario: Changed outside
      Given a program with every resource
      And it is deployed
      When someone changes "role" to have {description: null}
      And someone changes "machine" to have {size: small}
      And someone changes "job" to have {command: [other], input_schema: {type: string}}
      And someone changes "service" to have {port: 1}
      And someone changes "slack" to have {agent_configuration_id: null}
      And I run pulumi refresh
      Then the stack's "machine" has the inputs {size: small}
      And no write is sent
      When I run pulumi up
      Then the changes are:
        """
        role: update description
        machine: update size
        job: update command inputSchema
        service: update port
        slack: update agentConfigurationId
        """
      And the platform's "machine" has {size: large}

    @grpc
    Scenario: Deleted outside
      Given a program with every resource
      And it is deployed
      When someone deletes everything
      And I call refresh over gRPC
      Then the stack holds 0 resources
      When I call up over gRPC
      Then every resource has the step "create"

    @grpc
    Scenario: A value that was added outside is cleared, but a platform default that was never set stands
      Given a deployed program:
        """
        web: {Service: {name: web, type: web}}
        """
      When someone changes "web" to have {healthcheck_path: /x, port: 1}
      And I call refresh and up over gRPC
      Then the body of "PATCH services/*" is exactly {healthcheck_path: null}
      And the stack's "web" has {port: 1}

    @grpc
    Scenario: A write-only value cannot be compared
      Given a program with the sample "slack"
      And it is deployed
      When someone changes "slack" to have {bot_token: hush-changed}
      And I call refresh and preview over gRPC
      Then nothing changes

  @secret-drift
  Rule: A secret that was written from outside is drift

    Background:
      Given a program with the sample "secret"

    @both-engines
    Scenario: A refresh sees the write, and the next update puts the value back
      Given it is deployed
      When someone changes "secret" to have {value: hush-changed}
      And I run pulumi refresh
      And I run pulumi up
      Then the changes are {secret: update value}
      And the platform is as the program says

    @grpc
    Scenario Outline: Nothing changes where the program <case>
      Given it is deployed
      When <edit>
      And I call up over gRPC
      And someone changes "secret" to have {value: hush-changed}
      And I call refresh and up over gRPC
      Then no write is sent

      Examples:
        | case              | edit                                            |
        | has no value      | I remove "secret.value"                         |
        | ignores the value | I set "secret.options.ignoreChanges" to [value] |

    @grpc
    Scenario: Nothing changes where the API gives no time of the last write
      Given it is deployed
      When someone changes "secret" to have {value: hush-changed, updated_at: null}
      And I call refresh and up over gRPC
      Then no write is sent

    @grpc
    Scenario: Our own write is no drift, though its reply is empty and reads lag
      Given it is deployed
      And replies to updates have no body
      And changes show in reads after 100 ms
      When I set "secret.value" to hush-second
      And I call up over gRPC
      And 150 ms pass
      And I call refresh and preview over gRPC
      Then nothing changes
