Feature: Long lists, unusual text and odd replies

  Background:
    Given a program:
      """
      db: {Database: {name: orders}}
      """

  @pagination
  Rule: Every list follows all pages

    Scenario: Rules and bindings on the last of many pages
      Given a program with the sample "rule"
      And a program with the sample "binding"
      And it is deployed
      And the page size is 2
      And the platform has 5 more roles: {name: "role{{n}}"}
      And the platform has 5 more rules: {role_id: "{{role}}", permission: job.read, resource_type: job, resource_id: "job_{{n}}"}
      And the platform has 5 more role-bindings: {role_id: "{{role}}", subject_type: user, subject_id: "usr_{{n}}"}
      When I run pulumi refresh
      Then the stack holds 6 resources
      When I call Read on ProjectRoleRule with {id: "{{rule}}"}
      Then the result has {id: "{{rule.id}}"}
      When I call Invoke on permissionCatalog with {}
      Then the result has {count: 16}

    @grpc
    Scenario: A name on a later page, from an API that ignores the filter
      Given the platform has "theirs" among the databases: {name: orders}
      And the platform has 2 more databases: {name: "other{{n}}"}
      And lists ignore their filters
      And the page size is 1
      When I call up over gRPC, which fails with FailedPrecondition
      Then the output says "already exists, as prj_demo/database/{{theirs}}"
      And at least 3 requests are sent

    @grpc
    Scenario: A cursor that repeats
      Given the API has the fault {forever: true, status: 200, body: {items: [], next_cursor: again}}
      When I call up over gRPC, which fails
      Then the output says "the API's reply repeats a cursor"
      And exactly 2 requests are sent

  @text-stays-text
  Rule: Text never changes a route or a header

    Scenario: Keys and names with slashes, dots, signs and other scripts
      Given a deployed program:
        """
        path: {Secret: {key: "../databases/x?y=1#z", value: hush-1}}
        signs: {Secret: {key: "100% a+b &c=%2F\r\nX-Evil: 1", value: hush-2}}
        script: {Secret: {key: "秘密 ключ 🔑", value: hush-3}}
        db: {Database: {name: "a&limit=0 /../ é"}}
        """
      Then the platform's "path" has {key: "../databases/x?y=1#z"}
      And the platform's "signs" has {key: "100% a+b &c=%2F\r\nX-Evil: 1"}
      And the platform's "script" has {key: "秘密 ключ 🔑"}
      And the platform's "db" has {name: "a&limit=0 /../ é"}
      When I run pulumi destroy

    @grpc
    Scenario Outline: What no URL can carry is refused
      When I call <call>, which fails with InvalidArgument
      Then the output says "<message>"
      And no request is sent

      Examples:
        | call                                                  | message                          |
        | Check on Secret with {news: {key: "..", value: hush}} | key cannot be                    |
        | Check on Database with {news: {projectId: a/b}}       | projectId cannot hold a slash    |
        | Read on Database with {id: "prj_demo/database/.."}    | cannot be used as a key or an ID |
        | Read on Database with {id: "./database/db_1"}         | cannot be used as a key or an ID |

  @odd-replies
  Rule: An odd reply is tolerated, or is a clear error

    Background:
      Given it is deployed

    Scenario: Unknown fields and statuses, then a page that is not JSON
      Given the API has the fault {status: 200, body: {id: "{{db}}", name: orders, status: hibernating, colour: {deep: [1]}}}
      When I run pulumi refresh
      Then the stack's "db" has {status: hibernating, colour: null}
      When a web page answers the read
      And I run pulumi refresh, which fails
      Then the output says "the API's reply (200) is not a JSON object"

    @grpc
    Scenario Outline: <message>
      Given the environment has {AC_WAIT_SCALE: 0.001}
      And the API has the fault {forever: true, body: <reply>}
      When I call refresh over gRPC, which fails
      Then the output says "<message>"
      And the stack's "db" has {name: orders}

      Examples:
        | reply                            | message                                   |
        | {id: db_1, title: x, status: ok} | is not a Database: missing field `name`   |
        | {id: db_1, name: 7, status: ok}  | is not a Database: `name` is not a string |

    @grpc
    Scenario: A credential file with no end
      Given the environment has {AC_TOKEN: null, AC_TOKEN_FILE: /dev/zero}
      When I call refresh over gRPC, which fails
      Then the output says "AC_TOKEN_FILE (/dev/zero) is larger than 64 KiB"
