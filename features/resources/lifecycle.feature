Feature: The life of a resource

  @create-update-delete
  Rule: Each resource previews, creates, refreshes, changes and deletes

    @both-engines @portable @both-platforms
    Scenario: Every resource, from the first preview to destroy
      Given a program with every resource
      When I run pulumi preview
      Then every resource has the step "create"
      When I run pulumi up
      Then every resource has a canonical ID, and every output that its schema promises
      And the platform's "job" has {command: [report, --daily], input_schema: {required: [days]}, max_parallel_runs: 2}
      And the platform's "service" has {cpu: 0.5, memory_mb: 256, port: 3000, healthcheck_path: /health}
      And the platform's "rule" has {role_id: "{{role}}", resource_type: database, resource_id: "{{db}}"}
      When I run pulumi refresh
      Then the stack holds one resource of each type
      When I run pulumi destroy
      Then the stack holds 0 resources

    @both-engines @both-platforms
    Scenario: A change of any one input replaces or updates, and the preview names it
      Given the environment has {PULUMI_SKIP_CHECKPOINTS: "true"}
      # The new values in harness/fixtures/catalog.yaml refer to these.
      And a program:
        """
        role2: {ProjectRole: {name: other}}
        db2: {Database: {name: other}}
        image2: {Image: {name: other, sourceType: dockerfile}}
        service2: {Service: {name: other, type: web}}
        agent2: {AgentConfiguration: {name: other, provider: claude}}
        """
      When I deploy a resource for each input, and then change that one input
      And I run pulumi preview
      Then each of those resources is replaced or updated as the catalog says, for that input alone
      When I run pulumi up
      Then each of those resources is replaced or updated as the catalog says, for that input alone

    @grpc @both-platforms
    Scenario: Removing an input clears it, or leaves the platform's value
      Given a program with every resource
      And it is deployed
      When I remove each optional input in turn
      # harness/fixtures/catalog.yaml says which of these each input has to get.
      Then every trial ends in one of these ways:
        | the platform's value is cleared                      |
        | the platform keeps its value, and no request is sent |
        | the platform gets the default                        |
        | the update fails, and the platform keeps its value   |

    @grpc @portable
    Scenario: An ignored property is neither a change nor part of an update
      Given a deployed program:
        """
        box: {Machine: {name: "{{unique}}", size: small, workingDir: /a}, options: {ignoreChanges: [size]}}
        """
      When I set "box.size" to large
      And I set "box.workingDir" to /b
      And I call up over gRPC
      Then the changes are {box: update workingDir}
      And the body of "PATCH machines/*" is exactly {working_dir: /b}

  @preview-writes-nothing
  Rule: A preview sends no request and needs no credential

    Scenario: Creating, updating, replacing and deleting, previewed with no credential
      Given a program with every resource
      And it is deployed
      And the environment has {AC_TOKEN: null}
      When I set "machine.size" to small
      And I set "secret.key" to OTHER
      And I remove "slack"
      And the program also has:
        """
        extra: {Database: {name: extra}}
        """
      And I run pulumi preview
      Then the changes are {machine: update size, secret: replace key, slack: delete, extra: create}
      And no request is sent

  @converges
  Rule: After an update, the next preview is empty

    @portable
    Scenario: With only the required inputs, the platform's defaults are no change
      Given a deployed program:
        """
        box: {Machine: {}}
        agent: {AgentConfiguration: {provider: claude}}
        web: {Service: {type: web}}
        """
      When I run pulumi preview
      Then nothing changes
      When I run pulumi refresh
      Then the stack's "web" has {port: 8080, healthcheckPath: null}
      And the stack's "web" has the inputs {port: null}
      When I run pulumi preview
      Then nothing changes
      When I run pulumi destroy

    @grpc
    Scenario: A name that the API stores in lower case replaces nothing
      Given the API has the quirks [lowers_case]
      And a deployed program:
        """
        db: {Database: {name: Orders}}
        """
      When I call preview over gRPC
      Then nothing changes
      And the platform's "db" has {name: orders}

  @replace-order
  Rule: A replacement deletes first only if it must

    @grpc @both-platforms
    Scenario: One that keeps its name deletes first, and one with a new or generated name creates first
      Given a deployed program:
        """
        kept: {Service: {name: kept, type: web}}
        renamed: {Service: {name: old, type: web}}
        moved: {Service: {name: moved, type: web}}
        generated: {Service: {type: web}}
        """
      And I note "{{generated.name}}" as "first"
      When I set "kept.type" to function
      And I set "renamed.name" to new
      And I set "moved.projectId" to prj_other
      And I set "generated.type" to function
      And I call up over gRPC
      Then the changes are {kept: delete-first replace type, renamed: replace name, moved: replace projectId, generated: replace type}
      And "{{generated.name}}" differs from "{{first}}"
      And the platform holds exactly what the stack does

    Scenario: --replace on a named object needs deleteBeforeReplace
      Given a deployed program:
        """
        box: {Machine: {name: box}}
        """
      When I run pulumi up --replace '**::box', which fails
      Then the output says "already exists*`deleteBeforeReplace`"
      And no write is sent
      When I set "box.options.deleteBeforeReplace" to true
      And I run pulumi up --replace '**::box'
      Then the writes are [DELETE machines/*, POST machines]
