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
        | 0.3.0   |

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
        | 0.3.0   | up           |
        | 0.3.0   | up --refresh |

    @both-engines
    Scenario Outline: A stack that <release> left half done, then the same program
      Given the state and the platform that release "<release>" left half done
      When I run pulumi up
      Then the platform is as the program says

      Examples:
        | release |
        | 0.2.0   |
        | 0.3.0   |

    # Pulumi 3.125 cannot open this state, since the engine that wrote it used a later feature.
    Scenario: 0.3.0 left two renames and a create in doubt, and the program goes back
      Given the state and the platform that release "0.3.0" left in doubt
      When I go back to the program from before
      And I run pulumi up
      Then the output says "could not tell whether it had created the configuration "helper". It counts as never created"
      And no write is sent as "DELETE agent-configurations/*"
      And no write is sent as "POST databases"
      And no write is sent as "POST roles"
      When someone deletes the agent-configurations
      Then the platform holds exactly what the stack does
      And the platform's "db" has {name: blue, status: ready}
      And "api" runs what was built from {registry_ref: "registry.test/app:1"}

    @waive-empty-preview:the-import-option-has-to-be-removed
    Scenario: The same stack goes on, and imports the object of its lost create
      Given the state and the platform that release "0.3.0" left in doubt
      And I set "db.name" to red
      When I run pulumi up, which fails
      Then the output says "it already exists, as prj_demo/agent_configuration/agc_"
      When I set "agent.options.import" to prj_demo/agent_configuration/name=helper
      And I run pulumi up
      Then the platform holds exactly what the stack does
      And the platform's "role" has {name: writers}

    @grpc
    Scenario Outline: With no refresh first, a create that 0.3.0 could not confirm is followed by <what>
      Given a program:
        """
        db: {Database: {name: orders}}
        """
      And release 0.3.0 has left "db" under the ID unconfirmed-1798720019
      And the platform has "theirs" among the databases: {name: <name>}
      When I call <command> over gRPC
      Then the output says "could not tell whether it had created the database "orders""
      And the output does not say "will be lost"
      And the writes are <writes>

      Examples:
        | what      | name   | command | writes           |
        | a destroy | orders | destroy | []               |
        | an update | other  | up      | [POST databases] |

    @grpc
    Scenario Outline: An API map that was written for <release>
      Given the API speaks the dialect offset
      And the map is the one for release <release>
      And a program with every resource
      When I call up over gRPC
      Then the platform is as the program says
      When I call destroy over gRPC

      Examples:
        | release |
        | 0.2.0   |
        | 0.3.0   |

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

    @record-release
    Scenario: The state of this build after a failed rename and a deployment from outside
      Given a deployed program:
        """
        app: {Image: {name: app, sourceType: registry, registryRef: "registry.test/app:1"}}
        api: {Service: {name: api, type: web}, options: {dependsOn: ["${app}"]}}
        rollout: {ServiceDeploymentResource: {serviceId: "${api.id}", imageVersionId: "${app.latestVersionId}"}}
        db: {Database: {name: blue}}
        """
      And the platform has "theirs" among the service-deployments: {service_id: "{{api}}", image_version_id: imgv_ba5eba5eba5eba5e}
      And I run pulumi refresh
      When provisioning fails
      And I set "db.name" to green
      And I run pulumi up --target '**::db', which fails
      Then the stack can be kept as a release's fixture, in doubt
