Feature: Configuration

  Background:
    Given a program:
      """
      db: {Database: {name: orders}}
      """

  @api-url
  Rule: An API URL that cannot work is refused, and an empty one counts as not set

    @grpc
    Scenario Outline: A URL that cannot work
      Given the <place> has {<name>: "<url>"}
      When I call up over gRPC, which fails with InvalidArgument
      Then the output says "<name> <problem>"

      Examples:
        | place       | name       | url                         | problem                            |
        | config      | apiUrl     | localhost:80                | is not an http or https URL        |
        | config      | apiUrl     | http://127.0.0.1/?a=b       | must not have a query              |
        | environment | AC_API_URL | ftp://127.0.0.1             | is not an http or https URL        |
        | environment | AC_API_URL | http://:hush-pass@127.0.0.1 | must not hold a user or a password |

    @grpc
    Scenario: An empty setting counts as not set
      Given the config has {apiUrl: ""}
      When I call up over gRPC
      Then the platform holds 1 of its databases

  @project-id
  Rule: The configured project cannot be secret

    @grpc
    Scenario: A project in config that is secret is refused
      Given the config has {projectId: hush-project}
      When I call preview over gRPC, which fails
      Then the output says "projectId cannot be secret"

  @config-change
  Rule: A resource is replaced exactly when its project changes

    @both-engines
    Scenario: Other settings change nothing, and a new project moves only what follows it
      Given a program with every resource
      And the program also has:
        """
        pinned: {Database: {name: pinned, projectId: prj_demo}}
        """
      And it is deployed
      When the config has {environment: prod, apiUrl: "{{api}}/"}
      And I run pulumi up
      Then nothing changes
      And no request is sent
      When the config has {projectId: prj_other}
      And I run pulumi up
      Then the platform holds exactly what the stack does
      And the platform holds 1 of its databases in prj_demo
      And the platform holds 1 of its rules in prj_other
      And the stack's "slack" has {projectId: prj_other}
      And no request has {method: DELETE, path: "*/{{pinned}}"}

    Scenario: An explicit provider's new URL takes effect, and replaces nothing
      Given the program also has:
        """
        cloud: {Provider: {projectId: prj_demo, apiUrl: "{{api}}"}}
        """
      And I set "db.options.provider" to "${cloud}"
      And it is deployed
      When the API is served below "/moved"
      And the program also has:
        """
        cloud: {Provider: {projectId: prj_demo, apiUrl: "{{api}}/moved"}}
        """
      And I run pulumi up
      Then nothing changes

    @grpc
    Scenario: A setting that does not exist gets a warning
      Given the config has {token: oops, environment: prod}
      And the engine has added its own settings to the config
      When I call preview over gRPC
      Then the output says "warning: agentcloud:token is ignored"
      And the output has "warning" once
