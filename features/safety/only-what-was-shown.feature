Feature: A step writes only what its preview showed

  The harness also holds every write of every scenario against the steps that Pulumi showed for it.

  @only-what-was-shown
  Rule: An update sends the inputs that its preview named, with the program's values

    @both-engines @waive-empty-preview:the-hand-edit-is-drift
    Scenario: A change of an agent's model leaves a hand edit of its instructions alone
      Given a deployed program:
        """
        agent: {AgentConfiguration: {name: helper, provider: claude, model: small, instructions: Be brief.}}
        """
      And someone changes "agent" to have {instructions: Never refund.}
      When I set "agent.model" to big
      And I run pulumi preview --save-plan plan.json
      Then the changes are {agent: update model}
      When I run pulumi up --plan plan.json
      Then the body of "PATCH agent-configurations/{{agent}}" is exactly {model: big}
      And the platform's "agent" has {instructions: Never refund.}
      And the output says "instructions was changed outside Pulumi, and this update has left it so"
      When I run pulumi up --refresh
      Then the changes are {agent: update instructions}
      And the platform is as the program says

    @grpc
    Scenario Outline: A rebuild for a new <input> is of the program's reference, and not of the digest that was stored
      Given the API has the quirks [tidies_values]
      And a deployed program:
        """
        app: {Image: {name: app, sourceType: registry, registryRef: "nginx:stable", contextPath: a, triggers: {round: 1}}}
        """
      When I set "app.<input>" to <value>
      And I call up over gRPC
      Then the body of "PATCH images/{{app}}" is exactly {registry_ref: "nginx:stable", context_path: <path>, dockerfile_path: null}

      Examples:
        | input       | value      | path |
        | triggers    | {round: 2} | a    |
        | contextPath | b          | b    |

    @grpc @waive-empty-preview:the-hand-edit-is-drift
    Scenario: A value that the platform once clamped is not sent back
      Given the platform lowers memory to 1024 MB
      And a deployed program:
        """
        web: {Service: {name: web, type: web, port: 80, memoryMb: 4096}}
        """
      And someone changes "web" to have {memory_mb: 2048}
      When I set "web.port" to 81
      And I call up over gRPC
      Then the body of "PATCH services/{{web}}" is exactly {port: 81}
      And the platform's "web" has {memory_mb: 2048}

    @grpc @waive-empty-preview:the-hand-edit-is-drift
    Scenario: An update of the whole object keeps a hand edit too
      Given the API has the quirks [resets_on_update, terse]
      And the map is "collections.services.update.whole = true"
      And a deployed program:
        """
        web: {Service: {name: web, type: web, port: 80, memoryMb: 256, healthcheckPath: /health}}
        """
      And someone changes "web" to have {memory_mb: 2048, healthcheck_path: null}
      When I set "web.port" to 81
      And I call up over gRPC
      Then the platform's "web" has {port: 81, memory_mb: 2048, healthcheck_path: null}

    @grpc
    Scenario: An edit of an ignored input is put right once the program manages that input again
      Given a deployed program:
        """
        web: {Service: {name: web, type: web, port: 80, memoryMb: 256}, options: {ignoreChanges: [memoryMb]}}
        """
      And someone changes "web" to have {memory_mb: 2048}
      When I set "web.port" to 81
      And I call up over gRPC
      And I remove "web.options.ignoreChanges"
      And I call up over gRPC
      Then the platform is as the program says

  @ignored-version
  Rule: A deployment that ignores changes of its version leaves the choice of version to others

    Background:
      Given a deployed program:
        """
        app: {Image: {name: app, sourceType: dockerfile}}
        web: {Service: {name: web, type: web}, options: {dependsOn: ["${app}"]}}
        release:
          ServiceDeploymentResource: {serviceId: "${web.id}", imageVersionId: imgv_ba5eba5eba5eba5e, triggers: {round: 1}}
          options: {ignoreChanges: [imageVersionId]}
        """
      And the platform has "newer" among the service-deployments: {service_id: "{{web}}", image_version_id: "{{app.latestVersionId}}"}

    @both-engines
    Scenario: A newer version from CI stays, and a change of triggers redeploys it
      When I run pulumi up --refresh
      Then nothing changes
      And no write is sent
      When I set "release.triggers" to {round: 2}
      And I run pulumi up
      Then the output says "This will redeploy the version that the service runs"
      And the body of "POST services/{{web}}/deploy" is exactly {image_version_id: "{{app.latestVersionId}}"}

    Scenario: It is no drift
      When I run pulumi refresh --expect-no-changes
      Then nothing changes

    @grpc
    Scenario: That holds with no refresh, and the program's version comes back once it is no longer ignored
      When I set "release.triggers" to {round: 2}
      And I call up over gRPC
      Then the body of "POST services/{{web}}/deploy" is exactly {image_version_id: "{{app.latestVersionId}}"}
      When I remove "release.options.ignoreChanges"
      And I call up over gRPC
      Then the platform is as the program says
