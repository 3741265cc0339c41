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
      Then refresh fails for each resource alone, and keeps it, when <fault>
      And destroy fails for each resource alone, and keeps it, when <fault>

      Examples:
        | what                    | fault                                                |
        | A proxy's 404 page      | a proxy answers every request with its 404 page      |
        | A gateway's 404 in JSON | a gateway answers every request with a 404 in JSON   |
        | The API's 404 for all   | the API refuses every request with 404               |
        | A login page            | a web page answers every request                     |
        | A redirect to a login   | the API redirects every request to "/login" with 302 |

    @grpc
    Scenario: A reply with nothing in it
      Then refresh fails for each resource alone, and keeps it, when the reply to every request is an empty 200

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
