Feature: Rate limits

  @rate-limit
  Rule: After a 429 all requests slow down together

    Background:
      Given the environment has {AC_WAIT_SCALE: 1, PULUMI_SKIP_CHECKPOINTS: "true"}
      And a program with 70 copies of:
        """
        db{{n}}: {Database: {}}
        """

    Scenario: 64 at a time, against an API that does not say how long to wait
      Given the API allows 30 requests a second, and says when to retry with none
      When I run pulumi up --parallel 64
      Then the platform holds exactly what the stack does

    @grpc
    Scenario Outline: Few are refused, where the API says so with <header>
      Given the API allows 15 requests a second, and says when to retry with <header>
      When I call up over gRPC
      Then some requests are refused with 429, but at most 25%
      And at most 10 requests are sent as "GET databases"

      Examples:
        | header          |
        | none            |
        | retry_after     |
        | ratelimit_reset |

    @grpc
    Scenario: A wait of five minutes is kept, and shown
      Given the API refuses the create with 429, and asks for a wait of 300 s
      When I call up over gRPC and cancel once the API has received "POST databases", which fails with Cancelled
      Then the output says "progress: waiting 300 s, as the API asks"
