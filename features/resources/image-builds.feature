Feature: Images take time to build

  Background:
    Given builds take 300 ms
    And a program:
      """
      image: {Image: {name: "{{unique}}-shop", sourceType: registry, registryRef: "registry.test/shop:1"}}
      web: {Service: {name: "{{unique}}-web", type: web}, options: {dependsOn: ["${image}"]}}
      release: {ServiceDeploymentResource: {serviceId: "${web.id}", imageVersionId: "${image.latestVersionId}"}}
      """

  @build-wait
  Rule: A write waits for the build that it starts, and never gives an older version

    Scenario: The first version, then a second
      Given builds take 1.5 s
      When I run pulumi up
      Then the output says "build {{image.latestVersionId}} is building*created (*) build {{image.latestVersionId}} is ready"
      And "web" runs what was built from {registry_ref: "registry.test/shop:1"}
      When I set "image.registryRef" to registry.test/shop:2
      And I run pulumi up
      Then "web" runs what was built from {registry_ref: "registry.test/shop:2"}

    @both-engines
    Scenario: A failed build fails each update, with or without a refresh, until a build succeeds
      Given builds fail
      When I run pulumi up, which fails
      Then the output says "build imgv_* has failed: *hint: the next `pulumi up` builds again"
      When I run pulumi up --refresh, which fails
      Then the writes are [PATCH images/*]
      When builds succeed
      And I run pulumi up
      Then "web" runs what was built from {registry_ref: "registry.test/shop:1"}

    @grpc
    Scenario Outline: A change whose build fails leaves the old version running, and then <command> fails too
      Given it is deployed
      When builds fail
      And I set "image.registryRef" to registry.test/shop:2
      And I call up over gRPC, which fails with FailedPrecondition
      Then the stack's "image" has {latestVersionId: ""}
      When I call <command> over gRPC, which fails with FailedPrecondition
      Then "web" runs what was built from {registry_ref: "registry.test/shop:1"}
      When the platform has "mended" among the image-versions: {image_id: "{{image}}", status: ready}
      And I call <command> over gRPC
      Then no request has {method: PATCH}
      And the stack's "release" has {imageVersionId: "{{mended}}"}

      Examples:
        | command        |
        | up             |
        | refresh and up |

    @grpc
    Scenario: A failure stands where a second write starts no build
      Given builds fail
      And I call up over gRPC, which fails
      When no write starts a build
      And I remove "release"
      And I call up over gRPC, which fails with FailedPrecondition
      Then the output says "has failed"

    @grpc
    Scenario: A build that outlasts its time-out is recorded, and waited for again
      Given builds take 3 s
      And I set "image.options.timeout" to 1
      When I call up over gRPC, which fails with DeadlineExceeded
      Then the output says "is building: the operation timed out*`customTimeouts`"
      When I remove "image.options.timeout"
      And I call refresh and up over gRPC
      Then the platform holds 1 of its image-versions
      And "web" runs what was built from {registry_ref: "registry.test/shop:1"}

    @grpc
    Scenario: The wait lasts 20 minutes, and not 22
      # At this scale a minute is 0.12 s.
      Given the environment has {AC_WAIT_SCALE: 0.002}
      And builds take 2.7 s
      When I call up over gRPC, which fails with DeadlineExceeded
      Then it has waited at least 2.4 s

    @grpc
    Scenario: Ctrl-C ends it
      Given builds never finish
      When I call up over gRPC and cancel once the API has received "GET image-versions", which fails with Cancelled
      Then the stack's "image" has {imageId: img_*, latestVersionId: ""}

    @grpc
    Scenario Outline: A version from outside that state does not know is not taken for ours, though <behaviour>
      Given it is deployed
      And <behaviour>
      And the platform has "theirs" among the image-versions: {image_id: "{{image}}", status: ready}
      When I set "image.registryRef" to registry.test/shop:2
      And I call up over gRPC
      Then "web" runs what was built from {registry_ref: "registry.test/shop:2"}

      Examples:
        | behaviour                              |
        | lists start with the oldest            |
        | lists ignore their filters             |
        | new objects show in reads after 150 ms |

    @grpc
    Scenario: A change that went through unrecorded is still waited for after a refresh
      Given it is deployed
      And builds take 1 s
      And the reply to the update is lost in a 500
      When I set "image.registryRef" to registry.test/shop:2
      And I call up over gRPC, which fails
      And I call refresh and up over gRPC
      Then "web" runs what was built from {registry_ref: "registry.test/shop:2"}

    @grpc
    Scenario: Someone else's failed build of the same source is not ours to repeat
      Given it is deployed
      And the platform has "newer" among the image-versions: {image_id: "{{image}}", status: ready}
      And the platform has "broken" among the image-versions: {image_id: "{{image}}", status: failed}
      When I call refresh over gRPC
      Then the stack's "image" has {latestVersionId: "{{newer}}"}
      When I call up over gRPC
      Then no request has {method: PATCH}

    @grpc
    Scenario: Where the platform starts no build, whatever needs the version says so
      Given it is deployed
      When no write starts a build
      And I set "image.registryRef" to registry.test/shop:2
      And I call up over gRPC, which fails with InvalidArgument
      Then the output says "warning: the platform started no build, so latestVersionId is empty"
      And the output says "imageVersionId must be*empty until the platform has built a version since its last change"
      When I call refresh and up over gRPC, which fails with InvalidArgument
      Then no write is sent
      When the platform has "built" among the image-versions: {image_id: "{{image}}", status: ready}
      And I call refresh and up over gRPC
      Then the stack's "release" has {imageVersionId: "{{built}}"}

    @grpc
    Scenario: There, an image that nothing needs is no failure
      Given no write starts a build
      And I remove "release"
      When I call up over gRPC
      Then the stack's "image" has {latestVersionId: ""}

    @grpc
    Scenario: A lost reply makes the update build twice, and the version is that of the last build
      Given builds take 0 s
      And I remove "release"
      And I remove "web"
      And it is deployed
      And new objects show in reads after 200 ms
      And the reply to the update is lost in a 503, which asks for a wait of 1 s
      When I set "image.registryRef" to registry.test/shop:2
      And I call up over gRPC
      Then the platform holds 3 of its image-versions
      When I note "{{image.latestVersionId}}" as "built"
      And 200 ms pass
      And I call refresh over gRPC
      Then the stack's "image" has {latestVersionId: "{{built}}"}

    @grpc
    Scenario: On a platform that builds at once, the versions are asked once for the build
      Given builds take 0 s
      And I remove "release"
      And I remove "web"
      When I call up over gRPC
      Then the requests are [GET images, POST images, GET image-versions]
      When I set "image.registryRef" to registry.test/shop:2
      And I call up over gRPC
      Then the requests are [GET images/*, GET image-versions, PATCH images/*, GET image-versions]
