Feature: Credentials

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

  @auth-order
  Rule: A source that is set but broken is an error, and the next one is not tried

    @grpc
    Scenario Outline: A broken <variable> is never passed over
      Given the file "../home/.agentcloud/session.cookie" holds "sid=hush-home"
      And the environment has {<variable>: "<value>"}
      When I call up over gRPC, which fails with PermissionDenied
      Then the output says "<message>"
      And at most 1 request is sent
      And the platform holds 0 of its databases

      Examples:
        | variable           | value         | message                                      |
        | AC_BOOTSTRAP_TOKEN | hush-wrong    | cannot exchange AC_BOOTSTRAP_TOKEN*401       |
        | AC_TOKEN           | hush-wrong    | 401*hint: check the credential in AC_TOKEN   |
        | AC_TOKEN_FILE      | /no/such/file | AC_TOKEN_FILE (/no/such/file) cannot be read |
        | AC_SESSION_COOKIE  | hush-no-name  | AC_SESSION_COOKIE holds a bearer token       |
        | AC_SESSION_FILE    | /             | AC_SESSION_FILE (/) cannot be read           |

  @auth-exchange
  Rule: One exchange serves a whole run, and a stale credential is renewed once

    Scenario: Concurrent creates share one exchange
      Given the environment has {AC_BOOTSTRAP_TOKEN: hush-boot}
      And replies take 50 ms
      And a program with 12 copies of:
        """
        db{{n}}: {Database: {}}
        """
      When I run pulumi up --parallel 12
      Then exactly 1 request is sent as "POST /v1/runtime-auth/exchange"

    @grpc
    Scenario: Concurrent creates share one refusal, too
      Given the environment has {AC_BOOTSTRAP_TOKEN: hush-wrong}
      And a program with 6 copies of:
        """
        db{{n}}: {Database: {}}
        """
      When I call up over gRPC, which fails
      Then exactly 1 request is sent

    @grpc
    Scenario: A token is exchanged again when its time is up
      Given the environment has {AC_BOOTSTRAP_TOKEN: hush-boot}
      And it is deployed
      And access tokens last 1 s
      And one provider process serves every call from now on
      When I call refresh over gRPC
      Then the requests are [POST /v1/runtime-auth/exchange, GET databases/*]
      When 1 s passes
      And I call refresh over gRPC
      Then the requests are [POST /v1/runtime-auth/exchange, GET databases/*]

    @grpc
    Scenario: A token is exchanged again after a 401
      Given the environment has {AC_BOOTSTRAP_TOKEN: hush-boot}
      And it is deployed
      And one provider process serves every call from now on
      When I call refresh over gRPC
      Then exactly 1 request is sent as "POST /v1/runtime-auth/exchange"
      When the platform revokes "exchanged"
      And I call refresh over gRPC
      Then exactly 1 request is sent as "POST /v1/runtime-auth/exchange"

    @grpc
    Scenario: A token is exchanged again after the 401 of a gateway, which has no error_code
      Given the environment has {AC_BOOTSTRAP_TOKEN: hush-boot}
      And a gateway refuses the read with a bare 401
      When I call up over gRPC
      Then exactly 2 requests are sent as "POST /v1/runtime-auth/exchange"

    @grpc
    Scenario: A token file is read again after a 401, but only once
      Given the file "token" holds "hush-first"
      And the environment has {AC_TOKEN_FILE: "{{folder}}/project/token"}
      And it is deployed
      And one provider process serves every call from now on
      And I call refresh over gRPC
      When the file "token" holds "hush-second"
      And the platform revokes "first"
      And I call refresh over gRPC
      Then some request has {identity: second, status: 200}
      When the platform revokes "second"
      And I call refresh over gRPC, which fails with PermissionDenied
      Then exactly 2 requests are sent

  @credential-files
  Rule: A credential file works as people save it

    Scenario: As PowerShell saves a copied header
      Given the file "../home/.agentcloud/session.cookie" holds "\uFEFFCookie: sid=hush-home\r\n\r\n" in UTF-16LE
      When I run pulumi up
      Then every request has {identity: home}

    @grpc
    Scenario: Line ends, blank lines, spaces, marks and labels
      Given the environment has {AC_TOKEN_FILE: "{{folder}}/project/token"}
      And the file "token" holds "\r\n  hush-first \r\n\r\n"
      And it is deployed
      And the file "token" holds "\uFEFFBearer hush-second\n"
      When I call refresh over gRPC
      Then every request has {identity: second}
      Given the file "token" holds "\uFEFFhush-padded==" in UTF-16BE
      When I call refresh over gRPC
      Then every request has {identity: padded}

    @grpc
    Scenario: An error names the file, never its content
      Given the environment has {AC_TOKEN_FILE: "{{folder}}/project/token"}
      And the file "token" holds "hush-first\nhush-second\n"
      When I call up over gRPC, which fails with PermissionDenied
      Then the error is:
        """
        cannot create Database "db" in prj_demo: AC_TOKEN_FILE ({{folder}}/project/token) holds more than one line
        """
