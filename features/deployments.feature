Feature: Services and their deployments

  Background:
    Given the platform has "app" among the images: {name: app, source_type: registry}
    And the platform has "v1" among the image-versions: {image_id: "{{app}}", status: ready}
    And the platform has "v2" among the image-versions: {image_id: "{{app}}", status: ready}
    And a program:
      """
      web: {Service: {name: web, type: web}}
      release: {ServiceDeploymentResource: {serviceId: "${web.id}", imageVersionId: "{{v1}}"}}
      """

  @service-live
  Rule: A service's status and URL are live, and never a change

    Scenario: A function service, whose status and URL move
      Given "web.type" is function
      And it is deployed
      When someone changes "web" to have {status: degraded, service_url: "https://moved.test"}
      And I run pulumi refresh
      Then the stack's "web" has {type: function, status: degraded, serviceUrl: "https://moved.test"}
      When I run pulumi preview
      Then nothing changes

  @deploy-wait
  Rule: A deployment is waited for

    Scenario: Until it is healthy, with progress on the way
      Given the platform is set to {deploy_ms: 1000}
      When I run pulumi up
      Then the body of "POST services/{{web}}/deploy" is exactly {image_version_id: "{{v1}}"}
      And the output says "deployment {{release}} is pending*created (*) deployment {{release}} is healthy"
      And the stack's "release" has {status: healthy}

    Scenario: One that fails ends the wait, with the API's reason
      Given the platform is set to {deploy_outcome: failed}
      When I run pulumi up, which fails
      Then the output says "deployment {{release}} is failed: the health check never passed"
      And the stack's "release" has {status: failed}

    @grpc
    Scenario: With no custom time-out, the wait ends by itself
      Given the platform is set to {deploy_outcome: stuck}
      And the environment has {AC_WAIT_SCALE: 0.002}
      When I call up over gRPC, which fails with DeadlineExceeded
      Then the output has "is pending" once
      And the output says "is deploying: the operation timed out*`customTimeouts`"

    @grpc
    Scenario: Polls come ever more slowly
      Given the platform is set to {deploy_outcome: stuck}
      And the environment has {AC_WAIT_SCALE: 1}
      And "release.options.timeout" is 2
      When I call up over gRPC, which fails with DeadlineExceeded
      Then at most 4 requests are sent as "GET service-deployments/*"

    @grpc
    Scenario Outline: A poll that finds it <status>
      Given the API has the fault {path: service-deployments/, status: 200, body: {id: dep_1, service_id: s, image_version_id: v, status: <status>}}
      When I call up over gRPC, which fails with FailedPrecondition
      Then the output says "deployment dep_1 is <status>: <reason>"

      Examples:
        | status     | reason                            |
        | superseded | a later deployment took its place |
        | failed     | the API gave no reason            |

  @deploy-idempotent
  Rule: A deployment that is already current is success

    @both-engines
    Scenario: Going back after a failed deployment succeeds at once
      Given it is deployed
      And I note "{{release}}" as "good"
      When the platform is set to {deploy_outcome: failed}
      And I set "release.imageVersionId" to "{{v2}}"
      And I run pulumi up, which fails
      And I set "release.imageVersionId" to "{{v1}}"
      And I run pulumi up
      Then no write is sent
      And the stack's "release" has {deploymentId: "{{good}}", status: healthy}

    Scenario: A deployment from outside is drift, and the next update deploys again
      Given it is deployed
      And I note "{{release}}" as "first"
      When someone adds "theirs" to the service-deployments: {service_id: "{{web}}", image_version_id: "{{v2}}"}
      And I run pulumi refresh
      Then the stack's "release" has {status: superseded}
      When I run pulumi up
      Then the changes are {release: update status}
      And "{{release}}" differs from "{{first}}"
      And the platform's "release" has {image_version_id: "{{v1}}", status: healthy}
      When I run pulumi refresh
      Then the stack's "release" has {id: "prj_demo/service_deployment/{{release}}"}

    @grpc
    Scenario: If the outside deployment has the wanted version, state follows it
      Given it is deployed
      When someone adds "theirs" to the service-deployments: {service_id: "{{web}}", image_version_id: "{{v1}}"}
      And I call refresh and preview over gRPC
      Then the preview of "release" has {deploymentId: (unknown), status: (unknown)}
      When I call refresh and up over gRPC
      Then no write is sent
      And the stack's "release" has {deploymentId: "{{theirs}}"}

  @deploy-delete-noop
  Rule: Deleting a deployment sends nothing and rolls nothing back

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
      Given the platform is set to {deploy_outcome: stuck}
      And "release.options.customTimeouts" is {create: 2s}
      When I run pulumi up, which fails
      Then the output says "is deploying: the operation timed out"
      And the stack's "release" has {status: deploying}
      When the platform is set to {deploy_outcome: healthy}
      And I run pulumi <command>
      Then the changes are {release: update status}
      And the stack's "release" has {status: healthy}

      Examples:
        | command      |
        | up --refresh |
        | up           |
