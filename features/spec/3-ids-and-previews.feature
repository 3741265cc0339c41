Feature: IDs and previews

  @specified @preview-id
  Rule: Until the API has given the real ID, a preview shows a placeholder that ends in zeros

    Scenario: A role's ID is a placeholder, and a secret's is known from its key
      Given a program:
        """
        role: {ProjectRole: {}}
        key: {Secret: {key: API_KEY, value: hush-value}}
        outputs: {role: "${role.id}", key: "${key.id}", typed: "${role.roleId}"}
        """
      When I run pulumi preview
      Then the output says "prj_demo/project_role/0000000000000000"
      And the output says "prj_demo/secret/API_KEY"
      And the output says "typed*[unknown]"

  @specified @canonical-id
  Rule: A resource's ID is its project, its type and the platform's ID, joined by slashes

    Scenario: A database is imported by such an ID
      Given the platform has "orders" among the databases: {name: orders}
      When I run pulumi import agentcloud:index:Database db prj_demo/database/{{orders}}
      Then the stack's "db" has {id: "prj_demo/database/{{orders}}", databaseId: "{{orders}}"}

    Scenario: An ID of another type is refused with the expected form
      When I run pulumi import agentcloud:index:Database db prj_demo/machine/mach_1, which fails
      Then the output says "is of the type machine; expected <projectId>/database/<id>"
      And no request is sent

    @grpc @portable
    Scenario: Each type has its own
      Given a program with every resource
      When I call up over gRPC
      Then every resource has a canonical ID, and every output that its schema promises
      When I call destroy over gRPC

    @grpc
    Scenario Outline: A malformed ID
      When I call Read on Job with {id: "<text>"}, which fails with InvalidArgument
      Then the output says "is malformed; expected */job/"

      Examples:
        | text           |
        |                |
        | prj_demo/job_1 |
        | prj_demo/job/  |
        | /job/job_1     |

  @specified @product-level
  Rule: Workspaces, which projects have replaced, appear nowhere

    Scenario: The schema does not know them
      When I run pulumi package get-schema {{plugin}}
      Then the result has {name: agentcloud}
      And the output does not say "workspace"
      And the output does not say "Workspace"

    @grpc
    Scenario: No request names one
      Given a program with every resource
      When I call up and refresh and destroy over gRPC
      Then no request mentions "workspace"
