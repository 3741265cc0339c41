Feature: Meeting an API that is not the one we assumed

  The fake's dialects stand in for it. Their maps are in harness/fixtures/maps.

  @api-map
  Rule: A map corrects routes, names, reply shapes and status words, and changes nothing that Pulumi sees

    Scenario: Every resource through the CLI, in the dialect camel
      Given the API speaks the dialect camel
      And the map is the one for camel
      And a program with every resource
      When I run pulumi up
      Then every resource has a canonical ID, and every output that its schema promises
      And the platform's "service" has {cpu: 0.5, memory_mb: 256, port: 3000, healthcheck_path: /health}
      And the stack's "deployment" has {status: healthy}
      And every request has {wire: {path: /api/v2/projects/prj_demo/*}}
      When I run pulumi destroy
      Then the stack holds 0 resources

    @grpc @both-platforms
    Scenario Outline: Create, update, refresh, import and destroy, in the dialect <dialect>
      Given the API speaks the dialect <dialect>
      And the map is the one for <dialect>
      And the page size is 2
      And a program with every resource
      And it is deployed
      Then every resource has a canonical ID, and every output that its schema promises
      When I set "secret.value" to hush-rotated
      And I set "role.description" to Writes orders
      And I set "rule.resourceType" to job
      And I set "binding.subjectType" to user
      And I set "db.name" to renamed
      And I set "image.dockerfilePath" to Other.Dockerfile
      And I set "machine.workingDir" to /other
      And I set "agent.idleStopSeconds" to 61
      And I set "job.command" to [report, --weekly]
      And I set "service.memoryMb" to 512
      And I set "deployment.triggers" to {again: 1}
      And I set "slack.botToken" to hush-other-bot
      And I call up over gRPC
      Then the platform's "secret" has {value: hush-rotated}
      And the platform's "role" has {description: Writes orders}
      And the platform's "rule" has {resource_type: job, resource_id: "{{db}}"}
      And the platform's "binding" has {subject_type: user}
      And the platform's "db" has {name: renamed}
      And the platform's "image" has {dockerfile_path: Other.Dockerfile}
      And the platform's "machine" has {working_dir: /other, status: running}
      And the platform's "agent" has {idle_stop_seconds: 61}
      And the platform's "job" has {command: [report, --weekly]}
      And the platform's "service" has {memory_mb: 512, running_version_id: "{{image.latestVersionId}}"}
      And the platform's "slack" has {bot_token: hush-other-bot, signing_secret: hush-signing}
      When someone changes "service" to have {memory_mb: 1024}
      And I call refresh over gRPC
      Then the stack's "service" has {memoryMb: 1024}
      When I call import over gRPC
      Then the stack holds one resource of each type
      And the stack's "job" has the inputs {command: [report, --weekly], maxParallelRuns: 2}
      When I call destroy over gRPC

      Examples:
        | dialect |
        | camel   |
        | offset  |

    @grpc
    Scenario Outline: The eight functions, over several pages, in the dialect <dialect>
      Given the platform has one object of each type, made outside the stack
      And the platform has 120 more job-runs: {job_id: job_other, status: completed}
      And the API speaks the dialect <dialect>
      And the map is the one for <dialect>
      When I call Invoke on permissionCatalog with {}
      Then the result has {count: 16, truncated: false}
      When I call Invoke on agentRuns with {agentConfigurationId: "{{agent}}", status: completed}
      Then the result has {items: [{runId: run_*, agentId: agent_*, createdAt: 2*}]}
      When I call Invoke on messages with {limit: 1}
      Then the result has {truncated: true, items: [{messageId: msg_*, runId: run_*, content: Ready.}]}
      When I call Invoke on jobRuns with {jobId: job_other, limit: 500}
      Then the result has {count: 120, truncated: false}
      When I call Invoke on serviceDeployments with {serviceId: "{{service}}"}
      Then the result has {items: [{deploymentId: "{{deployment}}", imageVersionId: "{{image.latestVersionId}}", status: healthy}]}
      When I call Invoke on imageVersions with {}
      Then the result has {items: [{imageId: "{{image}}"}]}
      When I call Invoke on imageVersionsByImage with {imageId: "{{image}}", status: ready}
      Then the result has {items: [{imageVersionId: "{{image.latestVersionId}}", status: ready}]}
      When I call Invoke on logs with {resourceType: job, resourceId: "{{job}}", since: "2001-01-01T00:00:00Z"}
      Then the result has {items: [{message: created, timestamp: 2*}]}

      Examples:
        | dialect |
        | camel   |
        | offset  |

    Scenario: State that was written under one map opens under another
      Given the API speaks the dialect offset
      And the map is the one for offset
      And a program with every resource
      And it is deployed
      When the API speaks the dialect camel
      And the map is the one for camel
      And I run pulumi refresh --expect-no-changes
      And the API speaks the dialect assumed
      And the environment has {AC_API_MAP: null}
      And I run pulumi preview --refresh --expect-no-changes
      Then the stack holds one resource of each type

    @own-build
    Scenario: The infra command exchanges its token and finds its backend by the map
      Given the platform names a file backend
      And the platform accepts the bootstrap "hush-bootstrap" as "bootstrap"
      And the environment has {AC_BOOTSTRAP_TOKEN: hush-bootstrap}
      And the API speaks the dialect offset
      And the map is the one for offset
      When I run agentcloud-infra init --project-id prj_demo --json
      Then the result has {backend: "{{backend}}"}
      And some request has {identity: exchanged, wire: {path: /v3/workspaces/prj_demo/state-store, query: name=prod}}

    @grpc
    Scenario: The plugin exchanges its token by the map
      Given the platform accepts the bootstrap "hush-bootstrap" as "bootstrap"
      And the environment has {AC_BOOTSTRAP_TOKEN: hush-bootstrap}
      And the API speaks the dialect camel
      And the map is the one for camel
      When I call Invoke on permissionCatalog with {}
      Then some request has {identity: exchanged, status: 200}

    Scenario: A bad map is refused by its line, before any request
      Given a program with the sample "db"
      And the map is:
        """
        [collections.databases]
        route = "/v1/projects/{projectId}/../databases"
        """
      When I run pulumi up, which fails
      Then the output says "AC_API_MAP (*): line 2: collections.databases.route must be a path below the API's URL"
      And no request is sent

    @grpc
    Scenario: A map may not hide a field of a grant, since a wider grant would then pass unseen
      Given a program with the sample "rule"
      And the map is:
        """
        [collections.rules]
        not_returned = ["scope", "resource_type", "resource_id"]
        """
      When I call up over gRPC, which fails
      Then the output says "line 2: collections.rules.not_returned cannot list a field of a rule or a binding"
      And no request is sent

  @api-map
  Rule: Where the map is wrong, the message names the entry

    @grpc
    Scenario Outline: A write gets a 404 at the <entry> of <table>
      Given a program with the sample "deployment"
      And the API refuses every create of <where> with 404 route_not_found
      When I call up over gRPC, which fails with NotFound
      Then the output says "404 route_not_found*hint: *set <entry>* in [<table>]"
      And the output does not say "check-api"

      Examples:
        | where               | table                | entry        |
        | the services        | collections.services | create.route |
        | one of the services | actions.deploy       | route        |

    @grpc
    Scenario Outline: <fault>
      Given a program with the sample "role"
      And it is deployed
      And I set "role.description" to Changed
      And <fault>
      When I call <command> over gRPC, which fails with NotFound
      Then the output says "hint: *set <entry>* in [collections.roles]"
      And the output does not say "check-api"

      Examples:
        | fault                                                 | command | entry        |
        | the API refuses every update with 404 route_not_found | up      | update.route |
        | the API refuses every delete with 404 route_not_found | destroy | delete.route |
        | a gateway answers every update with a 404 in JSON     | up      | update.route |
        | a gateway answers every delete with a 404 in JSON     | destroy | delete.route |

    @grpc
    Scenario: The API has no route for one deployment
      Given a program with the sample "deployment"
      And the API refuses every read of one of the service-deployments with 404 route_not_found
      When I call up over gRPC, which fails with NotFound
      Then the output says "is listed, but cannot be read: *404 route_not_found*set get = false* in [collections.service-deployments]"
      When the map is "collections.service-deployments.get = false"
      And I call up over gRPC
      Then the platform is as the program says

    @grpc @waive-empty-preview:the-map-is-wrong-on-purpose
    Scenario: Replies wrap their object in another way, which gets one warning
      Given the API speaks the dialect offset
      And the map is the one for offset
      And I replace "object = "/role"" with "object = "/item"" in "{{folder}}/api-map.toml"
      And a program with 3 copies of:
        """
        role{{n}}: {ProjectRole: {}}
        """
      When I call up over gRPC
      Then the output has "set replies.object = "/role" in [collections.roles]" once
      And the platform holds exactly what the stack does

  @request-id
  Rule: An error shows the API's request ID

    Scenario: From the assumed header
      Given replies have request IDs
      And a program with the sample "db"
      And the API refuses every create with 403 quota_exceeded
      When I run pulumi up, which fails
      Then the output shows the ID of the request that was refused

    @grpc
    Scenario Outline: From <place>
      Given replies have request IDs
      And the API speaks the dialect <dialect>
      And the map is the one for <dialect>
      And a program with the sample "db"
      And the API refuses every create with 403 quota_exceeded
      When I call up over gRPC, which fails with PermissionDenied
      Then the output says "403 quota_exceeded: an injected fault"
      And the output shows the ID of the request that was refused

      Examples:
        | place            | dialect |
        | the error's body | camel   |
        | another header   | offset  |
