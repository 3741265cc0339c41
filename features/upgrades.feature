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
        | 82ef572 |

    @both-engines
    Scenario Outline: A stack that <release> left half done, then <command> with the earlier program
      Given the state and the platform that release "<release>" left half done
      When I go back to the program from before
      And I run pulumi <command>
      Then the platform is as the program says

      Examples:
        | release | command      |
        | 82ef572 | up           |
        | 82ef572 | up --refresh |

    @both-engines
    Scenario: A stack that 82ef572 left half done, then the same program
      Given the state and the platform that release "82ef572" left half done
      When I run pulumi up
      Then the platform is as the program says

    @grpc
    Scenario: An API map that was written for 82ef572
      Given the API speaks the dialect offset
      And AC_API_MAP names the map that was written for release "82ef572"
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
      Then the half-done stack can be kept as a release's fixture
