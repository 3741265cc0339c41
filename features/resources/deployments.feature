Feature: Deployments

  Background:
    Given a program:
      """
      v1: {Image: {name: "{{unique}}-1", sourceType: registry, registryRef: "registry.test/app:1"}}
      v2: {Image: {name: "{{unique}}-2", sourceType: registry, registryRef: "registry.test/app:2"}}
      web: {Service: {name: "{{unique}}-web", type: web}, options: {dependsOn: ["${v1}", "${v2}"]}}
      release: {ServiceDeploymentResource: {serviceId: "${web.id}", imageVersionId: "${v1.latestVersionId}"}}
      """

  @deploy-wait
  Rule: The wait for a deployment ends by itself, and polls ever more slowly

    @grpc @portable @both-platforms
    Scenario: A first version, then another
      When I call up over gRPC
      Then the platform's "release" has {status: healthy, image_version_id: "{{v1.latestVersionId}}"}
      When I set "release.imageVersionId" to "${v2.latestVersionId}"
      And I call up over gRPC
      Then the changes are {release: replace imageVersionId}
      And the platform's "release" has {status: healthy, image_version_id: "{{v2.latestVersionId}}"}
      And the stack's "release" has {status: healthy}
      When I call destroy over gRPC

    @grpc
    Scenario: With no custom time-out, the wait ends by itself
      Given deployments never finish
      And the environment has {AC_WAIT_SCALE: 0.002}
      When I call up over gRPC, which fails with DeadlineExceeded
      Then the output has "is pending" once
      And the output says "is deploying: the operation timed out*`customTimeouts`"

    @grpc
    Scenario: Polls come ever more slowly
      Given deployments never finish
      # At this scale the first pace would make 160 polls.
      And the environment has {AC_WAIT_SCALE: 0.05}
      And I set "release.options.timeout" to 2
      When I call up over gRPC, which fails with DeadlineExceeded
      Then at most 40 requests are sent as "GET service-deployments/*"

    @grpc
    Scenario Outline: A poll that finds it <status>
      Given a poll finds the deployment <status>
      When I call up over gRPC, which fails with FailedPrecondition
      Then the output says "deployment dep_1 <message>"

      Examples:
        | status     | message                                          |
        | superseded | is superseded: a later deployment took its place |
        | failed     | has failed: the API gave no reason               |

  @deploy-idempotent
  Rule: Nothing is deployed again, unless the version or the triggers differ from what runs

    @both-engines @both-platforms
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

    @both-platforms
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
    Scenario: If the platform deploys the same version again, state follows it, and that is no drift
      Given it is deployed
      When the platform has "theirs" among the service-deployments: {service_id: "{{web}}", image_version_id: "{{v1.latestVersionId}}"}
      And I call refresh and up over gRPC
      Then nothing changes
      And the stack's "release" has {deploymentId: "{{theirs}}", status: healthy}

    @both-engines
    Scenario: A trigger that changed in the failed update makes going back deploy again
      Given the program also has:
        """
        token: {Secret: {key: TOKEN, value: hush-old}}
        """
      And I set "release.triggers" to {token: "${token.value}"}
      And it is deployed
      When deployments fail
      And I set "token.value" to hush-new
      And I set "release.imageVersionId" to "${v2.latestVersionId}"
      And I run pulumi up, which fails
      And deployments succeed
      And I set "release.imageVersionId" to "${v1.latestVersionId}"
      And I run pulumi up
      Then "web" runs what was built from {registry_ref: "registry.test/app:1"}
      And "web" runs with the secrets {TOKEN: hush-new}

    @grpc
    Scenario Outline: Ours becomes <status>, so an earlier one runs that began with other triggers
      Given old deployments stay healthy
      And the program also has:
        """
        token: {Secret: {key: TOKEN, value: hush-old}}
        """
      And I set "release.triggers" to {token: "${token.value}"}
      And it is deployed
      When I set "token.value" to hush-new
      And I set "release.imageVersionId" to "${<version>.latestVersionId}"
      And I call up over gRPC
      And someone changes "release" to have {status: <status>}
      And I set "release.imageVersionId" to "${v1.latestVersionId}"
      And I call refresh and up over gRPC
      Then "web" runs with the secrets {TOKEN: hush-new}

      Examples:
        | version | status     |
        | v1      | superseded |
        | v1      | failed     |
        | v2      | superseded |

    @grpc
    Scenario Outline: Triggers that did not change make going back deploy nothing, with <command>
      Given I set "release.triggers" to {token: hush-same}
      And it is deployed
      When deployments fail
      And I set "release.imageVersionId" to "${v2.latestVersionId}"
      And I call up over gRPC, which fails
      And I go back to the program from before
      And I call <command> over gRPC
      Then no write is sent

      Examples:
        | command        |
        | up             |
        | refresh and up |

    @grpc
    Scenario: With triggers and nothing to compare them with, it deploys
      Given it is deployed
      When I rename "release" to "again" in the program
      And I set "again.triggers" to {round: 1}
      And I call up over gRPC
      Then the writes are [POST services/*/deploy]

    @grpc
    Scenario: One that timed out and then became healthy is not deployed again
      Given it is deployed
      When deployments take 400 ms
      And I set "release.triggers" to {round: 2}
      And I set "release.options.timeout" to 0.2
      And I call up over gRPC, which fails with DeadlineExceeded
      And 400 ms pass
      And I remove "release.options.timeout"
      And I call up over gRPC
      Then no write is sent
      And the platform is as the program says

  @deploy-url
  Rule: A deployment has its service's URL, as it is once the deployment is healthy

    Background:
      Given some fields are null until later

    @both-platforms
    Scenario: The first update can export it
      Given the program also has:
        """
        outputs: {url: "${release.serviceUrl}"}
        """
      When I run pulumi up
      Then the stack's outputs have {url: "https://*.agentcloud.test"}

    @grpc
    Scenario: A refresh follows it
      Given it is deployed
      When someone changes "web" to have {service_url: "https://moved.test"}
      And I call refresh and preview over gRPC
      Then nothing changes
      When I call refresh over gRPC
      Then the stack's "release" has {serviceUrl: "https://moved.test"}

    @grpc
    Scenario: One that is made from a secret name is secret
      Given I set "web.name" to hush1
      And it is deployed
      And someone changes "web" to have {service_url: "https://hush1.test"}
      When I set "release.triggers" to {round: 2}
      And I call refresh and up over gRPC
      Then the stack's "release" has {serviceUrl: (secret)}

    @grpc
    Scenario: One that only starts as a secret does is not secret
      Given the program also has:
        """
        hook: {Secret: {key: HOOK, value: {fn::secret: "https://hooks.example.test/T000"}}}
        """
      When I call up over gRPC
      Then the stack's "release" has {serviceUrl: "https://*.agentcloud.test"}

  @partial-state
  Rule: A deployment that timed out is recorded, and the next update finishes it

    @both-engines
    Scenario Outline: It is still deploying when its time is up, and then <command> finishes it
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

  @current-deployment
  Rule: Going back to an earlier version deploys it

    Background:
      Given old deployments stay healthy

    @grpc
    Scenario: A, then B, then A again
      Given it is deployed
      When I set "release.imageVersionId" to "${v2.latestVersionId}"
      And I call up over gRPC
      And I set "release.imageVersionId" to "${v1.latestVersionId}"
      And I call up over gRPC
      Then "web" runs what was built from {registry_ref: "registry.test/app:1"}

    @grpc @waive-empty-preview:after-a-refresh-a-tie-deploys-again
    Scenario Outline: A, B and A again, where <order> and <behaviour>
      Given <order>
      And <behaviour>
      And it is deployed
      When I set "release.imageVersionId" to "${v2.latestVersionId}"
      And I call up over gRPC
      Then the platform is as the program says
      When I set "release.imageVersionId" to "${v1.latestVersionId}"
      And I call up over gRPC
      Then the platform is as the program says

      Examples:
        | order                       | behaviour                        |
        | lists start with the oldest | the page size is 1               |
        | lists start with the oldest | times are rounded down to 3600 s |
        | the page size is 1          | times are rounded down to 3600 s |

    Scenario Outline: Someone's later deployment ends first, and old ones <fate>
      Given it is deployed
      And old deployments <fate>
      And deployments never finish
      When I set "release.triggers" to {round: 2}
      And I start pulumi up
      And the API has received "GET service-deployments/*"
      And deployments succeed
      And the platform has "theirs" among the service-deployments: {service_id: "{{web}}", image_version_id: "{{v2.latestVersionId}}"}
      And the deployment that is under way ends as <status>
      Then the command ends, which fails
      And the output says "{{theirs}} took its place, so the service runs {{v2.latestVersionId}}"
      When I run pulumi up
      Then the platform is as the program says

      Examples:
        | fate           | status     |
        | stay healthy   | healthy    |
        | are superseded | superseded |

    @grpc
    Scenario: If the list cannot be had when the wait ends, that is no success
      Given it is deployed
      And the API refuses every listing of the service-deployments after the create with 403
      When I set "release.imageVersionId" to "${v2.latestVersionId}"
      And I call up over gRPC, which fails with PermissionDenied
      Then the output says "is healthy, but a later one may have taken its place"
      When I call refresh and up over gRPC
      Then no write is sent
      And the platform is as the program says

    Scenario: After a rollback from outside, an update of triggers says which version runs and which will
      Given it is deployed
      And the platform has "theirs" among the service-deployments: {service_id: "{{web}}", image_version_id: "{{v2.latestVersionId}}"}
      When I set "release.triggers" to {round: 2}
      And I run pulumi preview
      Then the output says "This will redeploy {{v1.latestVersionId}}. If someone has deployed another version since, it will be replaced. Add --refresh to check."
      When I run pulumi preview --refresh
      Then the output says "warning: a deployment from outside Pulumi has given the service {{v2.latestVersionId}}, and this update deploys {{v1.latestVersionId}} again"
      When I run pulumi up
      Then the output says "warning: a deployment from outside Pulumi has given the service {{v2.latestVersionId}}"

    @grpc
    Scenario Outline: B times out but goes on, and <behaviour>
      Given the environment has {AC_WAIT_SCALE: 0.2}
      And it is deployed
      And <behaviour>
      When deployments take 3 s
      And I set "release.options.timeout" to 0.7
      And I set "release.imageVersionId" to "${v2.latestVersionId}"
      And I call up over gRPC, which fails with DeadlineExceeded
      And deployments take 0 s
      And I remove "release.options.timeout"
      And I set "release.imageVersionId" to "${v1.latestVersionId}"
      And I call up over gRPC
      And 3 s pass
      Then "web" runs what was built from {registry_ref: "registry.test/app:1"}

      Examples:
        | behaviour                              |
        | lists ignore their filters             |
        | lists start with the oldest            |
        | new objects show in reads after 900 ms |

    @grpc
    Scenario Outline: A refresh reports one that is no longer current as superseded, though <behaviour>
      Given it is deployed
      And <behaviour>
      And the platform has 3 more service-deployments: {service_id: "{{web}}", image_version_id: "{{v2.latestVersionId}}"}
      And the page size is 2
      When I call refresh over gRPC
      Then the stack's "release" has {status: superseded}
      When I call List on ServiceDeploymentResource with {}
      Then the result has {count: 1}
      When I call up over gRPC
      Then "web" runs what was built from {registry_ref: "registry.test/app:1"}

      Examples:
        | behaviour                   |
        | lists ignore their filters  |
        | lists start with the oldest |

    @grpc
    Scenario: A refresh of many finds the superseded one from one listing
      Given a deployed program with 12 copies of:
        """
        web{{n}}: {Service: {type: web}}
        release{{n}}: {ServiceDeploymentResource: {serviceId: "${web{{n}}.id}", imageVersionId: "${v1.latestVersionId}"}}
        """
      When the platform has "theirs" among the service-deployments: {service_id: "{{web9}}", image_version_id: "{{v2.latestVersionId}}"}
      And I call refresh and preview over gRPC
      Then the changes are {release9: update status}
      And at most 5 requests are sent as "GET service-deployments*"

  @triggers
  Rule: A change of triggers deploys or builds again

    @both-engines
    Scenario: A secret among a deployment's, and a commit among an image's
      Given I set "release.triggers" to {key: hush-one}
      And I set "v2.triggers" to {commit: abc}
      And it is deployed
      When I set "release.triggers" to {key: hush-two}
      And I set "v2.triggers" to {commit: def}
      And I run pulumi up
      Then the changes are {release: update triggers, v2: update triggers}
      And the platform holds 2 of its service-deployments
      And the platform holds 3 of its image-versions
      And no request mentions "triggers"

    @grpc
    Scenario Outline: If that update fails, <command> tries again
      Given it is deployed
      When deployments fail
      And I set "release.triggers" to {round: 2}
      And I call up over gRPC, which fails
      And deployments succeed
      And I call <command> over gRPC
      Then the writes are [POST services/*/deploy]
      And the stack's "release" has {status: healthy, triggers: {round: 2}}

      Examples:
        | command        |
        | up             |
        | refresh and up |

    @grpc
    Scenario: Going back to the running version deploys it too, if a trigger has changed
      Given it is deployed
      When deployments fail
      And I set "release.imageVersionId" to "${v2.latestVersionId}"
      And I call up over gRPC, which fails
      And deployments succeed
      And I set "release.imageVersionId" to "${v1.latestVersionId}"
      And I set "release.triggers" to {round: 2}
      And I call up over gRPC
      Then the writes are [POST services/*/deploy]

    Scenario: A forced replacement that finds the version running says what to do instead
      Given it is deployed
      When I run pulumi up --replace '**::release'
      Then the output says "warning: the service runs this version already, so nothing was deployed; to deploy it again, change `triggers`"
      And no write is sent

  @failure-logs
  Rule: A deployment's error ends with what the service logged since it began

    Background:
      Given I call up over gRPC
      And the platform has 1 more logs: {resource_type: service, resource_id: "{{web}}", timestamp: "2020-01-01T00:00:00Z", message: long ago}
      And the platform has 25 more logs: {resource_type: service, resource_id: "{{web}}", timestamp: "2999-01-01T00:00:00Z", message: "line {{n}} with hush-the-token"}
      And I set "release.imageVersionId" to "${v2.latestVersionId}"

    @grpc
    Scenario: The last 20 lines of one that timed out, masked
      Given deployments never finish
      And lists ignore their filters
      And I set "release.options.timeout" to 1
      When I call up over gRPC, which fails with DeadlineExceeded
      Then the output says "timed out*`customTimeouts`*The service's last log lines:*  line 6 with [secret]*  line 25 with [secret]"
      And the output has "  line 6 with" once
      And the output does not say "line 5 "
      And the output does not say "long ago"

    @grpc
    Scenario: If they cannot be had, the error stands without them
      Given deployments fail
      And the API refuses every read of the logs with 403
      When I call up over gRPC, which fails with FailedPrecondition
      Then the error is:
        """
        cannot create ServiceDeploymentResource "release" in prj_demo: deployment {{release}} has failed: the health check never passed
        hint: the next `pulumi up` deploys again
        """

  @failure-logs
  Rule: Pulumi shows those lines

    Scenario: For a deployment that fails
      Given the platform has "svc" among the services: {name: logged, type: web}
      And the platform has 1 more logs: {resource_type: service, resource_id: "{{svc}}", timestamp: "2999-01-01T00:00:00Z", message: "panic: no PORT"}
      And I set "release.serviceId" to "{{svc}}"
      And deployments fail
      When I run pulumi up, which fails
      Then the output says "has failed: the health check never passed*The service's last log lines:*panic: no PORT"
