Feature: Errors

  Pulumi does not print a provider's gRPC code, so these scenarios have it log its calls to calls.json.

  Background:
    Given a program:
      """
      db: {Database: {name: orders}}
      """
    And the environment has {PULUMI_DEBUG_GRPC: "{{folder}}/project/calls.json"}

  @specified @error-code
  Rule: An error keeps the API's error_code

    @both-engines
    Scenario: The user sees the code, the API's message and a hint
      Given the API refuses the create with 403 quota_exceeded: "No more databases."
      When I run pulumi up, which fails
      Then the output says "cannot create Database "db" in prj_demo: the API answered 403 quota_exceeded: No more databases."
      And the output says "hint: check that the credential's roles allow this in the project"

  @specified @error-mapping
  Rule: A 400 from the API reaches Pulumi as InvalidArgument

    Scenario: A create is refused as invalid
      Given the API refuses every create with 400 refused
      When I run pulumi up, which fails
      Then the file "calls.json" says "code = InvalidArgument desc = cannot create Database*the API answered 400 refused"

  @specified @error-mapping
  Rule: A 401 or a 403 from the API reaches Pulumi as PermissionDenied

    Scenario Outline: A create is refused with <status>
      Given the API refuses every create with <status> refused
      When I run pulumi up, which fails
      Then the file "calls.json" says "code = PermissionDenied desc = cannot create Database*the API answered <status> refused"

      Examples:
        | status |
        | 401    |
        | 403    |

  @specified @error-mapping
  Rule: A 404 from the API reaches Pulumi as NotFound

    Scenario: A create finds no route
      Given the API refuses every create with 404 refused
      When I run pulumi up, which fails
      Then the file "calls.json" says "code = NotFound desc = cannot create Database*the API answered 404 refused"

  @specified @error-mapping
  Rule: A 409 from the API reaches Pulumi as FailedPrecondition

    Scenario: A create meets a conflict
      Given the API refuses every create with 409 refused
      When I run pulumi up, which fails
      Then the file "calls.json" says "code = FailedPrecondition desc = cannot create Database*the API answered 409 refused"

  @specified @delete-not-found
  Rule: Deleting what is no longer there succeeds

    Scenario: A stack with every type of resource is destroyed, after someone has deleted it all
      Given a program with every resource
      And it is deployed
      When someone deletes everything
      And I run pulumi destroy
      Then the stack holds 0 resources
      And some request has {method: DELETE, status: 404}
      And no request has {method: DELETE, status: 204}
