Feature: Services and their deployments

  Background:
    Given a program:
      """
      v1: {Image: {name: "{{unique}}-1", sourceType: registry, registryRef: "registry.test/app:1"}}
      v2: {Image: {name: "{{unique}}-2", sourceType: registry, registryRef: "registry.test/app:2"}}
      web: {Service: {name: "{{unique}}-web", type: web}, options: {dependsOn: ["${v1}", "${v2}"]}}
      release: {ServiceDeploymentResource: {serviceId: "${web.id}", imageVersionId: "${v1.latestVersionId}"}}
      """

  @service-live @specified
  Rule: A service's status and URL are live, and never a change

    Scenario: A function service, whose status and URL move
      Given I set "web.type" to function
      And it is deployed
      When someone changes "web" to have {status: degraded, service_url: "https://moved.test"}
      And I run pulumi refresh
      Then the stack's "web" has {type: function, status: degraded, serviceUrl: "https://moved.test"}
      When I run pulumi preview
      Then nothing changes

  @deploy-wait @specified
  Rule: A deployment is waited for

    @portable
    Scenario: A first version, then another
      When I run pulumi up
      Then the platform's "release" has {status: healthy, image_version_id: "{{v1.latestVersionId}}"}
      When I set "release.imageVersionId" to "${v2.latestVersionId}"
      And I run pulumi up
      Then the changes are {release: replace imageVersionId}
      And the platform's "release" has {status: healthy, image_version_id: "{{v2.latestVersionId}}"}
      And the stack's "release" has {status: healthy}
      When I run pulumi destroy

    Scenario: Until it is healthy, with progress on the way
      Given deployments take 1 s
      When I run pulumi up
      Then the body of "POST services/{{web}}/deploy" is exactly {image_version_id: "{{v1.latestVersionId}}"}
      And the output says "deployment {{release}} is pending*created (*) deployment {{release}} is healthy"
      And the stack's "release" has {status: healthy}

    Scenario: One that fails ends the wait, with the API's reason
      Given deployments fail
      When I run pulumi up, which fails
      Then the output says "deployment {{release}} is failed: the health check never passed"
      And the stack's "release" has {status: failed}

    @grpc
    Scenario: With no custom time-out, the wait ends by itself
      Given deployments never finish
      And the environment has {AC_WAIT_SCALE: 0.002}
      When I call up over gRPC, which fails with DeadlineExceeded
      Then the output has "is pending" once
      And the output says "is deploying: the operation timed out*`customTimeouts`"

    @grpc
    Scenario: That wait lasts 10 minutes, and not 11
      # At this scale a minute is 0.3 s.
      Given the environment has {AC_WAIT_SCALE: 0.005}
      And deployments take 3.3 s
      When I call up over gRPC, which fails with DeadlineExceeded
      Then it has waited at least 3 s

    @grpc
    Scenario: Polls come ever more slowly
      Given deployments never finish
      And the environment has {AC_WAIT_SCALE: 1}
      And I set "release.options.timeout" to 2
      When I call up over gRPC, which fails with DeadlineExceeded
      Then at most 4 requests are sent as "GET service-deployments/*"

    @grpc
    Scenario Outline: A poll that finds it <status>
      Given a poll finds the deployment <status>
      When I call up over gRPC, which fails with FailedPrecondition
      Then the output says "deployment dep_1 is <status>: <reason>"

      Examples:
        | status     | reason                            |
        | superseded | a later deployment took its place |
        | failed     | the API gave no reason            |

  @deploy-idempotent @specified
  Rule: A deployment that is already current is success

    @both-engines
    Scenario: Going back after a failed deployment succeeds at once
      Given it is deployed
      And I note "{{release}}" as "good"
      When deployments fail
      And I set "release.imageVersionId" to "{{v2.latestVersionId}}"
      And I run pulumi up, which fails
      And I set "release.imageVersionId" to "{{v1.latestVersionId}}"
      And I run pulumi up
      Then no write is sent
      And the stack's "release" has {deploymentId: "{{good}}", status: healthy}

    Scenario: A deployment from outside is drift, and the next update deploys again
      Given it is deployed
      And I note "{{release}}" as "first"
      When the platform has "theirs" among the service-deployments: {service_id: "{{web}}", image_version_id: "{{v2.latestVersionId}}"}
      And I run pulumi refresh
      Then the stack's "release" has {status: superseded}
      When I run pulumi up
      Then the changes are {release: update status}
      And "{{release}}" differs from "{{first}}"
      And the platform's "release" has {image_version_id: "{{v1.latestVersionId}}", status: healthy}
      When I run pulumi refresh
      Then the stack's "release" has {id: "prj_demo/service_deployment/{{release}}"}

    @grpc
    Scenario: If the outside deployment has the wanted version, state follows it
      Given it is deployed
      When the platform has "theirs" among the service-deployments: {service_id: "{{web}}", image_version_id: "{{v1.latestVersionId}}"}
      And I call refresh and preview over gRPC
      Then the preview of "release" has {deploymentId: (unknown), status: (unknown)}
      When I call refresh and up over gRPC
      Then no write is sent
      And the stack's "release" has {deploymentId: "{{theirs}}"}

  @deploy-delete-noop @specified
  Rule: Deleting a deployment sends nothing and rolls nothing back

    @portable
    Scenario: Removing it from the program
      Given it is deployed
      When I remove "release"
      And I run pulumi up
      Then the changes are {release: delete}
      And no request is sent
      And the platform's "release" has {status: healthy}

  @partial-state
  Rule: A deployment that timed out is recorded, and the next update finishes it

    @both-engines
    Scenario Outline: Then <command>
      Given deployments never finish
      And I set "release.options.customTimeouts" to {create: 2s}
      When I run pulumi up, which fails
      Then the output says "is deploying: the operation timed out"
      And the stack's "release" has {status: deploying}
      When deployments succeed
      And I run pulumi <command>
      Then the changes are {release: update status}
      And the stack's "release" has {status: healthy}

      Examples:
        | command      |
        | up --refresh |
        | up           |
