Feature: Ctrl-C, and the end of the engine

  Background:
    Given a program:
      """
      db: {Database: {name: orders}}
      """

  @cancel
  Rule: Ctrl-C ends waiting, and lets a write finish

    @both-engines
    Scenario: In mid-deployment, then up again
      Given a program with the sample "deployment"
      And deployments never finish
      And the environment has {AC_WAIT_SCALE: 1}
      When I start pulumi up
      And the API has received "GET service-deployments/*"
      And I press Ctrl-C
      Then the command ends, which fails
      And the stack's "deployment" has {status: deploying}
      When deployments succeed
      And I run pulumi up
      Then the stack's "deployment" has {status: healthy}

    @grpc
    Scenario: A wait for a deployment ends within 2 seconds
      Given a program with the sample "deployment"
      And deployments never finish
      When I call up over gRPC and cancel once the API has received "GET service-deployments/*", which fails with Cancelled
      Then the stack's "deployment" has {deploymentId: dep_*}

    @grpc
    Scenario Outline: Ctrl-C ends <what> within 2 seconds
      Given <fault>
      When I call up over gRPC and cancel once the API has received "GET databases", which fails with Cancelled
      Then no write is sent

      Examples:
        | what        | fault                                                          |
        | a back-off  | the API refuses the read with 429, and asks for a wait of 60 s |
        | a slow read | the reply to the read is held back                             |

    @grpc
    Scenario Outline: <what> is recorded
      Given the reply to the create <fate>
      When I call up over gRPC and cancel once the API has received "POST databases"
      Then the stack holds 1 resource
      And the platform holds exactly what the stack does

      Examples:
        | what                         | fate                                            |
        | A write in flight            | takes 0.5 s                                     |
        | A write whose reply was lost | is lost in a 503, which asks for a wait of 60 s |

    Scenario: An attached provider is cancelled after the preview, and then serves the update
      Given Pulumi attaches to one running provider
      When I run pulumi up --preview
      Then the platform holds 1 of its databases

    @grpc
    Scenario Outline: The provider exits when <cause>
      Then a running provider exits when <cause>

      Examples:
        | cause           |
        | it gets SIGTERM |
        | it gets SIGINT  |
        | the engine dies |

    @grpc
    Scenario: It exits when the engine dies, even if it is stuck
      Then a provider that is stuck reading its SSL_CERT_FILE exits when the engine dies
