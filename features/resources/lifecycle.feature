Feature: The life of a resource

  @create-update-delete @specified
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
      And a program:
        """
        role2: {ProjectRole: {name: other}}
        db2: {Database: {name: other}}
        image2: {Image: {name: other, sourceType: dockerfile}}
        service2: {Service: {name: other, type: web}}
        agent2: {AgentConfiguration: {name: other, provider: claude}}
        """
      Then each input, changed alone, has the effect that the catalog gives

    @grpc @both-platforms
    Scenario: Removing an input clears it, or leaves the platform's value
      Given a program with every resource
      And it is deployed
      Then each optional input, removed alone, has the effect that the catalog gives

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
    Scenario: A name that the API respells replaces nothing
      Given the platform has "orders" among the databases: {name: orders}
      And the API has the fault {method: POST, status: 201, body: {id: "{{orders}}", name: orders, status: ready}}
      And a program:
        """
        db: {Database: {name: Orders}}
        """
      When I call up over gRPC
      And I call preview over gRPC
      Then nothing changes

  @drift
  Rule: A change made outside Pulumi shows on refresh, and the next update puts it right

    @both-engines @both-platforms
    Scenario: Changed outside
      Given a program with every resource
      And it is deployed
      When someone changes "role" to have {description: null}
      And someone changes "machine" to have {size: small}
      And someone changes "job" to have {command: [other], input_schema: {type: string}}
      And someone changes "service" to have {port: 1}
      And someone changes "slack" to have {agent_configuration_id: null}
      And I run pulumi refresh
      Then the stack's "machine" has the inputs {size: small}
      And no write is sent
      When I run pulumi up
      Then the changes are:
        """
        role: update description
        machine: update size
        job: update command inputSchema
        service: update port
        slack: update agentConfigurationId
        """
      And the platform's "machine" has {size: large}

    Scenario: Deleted outside
      Given a program with every resource
      And it is deployed
      When someone deletes everything
      And I run pulumi refresh
      Then the stack holds 0 resources
      When I run pulumi up
      Then every resource has the step "create"

    @grpc
    Scenario: A value that was added outside is cleared, but a platform default that was never set stands
      Given a deployed program:
        """
        web: {Service: {name: web, type: web}}
        """
      When someone changes "web" to have {healthcheck_path: /x, port: 1}
      And I call refresh and up over gRPC
      Then the body of "PATCH services/*" is exactly {healthcheck_path: null}
      And the stack's "web" has {port: 1}

    @grpc
    Scenario: A write-only value cannot be compared
      Given a program with the sample "slack"
      And it is deployed
      When someone changes "slack" to have {bot_token: hush-changed}
      And I call refresh and preview over gRPC
      Then nothing changes

  @secret-drift
  Rule: A secret that was written from outside is drift

    Background:
      Given a program with the sample "secret"

    @both-engines
    Scenario: A refresh sees the write, and the next update puts the value back
      Given it is deployed
      When someone changes "secret" to have {value: hush-changed}
      And I run pulumi refresh
      And I run pulumi up
      Then the changes are {secret: update value}
      And the platform is as the program says

    @grpc
    Scenario Outline: Nothing changes where the program <case>
      Given it is deployed
      When <edit>
      And I call up over gRPC
      And someone changes "secret" to have {value: hush-changed}
      And I call refresh and up over gRPC
      Then no write is sent

      Examples:
        | case              | edit                                            |
        | has no value      | I remove "secret.value"                         |
        | ignores the value | I set "secret.options.ignoreChanges" to [value] |

    @grpc
    Scenario: Nor where the API gives no such time
      Given it is deployed
      When someone changes "secret" to have {value: hush-changed, updated_at: null}
      And I call refresh and up over gRPC
      Then no write is sent

    @grpc
    Scenario: Our own write is no drift, though its reply is empty and reads lag
      Given it is deployed
      And replies to updates have no body
      And changes show in reads after 100 ms
      When I set "secret.value" to hush-second
      And I call up over gRPC
      And 150 ms pass
      And I call refresh and preview over gRPC
      Then nothing changes

  @replace-order
  Rule: A replacement deletes first only if it must

    @both-platforms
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
      And I run pulumi up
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

  @check
  Rule: Bad input fails in the preview, naming each property and what is allowed

    Scenario: Several mistakes at once
      Given a program:
        """
        job: {Job: {name: "", imageVersionId: v, command: [], timeoutSeconds: 1.5}}
        """
      When I run pulumi preview, which fails
      Then the output says "name must be a string that is not empty"
      And the output says "command must be a list of at least one string"
      And the output says "timeoutSeconds must be an integer"
      And no request is sent

    @grpc
    Scenario: Every input of every resource
      Given a program with every resource
      Then every input refuses a value of another type, and every required one its absence, by name

    @grpc
    Scenario Outline: An empty <input> does not pass for one that is left out
      When I call Check on <type> with {news: {<others>, <input>: ""}}, which fails
      Then the output says "<input> must be a string that is not empty"

      Examples:
        | type            | input                | others                                                  |
        | ProjectRoleRule | resourceId           | roleId: role_1, permission: job.read, resourceType: job |
        | SlackConnection | signingSecret        | name: slack, botToken: hush-token                       |
        | SlackConnection | agentConfigurationId | name: slack, botToken: hush-token                       |

    @grpc
    Scenario: A property that does not exist, whose value the engine must not print
      When I call Check on Secret with {news: {key: K, valeu: {unmarked: hush-oops}}}, which fails
      Then the error is:
        """
        [] valeu is not a known property; those are key, value, projectId
        [] value is required to create the object: a string that is not empty
        """

    @grpc
    Scenario: A failure points at a plain property, but not at a secret one
      When I call Check on Service with {news: {type: web, cpu: hush-1, port: "80", memoryMb: null}}, which fails
      Then the error is:
        """
        [] cpu must be a number
        [port] port must be an integer
        """

  @unknown-inputs
  Rule: Any input may be unknown in a preview

    @grpc
    Scenario: Every input, before and after the resource exists
      Given a program with every resource
      Then every input may be unknown in a preview, plain or secret
      Given it is deployed
      Then every input may be unknown in a preview, plain or secret

    Scenario: An update shows no false replacement in its dependents
      Given a program with every resource
      And it is deployed
      When I set "role.description" to Changed
      And I set "service.port" to 81
      And I set "job.timeoutSeconds" to 5
      And I remove "rule.resourceId"
      And I run pulumi preview
      Then the changes are {role: update description, service: update port, job: update timeoutSeconds, rule: update resourceId}
      When I set "image.contextPath" to other
      And I run pulumi preview
      Then the changes are:
        """
        role: update description
        service: update port
        rule: update resourceId
        image: update contextPath
        machine: update imageVersionId
        agent: update imageVersionId
        job: update imageVersionId timeoutSeconds
        deployment: replace imageVersionId
        """

    @grpc
    Scenario: An unknown deep inside a value, and an unknown project
      Given a program:
        """
        job: {Job: {projectId: (unknown), imageVersionId: v, command: [run, (unknown)], inputSchema: {a: {b: (unknown)}}}}
        """
      When I call preview over gRPC
      Then the preview of "job" has {id: "", jobId: (unknown), command: [run, (unknown)], timeoutSeconds: (unknown)}
