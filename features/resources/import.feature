Feature: Import

  @import
  Rule: Every resource imports by pulumi import, by the import option and by get

    Background:
      Given the platform has one object of each type, made outside the stack

    @both-engines @portable @both-platforms
    Scenario: The program that pulumi import prints has no change
      When I import each of them with pulumi import, and take the program that it prints
      Then every resource has the step "import"
      And no write is sent
      And the stack's "machine" has the inputs {size: large}
      And the stack's "rule" has the inputs {roleId: "{{role.id}}", resourceId: "{{db.id}}"}
      When I run pulumi preview
      Then nothing changes
      When I run pulumi destroy

    @both-engines @waive-empty-preview:the-oldest-engine-writes-secrets-in-the-next-update @both-platforms
    Scenario: The import option, with write-only values in the program
      Given a program with every resource
      And I set "secret.value" to hush-from-the-program
      And every resource imports its object, by its canonical ID
      When I run pulumi up --preview
      Then the platform holds exactly what the stack does
      When I remove every import option
      And I run pulumi up
      Then the platform's "secret" has {value: hush-from-the-program}
      And the platform holds 1 of its image-versions
      And the platform holds 1 of its service-deployments
      When I run pulumi preview --refresh
      Then nothing changes

    @both-engines @waive-leftovers:what-is-only-read-is-never-deleted
    Scenario: Getting each by its ID
      Given a program with every resource
      And every resource gets its object, by its canonical ID
      When I run pulumi up
      Then every resource has the step "read"
      And the stack's "binding" has {subjectType: job, subjectId: "{{job.id}}"}
      When I run pulumi destroy
      Then no write is sent

    Scenario: What does not exist
      When I run pulumi import agentcloud:index:ProjectRoleRule rule prj_demo/project_role_rule/rule_1, which fails
      Then the output says "does not exist"

  @list
  Rule: The provider lists what a project holds

    Background:
      Given a program with every resource
      And it is deployed

    @grpc
    Scenario: Each type, with no deleted machine and no old deployment
      Given the platform has "gone" among the machines: {name: gone}
      And someone changes "gone" to have {status: deleted}
      And the platform has "foreign" among the databases of prj_other: {name: foreign}
      When I set "image.contextPath" to changed
      And I call up over gRPC
      Then the platform holds 2 of its service-deployments
      And List gives one ID for each type, and that ID imports

    @grpc
    Scenario: Pages, limits and queries
      Given the platform has 6 more databases: {name: "extra{{n}}"}
      When I call List on Database with {pageSize: 3}
      Then the result has {count: 7, pages: 3}
      When I call List on Database with {pageSize: 2, limit: 4}
      Then the result has {count: 4, pages: 2}
      When I call List on Database with {query: {name: extra2}}
      Then the result has {results: [{name: extra2}]}
      When I call List on ProjectRoleRule with {query: {roleId: "{{role.id}}", resourceId: null}}
      Then the result has {count: 0}
      When I call List on Database with {query: {name: (unknown)}}
      Then the result has {count: 0, computed: true}
      When I call List on Database with {query: {colour: red}}, which fails with InvalidArgument

    Scenario: Through the CLI
      Given the environment has {PULUMI_EXPERIMENTAL: "true"}
      When I run `pulumi do --package {{plugin}} agentcloud:index:Database list --project-id prj_demo`
      Then the output says "{{db.id}}"

  @by-name
  Rule: name=… stands for an ID wherever one is read

    Background:
      Given the platform has "orders" among the databases: {name: orders}
      And the platform has "there" among the databases of prj_other: {name: a/b/c}
      And the platform has "box" among the machines: {name: box}

    @both-engines
    Scenario: In a get, in the import option, and in pulumi import
      Given a program:
        """
        shared: {Database: {}, get: {id: prj_other/database/name=a/b/c}}
        db: {Database: {name: orders}, options: {import: name=orders}}
        """
      When I run pulumi up
      Then the stack's "shared" has {id: "prj_other/database/{{there}}"}
      And the stack's "db" has {id: "prj_demo/database/{{orders}}"}
      When I run pulumi import agentcloud:index:Machine builder name=box
      Then the stack's "builder" has {id: "prj_demo/machine/{{box}}"}

    @grpc
    Scenario Outline: A reference by name, which is what an SDK gives as the id of such a get, is refused
      When I call Check on ProjectRoleRule with {news: {roleId: r, permission: p, resourceType: database, resourceId: <text>}}, which fails
      Then the output says "resourceId is a name to look up, not an ID; pass the typed ID that `get` has found, such as `databaseId`"

      Examples:
        | text                          |
        | name=orders                   |
        | prj_demo/database/name=orders |

    @grpc
    Scenario: A name that nothing has, and a secret's key, which is its ID already
      Given the platform has "odd" among the secrets: {key: name=a/b, value: hush-value}
      When I call Read on Database with {id: name=nothing}
      Then the result has {id: ""}
      When I call Read on Secret with {id: name=a/b}
      Then the result has {id: prj_demo/secret/name=a/b}

  @import
  Rule: An import loses nothing in silence, on any engine

    @grpc
    Scenario: A number that Pulumi cannot hold exactly
      Given the platform has "theirs" among the jobs: {name: job, image_version_id: imgv_ba5eba5eba5eba5e, command: [run], input_schema: {const: 9007199254740993}}
      And a program:
        """
        job:
          Job: {name: job, imageVersionId: imgv_ba5eba5eba5eba5e, command: [run], inputSchema: {const: 9007199254740993}}
          options: {import: "{{theirs}}"}
        """
      When I call up over gRPC
      Then the output says "warning: inputSchema has a number too large for Pulumi to hold exactly"
      When I set "job.inputSchema" to {const: 9007199254740993, title: Edited}
      And I call up over gRPC
      Then the output says "warning: inputSchema has a number too large for Pulumi to hold exactly"

    @grpc
    Scenario: The handshake of Pulumi 3.172 and 3.173, which fail an import on any diff
      Given the platform has "theirs" among the secrets: {key: KEY, value: hush-theirs}
      And one provider process serves every call from now on
      And its engine's handshake has refresh-before-update, and no views
      When I call Read on Secret with {id: KEY}
      And I call Check on Secret with {olds: {projectId: prj_demo, key: KEY}, news: {key: KEY, value: hush-ours}}
      And I call Diff on Secret with {id: prj_demo/secret/KEY, state: {projectId: prj_demo, key: KEY}, olds: {projectId: prj_demo, key: KEY}, news: {projectId: prj_demo, key: KEY, value: hush-ours}}
      Then the result has {changed: []}
