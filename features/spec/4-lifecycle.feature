Feature: Each resource's lifecycle

  `the changes are` lists each resource that changes, with Pulumi's step and the properties that cause it.

  @specified @product-level
  Rule: The provider manages twelve types of resource

    Scenario: The schema lists them
      When I run pulumi package get-schema {{plugin}}
      Then the schema has exactly these resources:
        | Secret                    |
        | ProjectRole               |
        | ProjectRoleRule           |
        | ProjectRoleBinding        |
        | Database                  |
        | Image                     |
        | Machine                   |
        | AgentConfiguration        |
        | Job                       |
        | Service                   |
        | ServiceDeploymentResource |
        | SlackConnection           |

    @grpc
    Scenario: One of each is created, read and deleted
      Given a program with every resource
      When I call up and refresh over gRPC
      Then the stack holds one resource of each type
      And the platform is as the program says
      When I call destroy over gRPC
      Then the stack holds 0 resources

  @specified @create-update-delete
  Rule: In general, a plain setting is updated in place, and a change of owner or identity replaces

    Scenario: One Slack connection gets a new token, one a new name, and one a new project
      Given a deployed program:
        """
        rotated: {SlackConnection: {name: help, botToken: hush-one}}
        renamed: {SlackConnection: {name: sales, botToken: hush-one}}
        moved: {SlackConnection: {name: alerts, botToken: hush-one}}
        """
      When I set "rotated.botToken" to hush-two
      And I set "renamed.name" to orders
      And I set "moved.projectId" to prj_other
      And I run pulumi preview
      Then the changes are {rotated: update botToken, renamed: replace name, moved: replace projectId}

  @specified @secret-write-only
  Rule: A Secret is replaced for a new key, and put again for a new value

    Scenario: One secret is rotated, and another gets a new key
      Given a deployed program:
        """
        rotated: {Secret: {key: API_KEY, value: hush-one}}
        renamed: {Secret: {key: OLD_KEY, value: hush-other}}
        """
      When I set "rotated.value" to hush-two
      And I set "renamed.key" to NEW_KEY
      And I run pulumi up
      Then the changes are {rotated: update value, renamed: replace key}
      And the body of "PUT secrets/API_KEY" is exactly {value: hush-two}

  @specified @secret-write-only
  Rule: Reading a Secret never fetches its value, and state keeps the last one encrypted

    Scenario: A refresh reads only the secret's metadata
      Given a deployed program:
        """
        key: {Secret: {key: API_KEY, value: hush-one}}
        """
      When I run pulumi refresh
      Then the requests are [GET secrets/API_KEY]
      And the stack's "key" has {value: (secret)}

    @grpc
    Scenario: What state keeps is the value that was last put
      Given a deployed program:
        """
        key: {Secret: {key: API_KEY, value: hush-one}}
        """
      When I call refresh over gRPC
      Then the stack's "key" has {value: {"fn::secret": hush-one}}

  @specified @role-description
  Rule: A ProjectRole is replaced for a new name, and an update patches only its description

    Scenario: One role gets a new description, and another a new name
      Given a deployed program:
        """
        role: {ProjectRole: {name: readers, description: Reads orders}}
        renamed: {ProjectRole: {name: admins}}
        """
      When I set "role.description" to Writes orders
      And I set "renamed.name" to owners
      And I run pulumi up
      Then the changes are {role: update description, renamed: replace name}
      And the body of "PATCH roles/{{role}}" is exactly {description: Writes orders}

    @grpc @portable
    Scenario: A description is changed, and then removed
      Given a program with the sample "role"
      And it is deployed
      When I set "role.description" to Writes orders
      And I call up over gRPC
      Then the body of "PATCH roles/{{role}}" is exactly {description: Writes orders}
      When I remove "role.description"
      And I call up over gRPC
      Then the body of "PATCH roles/{{role}}" is exactly {description: null}

  @specified @rule-regrant
  Rule: A ProjectRoleRule grants a permission to a role, and is replaced when either changes

    Scenario: One rule moves to another role, and another gets a new permission
      Given a deployed program:
        """
        readers: {ProjectRole: {name: readers}}
        admins: {ProjectRole: {name: admins}}
        moved: {ProjectRoleRule: {roleId: "${readers.id}", permission: job.read}}
        raised: {ProjectRoleRule: {roleId: "${readers.id}", permission: secret.read}}
        """
      Then the platform's "moved" has {role_id: "{{readers}}", permission: job.read}
      When I set "moved.roleId" to "${admins.id}"
      And I set "raised.permission" to secret.write
      And I run pulumi preview
      Then the changes are {moved: replace roleId, raised: replace permission}

  @specified @rule-regrant
  Rule: Updating a ProjectRoleRule's scope or selectors deletes the old rule, and then grants a new one

    Scenario: A rule is narrowed to one secret
      Given a deployed program:
        """
        role: {ProjectRole: {name: readers}}
        rule: {ProjectRoleRule: {roleId: "${role.id}", permission: secret.read, scope: project}}
        """
      And I note "{{rule}}" as "old"
      When I set "rule.scope" to resource
      And I set "rule.resourceType" to secret
      And I set "rule.resourceId" to API_KEY
      And I run pulumi up
      Then the changes are {rule: update resourceId resourceType scope}
      And the writes are ["DELETE roles/{{role}}/rules/{{old}}", "POST roles/{{role}}/rules"]
      And the platform's "rule" has {scope: resource, resource_type: secret, resource_id: API_KEY}

  @specified @rule-selectors
  Rule: A ProjectRoleRule selects only the product's own types of resource

    Scenario: A preview refuses any other type, and an ID with no type
      Given a program:
        """
        wrong: {ProjectRoleRule: {roleId: r, permission: p, resourceType: workspace}}
        """
      When I run pulumi preview, which fails
      Then the output says "resourceType must be one of secret, database, image, machine, agent_configuration, job, service, slack_connection"
      When I remove "wrong.resourceType"
      And I set "wrong.resourceId" to db_1
      And I run pulumi preview, which fails
      Then the output says "resourceId needs a resourceType"

    @grpc
    Scenario Outline: Each type is accepted, with a canonical ID of that type
      Given a deployed program:
        """
        role: {ProjectRole: {}}
        rule: {ProjectRoleRule: {roleId: "${role.id}", permission: <type>.read, scope: resource, resourceType: <type>, resourceId: prj_demo/<type>/x_1}}
        """
      Then the platform's "rule" has {scope: resource, resource_type: <type>, resource_id: x_1}

      Examples:
        | type                |
        | secret              |
        | database            |
        | image               |
        | machine             |
        | agent_configuration |
        | job                 |
        | service             |
        | slack_connection    |

  @specified @binding-subjects
  Rule: A ProjectRoleBinding gives a role to a user, an agent configuration, a job, a service or the public

    Scenario: Each type is accepted, and all but the public need an ID
      Given a deployed program:
        """
        role: {ProjectRole: {}}
        user: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: user, subjectId: usr_1}}
        agent: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: agent_configuration, subjectId: agc_1}}
        job: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: job, subjectId: job_1}}
        service: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: service, subjectId: svc_1}}
        public: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: public}}
        """
      Then the platform's "public" has {subject_type: public, subject_id: null}
      When I remove "job.subjectId"
      And I run pulumi preview, which fails
      Then the output says "subjectId is required unless subjectType is public"

    @grpc
    Scenario: Any other type of subject is refused
      When I call Check on ProjectRoleBinding with {news: {roleId: r, subjectType: team, subjectId: t}}, which fails
      Then the output says "subjectType must be one of user, agent_configuration, job, service, public"

  @specified @binding-dedupe
  Rule: Creating a ProjectRoleBinding that exists already takes the existing one

    Background:
      Given the platform has "role" among the roles: {name: readers}
      And the platform has "existing" among the role-bindings: {role_id: "{{role}}", subject_type: user, subject_id: usr_1}
      And the platform has "unrelated" among the role-bindings: {role_id: "{{role}}", subject_type: user, subject_id: usr_2}
      And a program:
        """
        binding: {ProjectRoleBinding: {roleId: "{{role}}", subjectType: user, subjectId: usr_1}}
        """

    Scenario: Someone has bound the same user to the same role
      When I run pulumi up
      Then the stack's "binding" has {bindingId: "{{existing}}"}
      And the output says "adopted the existing binding {{existing}}*`aliases`*stop early, or another stack*`pulumi up --refresh` restores it"
      When I run pulumi destroy
      Then the writes are ["DELETE role-bindings/{{existing}}"]

    @grpc
    Scenario: It shows only once the API has answered the create with a conflict
      Given the listing finds nothing
      When I call up over gRPC
      Then the requests are [GET role-bindings, POST role-bindings, GET role-bindings]
      And the stack's "binding" has {bindingId: "{{existing}}"}

  @specified @binding-survives
  Rule: Any change of a ProjectRoleBinding deletes it, and creates it again

    Scenario: The role goes to another user
      Given a deployed program:
        """
        role: {ProjectRole: {name: readers}}
        member: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: user, subjectId: usr_ada}}
        """
      When I set "member.subjectId" to usr_ben
      And I run pulumi up
      Then the changes are {member: delete-first replace subjectId}
      And the writes are [DELETE role-bindings/*, POST role-bindings]

  @specified @database-minimal
  Rule: A Database is never updated, so a new name replaces it

    Scenario: A database is renamed
      Given a deployed program:
        """
        db: {Database: {name: orders}}
        """
      When I set "db.name" to sales
      And I run pulumi up
      Then the changes are {db: replace name}
      And the writes are [POST databases, DELETE databases/*]

  @specified @database-minimal
  Rule: A Database shows its project, name, ID and status, and nothing of how it is hosted or reached

    @portable
    Scenario: The API returns more than state keeps
      Given a deployed program:
        """
        db: {Database: {name: "{{unique}}-db"}}
        """
      When I run pulumi refresh
      Then the stack's "db" has exactly the outputs [databaseId, name, projectId, status]
      And the requests are ["GET databases/{{db}}"]
      When I run pulumi destroy
      Then the stack holds 0 resources

  @specified @create-update-delete
  Rule: An Image is replaced for a new name or source type, and patched for a new path or registry reference

    Scenario: One image gets new sources, one a new name, and one a new source type
      Given a deployed program:
        """
        app: {Image: {name: app, sourceType: dockerfile}}
        renamed: {Image: {name: tools, sourceType: dockerfile}}
        retyped: {Image: {name: base, sourceType: dockerfile}}
        """
      When I set "app.dockerfilePath" to Other.Dockerfile
      And I set "app.contextPath" to src
      And I set "app.registryRef" to registry.test/app:2
      And I set "renamed.name" to utilities
      And I set "retyped.sourceType" to registry
      And I run pulumi up
      Then the changes are:
        """
        app: update contextPath dockerfilePath registryRef
        renamed: replace name
        retyped: delete-first replace sourceType
        """
      And the platform's "app" has {dockerfile_path: Other.Dockerfile, context_path: src, registry_ref: "registry.test/app:2"}

  @specified @image-registry-ref
  Rule: Reading an Image from a registry keeps the program's registryRef, unless the platform really has another

    Background:
      Given a program:
        """
        image: {Image: {name: app, sourceType: registry, registryRef: "registry.test:5000/app:1"}}
        """

    Scenario: Replies leave the reference out
      Given replies leave registry references out
      And it is deployed
      When I run pulumi refresh
      Then the stack's "image" has {registryRef: "registry.test:5000/app:1"}
      And the stack's "image" has the inputs {registryRef: "registry.test:5000/app:1"}

    @grpc
    Scenario: Replies pin the reference to a digest
      Given replies pin registry references to a digest
      And it is deployed
      When I call refresh over gRPC
      Then the stack's "image" has {registryRef: "registry.test:5000/app:1"}
      And the stack's "image" has the inputs {registryRef: "registry.test:5000/app:1"}

    @grpc
    Scenario: Another reference is drift, pinned or not
      Given replies pin registry references to a digest
      And it is deployed
      When someone changes "image" to have {registry_ref: "registry.test:5000/app:2"}
      And I call refresh and up over gRPC
      Then the changes are {image: update registryRef}

    @grpc
    Scenario: Only a registry image's reference is assumed when it is left out
      Given I set "image.sourceType" to dockerfile
      And it is deployed
      When someone changes "image" to have {registry_ref: null}
      And I call refresh and preview over gRPC
      Then the changes are {image: update registryRef}

  @specified @image-delete-retry
  Rule: A 409 on deleting an Image is retried for a short while, and then reported

    Background:
      Given a deployed program:
        """
        image: {Image: {name: app, sourceType: dockerfile}}
        """

    Scenario: A machine goes on using the image
      Given the platform has "user" among the machines: {name: user, image_version_id: "{{image.latestVersionId}}"}
      When I run pulumi destroy, which fails
      Then the output says "409 image_in_use: {{user}} uses a version*hint: delete or change what uses the image first"
      And exactly 11 requests are sent

    @grpc
    Scenario: The conflict passes
      Given the API refuses the next 3 deletes with 409
      When I call destroy over gRPC
      Then exactly 4 requests are sent
      And the output says "progress: waiting until*progress: the image is no longer in use"

  @specified @create-update-delete
  Rule: A Machine is replaced for a new name, and updated for a new image version, size or working directory

    Scenario: One machine gets new settings, and another a new name
      Given a deployed program:
        """
        image: {Image: {name: tools, sourceType: dockerfile}}
        builder: {Machine: {name: builder, size: small}}
        renamed: {Machine: {name: bench}}
        """
      When I set "builder.imageVersionId" to "${image.latestVersionId}"
      And I set "builder.size" to large
      And I set "builder.workingDir" to /src
      And I set "renamed.name" to sandbox
      And I run pulumi up
      Then the changes are {builder: update imageVersionId size workingDir, renamed: replace name}
      And the platform is as the program says

  @specified @machine-deleted
  Rule: A Machine that the platform reports as deleted is absent

    Scenario: Refresh forgets it, and the next update creates it again
      Given a deployed program:
        """
        builder: {Machine: {name: builder}}
        """
      When someone changes "builder" to have {status: deleted}
      And I run pulumi refresh
      Then the stack no longer holds "builder"
      When I run pulumi up
      Then the changes are {builder: create}

  @specified @product-level
  Rule: An AgentConfiguration is an agent's lasting set-up, and the agents that run from it are not resources

    Scenario: Deploying one stores the configuration, and starts no agent
      Given a program:
        """
        support: {AgentConfiguration: {name: support, provider: claude}}
        """
      When I run pulumi up
      Then the writes are [POST agent-configurations]

    Scenario: The schema has no Agent
      When I run pulumi package get-schema {{plugin}}
      Then the result has {resources: {"agentcloud:index:Agent": null}}

  @specified @create-update-delete
  Rule: An AgentConfiguration is replaced for a new name or provider, and updated for any other setting

    Scenario: One configuration gets new settings, one a new name, and one a new provider
      Given a deployed program:
        """
        image: {Image: {name: tools, sourceType: dockerfile}}
        support: {AgentConfiguration: {name: support, provider: codex}}
        renamed: {AgentConfiguration: {name: triage, provider: codex}}
        switched: {AgentConfiguration: {name: review, provider: codex}}
        """
      When the program also has:
        """
        support:
          AgentConfiguration:
            name: support
            provider: codex
            imageVersionId: ${image.latestVersionId}
            size: large
            workingDir: /src
            model: big
            codexThinking: high
            instructions: Be brief.
            idleStopSeconds: 61
            idleDeleteSeconds: 601
        """
      And I set "renamed.name" to intake
      And I set "switched.provider" to claude
      And I run pulumi up
      Then the changes are:
        """
        support: update codexThinking idleDeleteSeconds idleStopSeconds imageVersionId instructions model size workingDir
        renamed: replace name
        switched: delete-first replace provider
        """
      And the platform is as the program says

  @specified @create-update-delete
  Rule: A Job is replaced for a new name, and updated for any other setting

    Scenario: One job gets new settings, and another a new name
      Given a deployed program:
        """
        v1: {Image: {name: v1, sourceType: dockerfile}}
        v2: {Image: {name: v2, sourceType: dockerfile}}
        report: {Job: {name: report, imageVersionId: "${v1.latestVersionId}", command: [report, --daily]}}
        renamed: {Job: {name: backup, imageVersionId: "${v1.latestVersionId}", command: [backup]}}
        """
      When I set "report.imageVersionId" to "${v2.latestVersionId}"
      And I set "report.command" to [report, --weekly]
      And I set "report.inputSchema" to {type: object}
      And I set "report.timeoutSeconds" to 120
      And I set "report.maxParallelRuns" to 3
      And I set "renamed.name" to archive
      And I run pulumi up
      Then the changes are:
        """
        report: update command imageVersionId inputSchema maxParallelRuns timeoutSeconds
        renamed: replace name
        """
      And the platform is as the program says

  @specified @create-update-delete
  Rule: A Service is replaced for a new type or name, and updated for a new CPU, memory, port or health check

    Scenario: One service gets new settings, one a new name, and one a new type
      Given a deployed program:
        """
        web: {Service: {name: web, type: web}}
        renamed: {Service: {name: admin, type: web}}
        retyped: {Service: {name: hooks, type: web}}
        """
      When I set "web.cpu" to 2
      And I set "web.memoryMb" to 2048
      And I set "web.port" to 3000
      And I set "web.healthcheckPath" to /ready
      And I set "renamed.name" to console
      And I set "retyped.type" to function
      And I run pulumi up
      Then the changes are:
        """
        web: update cpu healthcheckPath memoryMb port
        renamed: replace name
        retyped: delete-first replace type
        """
      And the platform is as the program says

  @specified @service-live
  Rule: Reading a Service gives its live status and URL

    Scenario: A refresh finds that both have moved, and that is no change
      Given a deployed program:
        """
        image: {Image: {name: app, sourceType: dockerfile}}
        web: {Service: {name: web, type: function}}
        release: {ServiceDeploymentResource: {serviceId: "${web.id}", imageVersionId: "${image.latestVersionId}"}}
        """
      When someone changes "web" to have {status: degraded, service_url: "https://moved.test"}
      And I run pulumi refresh
      Then the stack's "web" has {type: function, status: degraded, serviceUrl: "https://moved.test"}
      When I run pulumi preview
      Then nothing changes

  @specified @current-deployment
  Rule: A ServiceDeploymentResource is one act of deploying, so a new project, service or image version replaces it

    Background:
      Given a deployed program:
        """
        v1: {Image: {name: v1, sourceType: registry, registryRef: "registry.test/app:1"}}
        v2: {Image: {name: v2, sourceType: registry, registryRef: "registry.test/app:2"}}
        web: {Service: {name: web, type: web}}
        admin: {Service: {name: admin, type: web}}
        release: {ServiceDeploymentResource: {serviceId: "${web.serviceId}", imageVersionId: "${v1.latestVersionId}"}}
        """

    Scenario: A new version is deployed, and the service's definition is not touched
      When I set "release.imageVersionId" to "${v2.latestVersionId}"
      And I run pulumi up
      Then the changes are {release: replace imageVersionId}
      And the writes are ["POST services/{{web}}/deploy"]
      And "web" runs what was built from {registry_ref: "registry.test/app:2"}

    @grpc
    Scenario Outline: A new <input>
      When I set "release.<input>" to <value>
      And I call preview over gRPC
      Then the changes are {release: replace <input>}

      Examples:
        | input     | value                |
        | serviceId | "${admin.serviceId}" |
        | projectId | prj_other            |

  @specified @deploy-wait
  Rule: Creating or updating a ServiceDeploymentResource deploys, and waits up to 10 minutes until that is healthy

    Background:
      Given a program:
        """
        v1: {Image: {name: app, sourceType: registry, registryRef: "registry.test/app:1"}}
        web: {Service: {name: web, type: web}, options: {dependsOn: ["${v1}"]}}
        release: {ServiceDeploymentResource: {serviceId: "${web.id}", imageVersionId: "${v1.latestVersionId}"}}
        """

    Scenario: The update shows progress until the deployment is healthy
      Given deployments take 1 s
      When I run pulumi up
      Then the body of "POST services/{{web}}/deploy" is exactly {image_version_id: "{{v1.latestVersionId}}"}
      And the output says "deployment {{release}} is pending*created (*) deployment {{release}} is healthy"
      And the stack's "release" has {status: healthy}

    Scenario: One that fails ends the wait, with the API's reason
      Given deployments fail
      When I run pulumi up, which fails
      Then the output says "deployment {{release}} has failed: the health check never passed"
      And the stack's "release" has {status: failed}

    @grpc
    Scenario: An update deploys and waits too
      Given it is deployed
      And deployments take 300 ms
      When I set "release.triggers" to {round: 2}
      And I call up over gRPC
      Then the changes are {release: update triggers}
      And the writes are ["POST services/{{web}}/deploy"]
      And the platform's "release" has {status: healthy}

    @grpc
    Scenario: The wait lasts 10 minutes, and not 11
      # At this scale a minute is 0.3 s.
      Given the environment has {AC_WAIT_SCALE: 0.005}
      And deployments take 3.3 s
      When I call up over gRPC, which fails with DeadlineExceeded
      Then it has waited at least 3 s

  @specified @deploy-idempotent
  Rule: A ServiceDeploymentResource succeeds at once if the service is healthy on that version already

    Scenario: Someone has deployed the version by hand
      Given the platform has "image" among the images: {name: app, source_type: registry}
      And the platform has "version" among the image-versions: {image_id: "{{image}}", status: ready}
      And the platform has "web" among the services: {name: web, type: web}
      And the platform has "running" among the service-deployments: {service_id: "{{web}}", image_version_id: "{{version}}"}
      And a program:
        """
        release: {ServiceDeploymentResource: {serviceId: "{{web}}", imageVersionId: "{{version}}"}}
        """
      When I run pulumi up
      Then no write is sent
      And the stack's "release" has {deploymentId: "{{running}}", status: healthy}

  @specified @deploy-delete-noop
  Rule: Deleting a ServiceDeploymentResource sends nothing, and rolls nothing back

    Background:
      Given a program:
        """
        v1: {Image: {name: "{{unique}}-1", sourceType: registry, registryRef: "registry.test/app:1"}}
        web: {Service: {name: "{{unique}}-web", type: web}, options: {dependsOn: ["${v1}"]}}
        release: {ServiceDeploymentResource: {serviceId: "${web.id}", imageVersionId: "${v1.latestVersionId}"}}
        """

    @portable
    Scenario: It is removed from the program, and the service goes on running
      Given it is deployed
      When I remove "release"
      And I run pulumi up
      Then the changes are {release: delete}
      And no request is sent
      And the platform's "release" has {status: healthy}

  @specified @service-live
  Rule: A function is not a resource of its own, but a Service of the type function with a deployment

    Scenario: An image with functions is deployed to such a service
      Given a program:
        """
        image: {Image: {name: hooks, sourceType: registry, registryRef: "registry.test/hooks:1"}}
        hooks: {Service: {name: hooks, type: function}}
        release: {ServiceDeploymentResource: {serviceId: "${hooks.id}", imageVersionId: "${image.latestVersionId}"}}
        """
      When I run pulumi up
      Then the platform's "hooks" has {type: function}
      And "hooks" runs what was built from {registry_ref: "registry.test/hooks:1"}

    Scenario: The schema has no Function
      When I run pulumi package get-schema {{plugin}}
      Then the result has {resources: {"agentcloud:index:Function": null}}
