Feature: Configuration and scope

  Background:
    Given a program:
      """
      db: {Database: {name: orders}}
      """

  @specified @project-id
  Rule: The provider works inside one project, which has to exist already

    Scenario: A project that does not exist is an error, and is not created
      Given the config has {"agentcloud:projectId": prj_none}
      When I run pulumi up, which fails
      Then the output says "404 project_not_found"
      And no write is sent

    @grpc
    Scenario: Every request for every type of resource goes to the configured project
      Given a program with every resource
      And the config has {"agentcloud:projectId": prj_other}
      When I call up and refresh and destroy over gRPC
      Then every request has {path: /v1/projects/prj_other/*}

  @specified @api-url
  Rule: A stack names its API in agentcloud:apiUrl, and its project in agentcloud:projectId

    Scenario: The two settings decide where a database is created
      Given another server is listening
      And the environment has {AC_API_URL: "{{elsewhere}}"}
      And the API is served below "/platform/api"
      And the config has {"agentcloud:apiUrl": "{{api}}/platform/api/", "agentcloud:projectId": prj_other}
      When I run pulumi up
      Then the platform holds 1 of its databases in prj_other
      And the other server has had no request

  @specified @project-id
  Rule: A resource's own projectId overrides the configured one

    Scenario: Two databases of one stack, in two projects
      Given the program also has:
        """
        elsewhere: {Database: {name: orders, projectId: prj_other}}
        """
      When I run pulumi up
      Then the stack's "db" has {projectId: prj_demo}
      And the stack's "elsewhere" has {projectId: prj_other, id: prj_other/database/*}
      And the platform holds 1 of its databases in prj_other

  @specified @read-project
  Rule: A read looks in the project that projectId names, else in that of the compound ID, else in the configured one

    Background:
      Given the platform has "here" among the databases: {name: here}
      And the platform has "there" among the databases of prj_other: {name: there}

    Scenario: A bare ID is found in the configured project, and a compound ID in its own
      Given I remove "db"
      And the program also has:
        """
        here: {Database: {name: here}, options: {import: "{{here}}"}}
        there: {Database: {name: there, projectId: prj_other}, options: {import: "prj_other/database/{{there}}"}}
        """
      When I run pulumi up
      Then the stack's "here" has {id: "prj_demo/database/{{here}}"}
      And the stack's "there" has {projectId: prj_other}
      And no write is sent

    @grpc
    Scenario Outline: The project comes from <source>
      When I call Read on Database with {id: "<given>", state: {<state>}}
      Then the result has {id: "<canonical>"}

      Examples:
        | source                 | given                        | state                | canonical                    |
        | config, for a bare ID  | {{here}}                     |                      | prj_demo/database/{{here}}   |
        | the ID, over config    | prj_other/database/{{there}} |                      | prj_other/database/{{there}} |
        | projectId, over config | {{there}}                    | projectId: prj_other | prj_other/database/{{there}} |
        | projectId, over the ID | prj_demo/database/{{there}}  | projectId: prj_other | prj_other/database/{{there}} |

    @grpc
    Scenario: With no project anywhere
      Given the config has {projectId: null}
      When I call Read on Database with {id: "{{here}}"}, which fails with InvalidArgument
      Then the output says "projectId is not set"

  @specified @api-url
  Rule: Without agentcloud:apiUrl, the API's URL comes from AC_API_URL

    Scenario: The variable is used, and is not copied into state
      Given the environment has {AC_API_URL: "{{api}}"}
      When I run pulumi up
      Then the platform holds 1 of its databases
      And the file "../backend/.pulumi/stacks/shop/dev.json" does not say "{{api}}"

    Scenario: With neither, the error names both
      Given the environment has {AC_API_URL: null}
      When I run pulumi up, which fails
      Then the output says "the API's URL is not set*agentcloud:apiUrl*AC_API_URL"

  @specified @project-id
  Rule: No environment variable supplies the project

    Scenario: With no project in the config or the program, likely variables do not help
      Given the config has {projectId: null}
      And the environment has {AC_PROJECT_ID: prj_demo, AGENTCLOUD_PROJECT_ID: prj_demo}
      When I run pulumi preview, which fails
      Then the output says "give `projectId` here, or run `pulumi config set agentcloud:projectId ID`"

  @specified @product-level
  Rule: The provider serves any project, and has no particular project's names or habits built in

    Scenario: The schema names no project
      When I run pulumi package get-schema {{plugin}}
      Then the result has {name: agentcloud}
      And the output does not say "prj_"

    @grpc
    Scenario: In any project, it creates what the program declares and nothing else
      Given the config has {"agentcloud:projectId": prj_other}
      When I call up over gRPC
      Then the writes are [POST databases]
      And the body of "POST databases" is exactly {name: orders}

  @specified @product-level
  Rule: A project is not a resource

    Scenario: The schema has no Project
      When I run pulumi package get-schema {{plugin}}
      Then the result has {resources: {"agentcloud:index:Project": null}}

  @specified @product-level
  Rule: Choosing a project's main agent is left to the API and its users

    Scenario: No property points to a main agent
      When I run pulumi package get-schema {{plugin}}
      Then the result has {name: agentcloud}
      And the output does not say "mainAgent"

    @grpc
    Scenario: No request sets one
      Given a program with every resource
      When I call up and refresh and destroy over gRPC
      Then no request mentions "main_agent"
