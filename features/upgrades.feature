@passphrase
Feature: Upgrades

  @upgrade
  Rule: State from any release previews with no change, and destroys

    @both-engines
    Scenario Outline: State from <release>
      Given the state and the platform that release "<release>" left
      When I run pulumi preview
      Then every resource has the step "same"
      When I run pulumi preview --refresh
      Then nothing changes
      When I run pulumi destroy
      Then the platform holds exactly what the stack does

      Examples:
        | release |
        | 0.1.0   |
        | 0.2.0   |

    @both-engines
    Scenario Outline: A stack that <release> left half done, then <command> with the earlier program
      Given the state and the platform that release "<release>" left half done
      When I go back to the program from before
      And I run pulumi <command>
      Then the platform is as the program says

      Examples:
        | release | command      |
        | 0.2.0   | up           |
        | 0.2.0   | up --refresh |

    @both-engines
    Scenario: A stack that 0.2.0 left half done, then the same program
      Given the state and the platform that release "0.2.0" left half done
      When I run pulumi up
      Then the platform is as the program says

    @grpc
    Scenario: An API map that was written for 0.2.0
      Given the API speaks the dialect offset
      And AC_API_MAP names the map that was written for release "0.2.0"
      And a program with every resource
      When I call up over gRPC
      Then the platform is as the program says
      When I call destroy over gRPC

    @record-release
    Scenario: The state of this build
      Given a program with every resource
      And I remove "db.name"
      And it is deployed
      Then the stack can be kept as a release's fixture

    @record-release
    Scenario: The state of this build after a failed build, a failed deployment and a revoked grant
      Given a deployed program:
        """
        v1: {Image: {name: v1, sourceType: registry, registryRef: "registry.test/app:1"}}
        v2: {Image: {name: v2, sourceType: registry, registryRef: "registry.test/app:2"}}
        tool: {Image: {name: tool, sourceType: registry, registryRef: "registry.test/tool:1"}}
        token: {Secret: {key: TOKEN, value: hush-old}}
        web: {Service: {name: web, type: web}, options: {dependsOn: ["${v1}", "${v2}"]}}
        release:
          ServiceDeploymentResource: {serviceId: "${web.id}", imageVersionId: "${v1.latestVersionId}", triggers: {token: "${token.value}"}}
        db: {Database: {name: orders}}
        role: {ProjectRole: {name: readers}}
        rule:
          ProjectRoleRule: {roleId: "${role.id}", permission: database.read, scope: resource, resourceType: database, resourceId: "${db.id}"}
        """
      When builds fail
      And I set "tool.registryRef" to registry.test/tool:2
      And deployments fail
      And I set "token.value" to hush-new
      And I set "release.imageVersionId" to "${v2.latestVersionId}"
      And the API refuses the create of the roles with 403
      And I set "rule.scope" to project
      And I remove "rule.resourceId"
      And I run pulumi up --continue-on-error, which fails
      Then the stack can be kept as a release's fixture, half done

    @record-release @waive-empty-preview:the-times-of-deployments-tie
    Scenario: The state of this build after failed renames, lost creates and a deployment from outside
      Given the API has the quirks [fills_defaults]
      And old deployments stay healthy
      And times are rounded down to 3600 s
      And a deployed program:
        """
        app: {Image: {name: app, sourceType: registry, registryRef: "registry.test/app:1"}}
        web: {Service: {name: web, type: web}, options: {dependsOn: ["${app}"]}}
        release: {ServiceDeploymentResource: {serviceId: "${web.id}", imageVersionId: "${app.latestVersionId}", triggers: {round: 1}}}
        api: {Service: {name: api, type: web}, options: {dependsOn: ["${app}"]}}
        rollout: {ServiceDeploymentResource: {serviceId: "${api.id}", imageVersionId: "${app.latestVersionId}"}}
        db: {Database: {name: blue}}
        role: {ProjectRole: {name: readers}}
        """
      And I set "release.triggers" to {round: 2}
      And it is deployed
      And the platform has "theirs" among the service-deployments: {service_id: "{{api}}", image_version_id: imgv_ba5eba5eba5eba5e}
      And I run pulumi refresh
      When provisioning fails
      And I set "db.name" to green
      And I run pulumi up --target '**::db', which fails
      And I set "role.name" to writers
      And the create never arrives
      And the API refuses every read after the create with 403
      And I run pulumi up --target '**::role', which fails
      And the program also has:
        """
        agent: {AgentConfiguration: {name: helper, provider: codex}}
        """
      And the reply to the create is lost
      And the API refuses every read after the create with 403
      And I run pulumi up --target '**::agent', which fails
      Then the stack can be kept as a release's fixture, in doubt
