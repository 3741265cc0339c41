@passphrase
Feature: Secrets

  @secret-write-only
  Rule: A write-only value is needed to create, is sent when it changes, and is never read

    @both-engines
    Scenario: Rotating a secret and a Slack token
      Given a deployed program:
        """
        key: {Secret: {key: API_KEY, value: hush-one}}
        slack: {SlackConnection: {name: help, botToken: hush-token-one, signingSecret: hush-signing}}
        """
      When I run pulumi refresh
      Then no write is sent
      And the stack's "key" has {value: (secret)}
      And the stack's "slack" has {botToken: (secret), signingSecret: (secret)}
      When I set "key.value" to hush-two
      And I set "slack.botToken" to hush-token-two
      And I run pulumi up
      Then the body of "PUT secrets/API_KEY" is exactly {value: hush-two}
      And the body of "PATCH slack-connections/*" is exactly {bot_token: hush-token-two}

    Scenario: After an import it may be left out, and is written once it is supplied
      Given the platform has "old" among the secrets: {key: OLD, value: hush-by-hand}
      And the platform has "chat" among the slack-connections: {name: chat, bot_token: hush-bot, signing_secret: hush-sign}
      And a program:
        """
        old: {Secret: {key: OLD}, options: {import: prj_demo/secret/OLD}}
        chat: {SlackConnection: {name: chat}, options: {import: "{{chat}}"}}
        """
      When I run pulumi up
      Then no write is sent
      When I remove every import option
      And I set "old.value" to hush-managed
      And I set "chat.botToken" to hush-managed-bot
      And I run pulumi up
      Then the platform's "old" has {value: hush-managed}
      And the platform's "chat" has {bot_token: hush-managed-bot, signing_secret: hush-sign}

    @grpc
    Scenario Outline: It is needed to create
      When I call Check on <type> with {news: <inputs>}, which fails
      Then the output says "<message>"

      Examples:
        | type            | inputs              | message                                  |
        | Secret          | {key: K}            | value is required to create the object   |
        | Secret          | {key: K, value: ""} | value must be a string that is not empty |
        | SlackConnection | {name: chat}        | botToken is required to create           |

    @grpc
    Scenario: A value that nobody marked is secret all the same, and dropping it gets a warning
      Given a deployed program:
        """
        key: {Secret: {key: K, value: {unmarked: hush-plain}}}
        """
      Then the stack's "key" has the inputs {value: {"fn::secret": hush-plain}}
      When I remove "key.value"
      And I call up over gRPC
      Then the output says "warning: value is left out or empty, so the platform keeps its last value"
      And no request is sent

  @secrets-stay-secret
  Rule: No secret or credential shows in state, output, logs or errors

    @both-engines
    Scenario: A 400 that echoes the secret and the credential, with all logging on
      Given a program:
        """
        key: {Secret: {key: K, value: 'hush "quoted" value-0123456789'}}
        """
      And the API refuses the put with 400 bad_value: "hush \\\"quoted\\\" value-01… refused for Bearer hush-the-token"
      When I run pulumi up --debug --logtostderr --logflow -v=3, which fails
      Then the output says "400 bad_value: [secret]… refused for Bearer [secret]"

    @both-engines
    Scenario: A secret deep inside an input, through update and refresh
      Given a deployed program:
        """
        job: {Job: {name: job, imageVersionId: imgv_ba5eba5eba5eba5e, command: [run, hush-argument], inputSchema: {a: {b: [hush-deep]}, open: 1}}}
        """
      When I set "job.timeoutSeconds" to 5
      And I run pulumi up --diff
      And someone changes "job" to have {command: [hush-argument, moved]}
      And I run pulumi refresh --diff
      Then the stack's "job" has {command: (secret)}
      And the platform's "job" has {input_schema: {a: {b: [hush-deep]}}}

    @grpc
    Scenario: Every input that is marked stays marked
      Given a program with every resource
      And every input but the secret's key is marked secret
      And it is deployed
      Then every input but the secret's key is secret in state, as input and as output
      When someone changes "machine" to have {size: small}
      And I call refresh over gRPC
      Then every input but the secret's key is secret in state, as input and as output
      When I call up over gRPC
      Then every input but the secret's key is secret in state, as input and as output

    @grpc
    Scenario: Marking inputs later takes the plain copies out of state, and touches nothing
      Given a program with every resource
      And it is deployed
      When every input but the secret's key is marked secret
      And I call up over gRPC
      Then every input but the secret's key is secret in state, as input and as output
      And no request is sent

    @grpc
    Scenario: Only the secret part of a value is hidden
      Given a deployed program:
        """
        job: {Job: {imageVersionId: imgv_ba5eba5eba5eba5e, command: [run, hush-argument], inputSchema: {a: [hush-deep], open: 1}}}
        """
      When I call refresh over gRPC
      Then the stack's "job" has {command: [run, (secret)], inputSchema: {a: [(secret)], open: 1}}

    @grpc
    Scenario: An output that the platform builds from a secret
      Given a deployed program:
        """
        web: {Service: {name: hush-name, type: web}}
        """
      When someone changes "web" to have {service_url: "https://hush-name.test"}
      And I call refresh over gRPC
      Then the stack's "web" has {serviceUrl: (secret), status: idle}

    @grpc
    Scenario: A deployment that fails with another resource's secret, and the credential, in its reason
      Given a program with the sample "secret"
      And a program with the sample "deployment"
      And a poll finds the deployment failed, because "KEY=hush-payment-key TOKEN=hush-the-token"
      When I call up over gRPC, which fails
      Then the output says "has failed: KEY=[secret] TOKEN=[secret]"

    @grpc
    Scenario Outline: Every kind of credential is masked when the API echoes it
      Given the platform accepts the <kind> "<value>" as "echoed"
      And the environment has {AC_TOKEN: null}
      And the environment has {<variable>: "<value>"}
      And the API refuses the request with 403 no_hush-credential: "not for hush-credential"
      When I call Invoke on permissionCatalog with {}, which fails
      Then the output says "403 no_[secret]: not for [secret]"

      Examples:
        | kind      | variable           | value               |
        | token     | AC_TOKEN           | hush-credential     |
        | bootstrap | AC_BOOTSTRAP_TOKEN | hush-credential     |
        | cookie    | AC_SESSION_COOKIE  | sid=hush-credential |

    @grpc
    Scenario Outline: What becomes part of an ID cannot be secret
      When I call Check on Secret with {news: <inputs>}, which fails
      Then the output says "<property> cannot be secret: it is part of the ID"

      Examples:
        | inputs                                       | property  |
        | {key: hush-key, value: hush-v}               | key       |
        | {key: K, value: hush-v, projectId: hush-prj} | projectId |
