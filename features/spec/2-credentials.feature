Feature: Credentials

  The platform gives each credential a name. A request's `identity` is the name of the one that it carried.

  Background:
    Given the platform accepts the bootstrap "hush-boot" as "bootstrap"
    And the platform accepts the token "hush-first" as "first"
    And the platform accepts the token "hush-second" as "second"
    And the platform accepts the token "hush-padded==" as "padded"
    And the platform accepts the cookie "sid=hush-cookie" as "cookie"
    And the platform accepts the cookie "sid=hush-file" as "session file"
    And the platform accepts the cookie "sid=hush-home" as "home"
    And the environment has {AC_TOKEN: null}
    And a program:
      """
      db: {Database: {name: orders}}
      """

  @specified @auth-order
  Rule: Of the six sources of a credential, the first that is set wins

    The order is AC_BOOTSTRAP_TOKEN, AC_TOKEN, AC_TOKEN_FILE, AC_SESSION_COOKIE, AC_SESSION_FILE and
    ~/.agentcloud/session.cookie. A bootstrap token is first exchanged for an access token.

    Scenario: A bootstrap token wins over a token, and is exchanged
      Given the environment has {AC_BOOTSTRAP_TOKEN: hush-boot, AC_TOKEN: hush-first}
      When I run pulumi up
      Then the writes are [POST /v1/runtime-auth/exchange, POST databases]
      And some request has {method: POST, path: "*/databases", identity: exchanged}

    @grpc
    Scenario Outline: Each source wins over those after it: <identity>
      Given the file "token" holds "hush-first"
      And the file "session" holds "sid=hush-file"
      And the file "../home/.agentcloud/session.cookie" holds "sid=hush-home"
      And the environment has {AC_BOOTSTRAP_TOKEN: "<1>", AC_TOKEN: "<2>", AC_TOKEN_FILE: "<3>", AC_SESSION_COOKIE: "<4>", AC_SESSION_FILE: "<5>"}
      When I call up over gRPC
      Then some request has {method: POST, path: "*/databases", identity: <identity>}

      Examples:
        | identity     | 1         | 2           | 3                        | 4               | 5                          |
        | exchanged    | hush-boot | hush-second | {{folder}}/project/token | sid=hush-cookie | {{folder}}/project/session |
        | second       |           | hush-second | {{folder}}/project/token | sid=hush-cookie | {{folder}}/project/session |
        | first        |           |             | {{folder}}/project/token | sid=hush-cookie | {{folder}}/project/session |
        | cookie       |           |             |                          | sid=hush-cookie | {{folder}}/project/session |
        | session file |           |             |                          |                 | {{folder}}/project/session |
        | home         |           |             |                          |                 |                            |

    Scenario: With none, the error lists all six
      When I run pulumi up, which fails
      Then the output says "AC_BOOTSTRAP_TOKEN, AC_TOKEN, AC_TOKEN_FILE, AC_SESSION_COOKIE or AC_SESSION_FILE*~/.agentcloud/session.cookie"

  @specified @token-file
  Rule: AC_TOKEN_FILE holds a bearer token, and never a cookie

    Background:
      Given the environment has {AC_TOKEN_FILE: "{{folder}}/project/token"}

    Scenario: A cookie is refused
      Given the file "token" holds "sid=hush-cookie\n"
      When I run pulumi up, which fails
      Then the output says "AC_TOKEN_FILE ({{folder}}/project/token) holds a cookie (name=value), not a bearer token"
      And no request is sent

    @grpc
    Scenario: A token that ends in padding is not taken for a cookie
      Given the file "token" holds "hush-padded==\n"
      When I call up over gRPC
      Then every request has {identity: padded}

  @specified @session-file
  Rule: AC_SESSION_FILE holds a cookie, and never a bare token

    Scenario: A bare token is refused
      Given the environment has {AC_SESSION_FILE: "{{folder}}/project/session"}
      And the file "session" holds "hush-first\n"
      When I run pulumi up, which fails
      Then the output says "AC_SESSION_FILE ({{folder}}/project/session) holds a bearer token, not a cookie"
      And no request is sent
