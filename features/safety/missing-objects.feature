Feature: An object leaves the state only when it is really gone

  @gone-means-gone
  Rule: Only the API's own word makes an object gone

    Background:
      Given a program with every resource
      And it is deployed

    @waive-empty-preview:the-api-url-is-wrong-on-purpose
    Scenario: A wrong apiUrl is an error, and state keeps everything
      Given the config has {apiUrl: "{{api}}/wrong"}
      And I run pulumi up
      When I run pulumi refresh, which fails
      Then the output says "404 route_not_found"
      And the stack holds one resource of each type
      When I run pulumi destroy, which fails
      Then the output says "404 route_not_found*only if the whole project was deleted, drop the stack with `pulumi stack rm --force`"
      And the stack's "db" has {name: "*-db"}
      And no request has {status: 204}

    @grpc
    Scenario Outline: <what>
      When I call refresh for each resource alone, while <fault>
      Then every trial ends as "it fails, and the stack keeps the resource"
      When I call destroy for each resource alone, while <fault>
      Then every trial ends as "it fails, and the stack keeps the resource"

      Examples:
        | what                    | fault                                                |
        | A proxy's 404 page      | a gateway refuses every request with a bare 404      |
        | A gateway's 404 in JSON | a gateway answers every request with a 404 in JSON   |
        | The API's 404 for all   | the API refuses every request with 404               |
        | A login page            | a web page answers every request                     |
        | A redirect to a login   | the API redirects every request to "/login" with 302 |

    @grpc
    Scenario: A reply with nothing in it
      When I call refresh for each resource alone, while the reply to every request is an empty 200
      Then every trial ends as "it fails, and the stack keeps the resource"

    @grpc
    Scenario: A rule is gone when its role is
      When someone deletes "role"
      And I call refresh over gRPC
      Then the stack no longer holds "role", "rule" and "binding"

    @grpc
    Scenario: A rule is not gone when only its list is missing
      Given the API refuses every read of the rules with 404
      When I call refresh over gRPC, which fails with NotFound
      Then the stack holds one resource of each type
