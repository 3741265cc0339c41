Feature: Meeting an API that is laid out in another way

  The fake's dialect `nested` stands in for it. A request's `wire` is what was really sent.

  @map-shapes
  Rule: A map says how an API is laid out

    Background:
      Given the API speaks the dialect nested
      And the map is the one for nested

    Scenario: Every resource through the CLI, in another layout
      Given a program with every resource
      When I run pulumi up
      Then every resource has a canonical ID, and every output that its schema promises
      And the platform is as the program says
      And every request has {wire: {path: /v4/projects/prj_demo/*}}
      When I run pulumi destroy
      Then the stack holds 0 resources

    @grpc @both-platforms
    Scenario: Create, update, refresh, import and destroy, in another layout
      Given the page size is 2
      And a program with every resource
      And it is deployed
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
      Then the platform is as the program says
      And "service" runs what was built from {dockerfile_path: Other.Dockerfile}
      And the platform holds 2 of its image-versions
      When someone changes "service" to have {memory_mb: 1024}
      And I call refresh over gRPC
      Then the stack's "service" has {memoryMb: 1024}
      And the stack's "job" has {inputSchema: {type: object}}
      When I call import over gRPC
      Then the stack holds one resource of each type
      And the stack's "binding" has the inputs {subjectType: user, roleId: "*{{role}}"}
      And the stack's "job" has the inputs {command: [report, --weekly], maxParallelRuns: 2}
      When I call destroy over gRPC

    @grpc
    Scenario: An update that replaces the object keeps what the program does not manage, and what no read gives
      Given a deployed program:
        """
        web: {Service: {name: web, type: web, memoryMb: 256}}
        slack: {SlackConnection: {name: slack, botToken: hush-bot, signingSecret: hush-signing}}
        """
      And someone changes "web" to have {port: 9000}
      When I set "web.memoryMb" to 300
      And I set "slack.signingSecret" to hush-other
      And I call up over gRPC
      Then some request has {wire: {method: PUT, body: {revision: 1, port: 9000, resources: {memory: 300}}}}
      And the platform's "web" has {port: 9000, memory_mb: 300}
      And the platform's "slack" has {bot_token: hush-bot, signing_secret: hush-other}

    @grpc
    Scenario: A field that is not returned can be changed, and changed back
      Given a program with the sample "job"
      And it is deployed
      When I set "job.inputSchema" to {type: string}
      And I call up over gRPC
      Then the platform's "job" has {input_schema: {type: string, properties: null}}
      When I remove "job.inputSchema"
      And I call up over gRPC
      Then the platform's "job" has {input_schema: null}

    @grpc
    Scenario: A refresh forgets what is gone, by a code, by a list or with its parent
      Given a program with every resource
      And it is deployed
      When someone deletes everything
      And I call refresh over gRPC
      Then the stack holds 0 resources
      And some request has {wire: {reply: {error: {code: no_such_object}}}}

    @grpc
    Scenario: A failure that is nested in the reply is a failure
      Given a program with the sample "deployment"
      And deployments fail
      When I call up over gRPC, which fails
      Then the output says "has failed*the health check never passed"

    @grpc
    Scenario: What reading cannot find, an update names
      Given a program with the sample "rule"
      And the API refuses every create of the rules with 404 route_not_found
      When I call up over gRPC, which fails
      Then the output says "404 route_not_found*set route, unless something that it refers to was deleted, in [collections.rules]"

    @grpc
    Scenario: With no build action, the warning names it, and with that entry the same update builds
      Given a program with the sample "image"
      When I replace "[actions.build]" with "[collections.image-versions.create]" in "{{folder}}/api-map.toml"
      And I call up over gRPC
      Then the output says "the platform started no build*[actions.build]"
      When I replace "[collections.image-versions.create]" with "[actions.build]" in "{{folder}}/api-map.toml"
      And I call up over gRPC
      Then the platform holds 1 of its image-versions
      And the stack's "image" has {latestVersionId: imgv_*}

    @grpc
    Scenario Outline: The build call is made only where the write started no build, as for a <source> image
      Given a write of a registry image starts a build
      And new objects show in reads after 100 ms
      And a deployed program:
        """
        image: {Image: {sourceType: <source>, <input>: first}}
        """
      When I set "image.<input>" to second
      And I call up over gRPC
      Then the platform holds 2 of its image-versions
      And the platform is as the program says

      Examples:
        | source     | input          |
        | registry   | registryRef    |
        | dockerfile | dockerfilePath |

    @grpc
    Scenario: A source that was changed outside and not built is built, once the program says the same
      Given a program with the sample "deployment"
      And it is deployed
      When someone changes "image" to have {dockerfile_path: Other.Dockerfile}
      And I set "image.dockerfilePath" to Other.Dockerfile
      And I call refresh and up over gRPC
      Then "service" runs what was built from {dockerfile_path: Other.Dockerfile}

    @grpc
    Scenario: A build whose reply is lost is not started again
      Given a program with the sample "image"
      And the reply to the update is lost
      When I call up over gRPC
      Then the platform holds 1 of its image-versions
      And the platform is as the program says

    @grpc
    Scenario: The eight functions, over several pages, with and without their parent
      Given the platform has one object of each type, made outside the stack
      And the platform has 120 more job-runs: {job_id: "{{job}}", status: failed}
      And the platform has 6 more image-versions: {image_id: "{{image}}", status: failed}
      And the page size is 5
      When I call Invoke on permissionCatalog with {}
      Then the result has {count: 16, truncated: false}
      And some request has {wire: {query: "*page=4*"}}
      When I call Invoke on agentRuns with {agentConfigurationId: "{{agent}}", status: completed}
      Then the result has {items: [{runId: run_*, agentId: agent_*, agentConfigurationId: "{{agent}}"}]}
      When I call Invoke on messages with {limit: 1}
      Then the result has {truncated: true, items: [{messageId: msg_*, agentId: agent_*, content: Ready.}]}
      When I call Invoke on jobRuns with {jobId: "{{job}}", limit: 500}
      Then the result has {count: 121, truncated: false}
      When I call Invoke on serviceDeployments with {serviceId: "{{service}}"}
      Then the result has {items: [{deploymentId: "{{deployment}}", imageVersionId: "{{image.latestVersionId}}", status: healthy}]}
      When I call Invoke on imageVersions with {}
      Then the result has {count: 7}
      And some request has {wire: {query: "*from=*"}}
      When I call Invoke on imageVersionsByImage with {imageId: "{{image}}", status: ready}
      Then the result has {items: [{imageId: "{{image}}", imageVersionId: "{{image.latestVersionId}}"}]}
      When I call Invoke on logs with {resourceType: job, resourceId: "{{job}}", since: "2001-01-01T00:00:00Z"}
      Then the result has {items: [{message: created, timestamp: 2*}]}

    @grpc
    Scenario Outline: An import searches each of <roles> parents once
      Given the environment has {AC_WAIT_SCALE: 1}
      And a deployed program with <roles> copies of:
        """
        role{{n}}: {ProjectRole: {}}
        rule{{n}}: {ProjectRoleRule: {roleId: "${role{{n}}.id}", permission: job.read}}
        binding{{n}}: {ProjectRoleBinding: {roleId: "${role{{n}}.id}", subjectType: user, subjectId: usr_1}}
        """
      When I call import over gRPC
      Then the stack holds <resources> resources
      And at most <requests> requests are sent

      Examples:
        | roles | resources | requests |
        | 50    | 150       | 125      |
        | 200   | 600       | 450      |

    @own-build
    Scenario: The token goes into the exchange's body, and the stack into the backend's route
      Given the platform names a file backend
      And the platform accepts the bootstrap "hush-bootstrap" as "bootstrap"
      And the environment has {AC_BOOTSTRAP_TOKEN: hush-bootstrap}
      When I run agentcloud-infra init --project-id prj_demo --json
      Then the result has {backend: "{{backend}}"}
      And some request has {identity: exchanged, wire: {path: /v4/projects/prj_demo/infra/stacks/prod/backend, query: ""}}

    @grpc
    Scenario: A token is renewed by its time of expiry, before it is refused
      Given the platform accepts the bootstrap "hush-bootstrap" as "bootstrap"
      And the environment has {AC_BOOTSTRAP_TOKEN: hush-bootstrap}
      And access tokens last 2 s
      And one provider process serves every call from now on
      When I call Invoke on jobRuns with {}
      Then some request has {wire: {reply: {expires_at: 2*, expires_in: null}}}
      When 3.5 s pass
      And I call Invoke on jobRuns with {}
      Then no request has {status: 401}
