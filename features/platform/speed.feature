Feature: No needless requests, and no needless waits

  @bulk-refresh
  Rule: Many reads of a collection are answered from one listing

    Background:
      Given the environment has {AC_WAIT_SCALE: 1, PULUMI_SKIP_CHECKPOINTS: "true"}

    Scenario: 1,000 reads take at most 50 requests
      Given a program with 1000 copies of:
        """
        box{{n}}: {Machine: {name: "box{{n}}", size: small}}
        """
      And it is deployed
      When someone changes "box500" to have {size: large}
      And someone deletes "box7"
      And I run pulumi refresh --parallel 32
      Then at most 50 requests are sent
      And the stack's "box500" has {size: large}
      And the stack holds 999 resources

    @grpc
    Scenario: 3 reads take 3 requests, and a few more do not list a huge project
      Given a program with 3 copies of:
        """
        db{{n}}: {Database: {}}
        """
      And it is deployed
      And the platform has 300 more databases: {name: "other{{n}}"}
      And the page size is 2
      When I call refresh over gRPC
      Then the requests are [GET databases/*, GET databases/*, GET databases/*]
      Given a program with 8 copies of:
        """
        db{{n}}: {Database: {}}
        """
      And it is deployed
      When I call refresh over gRPC
      Then at most 20 requests are sent

    @grpc
    Scenario: Bindings, which can only be listed, share one listing from the first read on
      Given the platform has "role" among the roles: {name: readers}
      And a program with 3 copies of:
        """
        binding{{n}}: {ProjectRoleBinding: {roleId: "{{role}}", subjectType: user, subjectId: "usr_{{n}}"}}
        """
      And it is deployed
      When I call refresh over gRPC
      Then the requests are [GET role-bindings]

    @grpc
    Scenario: Rules that are imported, and so name no role, share one listing of the roles
      Given a program with 3 copies of:
        """
        role{{n}}: {ProjectRole: {}}
        reads{{n}}: {ProjectRoleRule: {roleId: "${role{{n}}.id}", permission: job.read}}
        writes{{n}}: {ProjectRoleRule: {roleId: "${role{{n}}.id}", permission: job.write}}
        """
      And it is deployed
      When I call import over gRPC
      Then the stack holds 9 resources
      And exactly 1 request is sent as "GET roles"
      And exactly 3 requests are sent as "GET roles/*/rules"

  @bulk-refresh
  Rule: A listing never gives a wrong answer

    Background:
      Given the environment has {AC_WAIT_SCALE: 1}
      And a program with 20 copies of:
        """
        box{{n}}: {Machine: {name: "box{{n}}", size: small}}
        """
      And it is deployed

    @grpc
    Scenario: What it lacks is asked for afresh
      Given the listing finds nothing
      When I call refresh over gRPC
      Then the stack holds 20 resources

    @grpc
    Scenario: So are the roles, for an imported rule whose role it lacks
      Given a program with the sample "rule"
      And it is deployed
      And the listing of the roles finds nothing
      When I call Read on ProjectRoleRule with {id: "{{rule}}"}
      Then the result has {inputs: {roleId: "{{role.id}}"}}

    @grpc
    Scenario: When it fails, single reads take over
      Given the API refuses every listing with 403
      When I call refresh over gRPC
      Then exactly 1 request is sent as "GET machines"
      And exactly 20 requests are sent as "GET machines/*"

    @grpc
    Scenario: A write ends it
      When I set "box20.size" to large
      And I call refresh and up and refresh over gRPC
      Then the stack's "box20" has {size: large}
      And exactly 2 requests are sent as "GET machines"

    @grpc
    Scenario: It lasts only so long
      Given the environment has {AC_WAIT_SCALE: 0.04}
      And one provider process serves every call from now on
      When I call refresh over gRPC
      Then at least 1 request is sent as "GET machines"
      When 1 s passes
      And I call refresh over gRPC
      Then at least 1 request is sent as "GET machines"

    @grpc
    Scenario: The look before a create does not use it
      Given the program also has:
        """
        extra: {Machine: {name: extra}}
        """
      When I call refresh and up over gRPC
      Then some request has {method: GET, query: "*name=extra"}

  @no-change-no-request
  Rule: An update with no change sends no request

    Scenario: Not even an exchange
      Given the platform accepts the bootstrap "hush-boot" as "bootstrap"
      And the environment has {AC_BOOTSTRAP_TOKEN: hush-boot}
      And a program with every resource
      And it is deployed
      When I run pulumi up --preview
      Then nothing changes
      And no request is sent

  @one-round-trip
  Rule: Many creates in one collection share one look

    Background:
      Given the environment has {AC_WAIT_SCALE: 1, PULUMI_SKIP_CHECKPOINTS: "true"}
      And a program with 100 copies of:
        """
        db{{n}}: {Database: {name: "db{{n}}"}}
        """

    Scenario: 100 creates take at most 110 requests
      Given the platform has 250 more databases: {name: "other{{n}}"}
      When I run pulumi up
      Then at most 110 requests are sent

    @grpc
    Scenario: What was there before is still not taken over, though every reply is lost
      Given the platform has "theirs" among the databases: {name: db77}
      And the reply to every create is lost
      When I call up over gRPC, which fails with FailedPrecondition
      Then the output says "it already exists, as prj_demo/database/{{theirs}}"
      And the stack holds 99 resources
      And the platform holds 100 of its databases

    @grpc
    Scenario: Nor is what this run has made under the same name
      Given I set "db99.name" to db20
      And the reply to every create is lost
      When I call up over gRPC, which fails with FailedPrecondition
      Then the stack holds 99 resources

    @grpc
    Scenario: The rules of a role that this run has just made need none
      Given a deployed program:
        """
        old: {ProjectRole: {}}
        """
      And the program also has:
        """
        new: {ProjectRole: {}}
        ofOld: {ProjectRoleRule: {roleId: "${old.id}", permission: job.read}}
        ofNew: {ProjectRoleRule: {roleId: "${new.id}", permission: job.read}}
        """
      When I call up over gRPC
      Then exactly 1 request is sent as "GET roles/*/rules"
      And exactly 1 request is sent as "GET roles/{{old}}/rules"

    @grpc
    Scenario: A secret keeps its own look
      Given a program with 20 copies of:
        """
        key{{n}}: {Secret: {key: "K{{n}}", value: hush-value}}
        """
      When I call up over gRPC
      Then exactly 20 requests are sent as "GET secrets"

  @one-round-trip
  Rule: A few creates share a look too, but do not pay for a long listing

    @grpc
    Scenario Outline: Four creates beside <others> other objects
      Given the environment has {AC_WAIT_SCALE: 1}
      And the platform has <others> more databases: {name: "other{{n}}"}
      And a program with 4 copies of:
        """
        db{{n}}: {Database: {name: "db{{n}}"}}
        """
      When I call up over gRPC
      Then exactly <looks> requests are sent as "GET databases"

      Examples:
        | others | looks |
        | 50     | 2     |
        | 350    | 5     |

  @linear-growth
  Rule: Requests grow in line with the stack

    Background:
      Given the platform has "role" among the roles: {name: readers}

    @grpc
    Scenario: A tenth of 3,000 bindings are gone
      Given the environment has {AC_WAIT_SCALE: 0.5}
      And a program with 3000 copies of:
        """
        binding{{n}}: {ProjectRoleBinding: {roleId: "{{role}}", subjectType: user, subjectId: "usr_{{n}}"}}
        """
      And it is deployed
      When someone deletes "binding*0"
      And I call refresh over gRPC
      Then the stack holds 2700 resources
      And at most 120 requests are sent

    @grpc
    Scenario: Rules are imported from 200 roles, at 150 ms
      Given the environment has {AC_WAIT_SCALE: 1}
      And a deployed program with 200 copies of:
        """
        role{{n}}: {ProjectRole: {}}
        rule{{n}}: {ProjectRoleRule: {roleId: "${role{{n}}.id}", permission: job.read}}
        """
      And replies take 150 ms
      When I call import over gRPC
      Then the stack holds 400 resources
      And at most 220 requests are sent

    @grpc
    Scenario: Listing every role's rules takes longer than a listing lasts, and still serves all
      Given the environment has {AC_WAIT_SCALE: 0.35}
      And a deployed program with 17 copies of:
        """
        role{{n}}: {ProjectRole: {}}
        rule{{n}}: {ProjectRoleRule: {roleId: "${role{{n}}.id}", permission: job.read}}
        """
      And replies take 2 s
      When I call import over gRPC
      Then the stack holds 34 resources
      And exactly 18 requests are sent as "GET roles/*/rules"

    Scenario: A service has 5,000 old deployments
      Given the platform has "web" among the services: {name: web, type: web}
      And old deployments stay healthy
      And the platform has 5000 more service-deployments: {service_id: "{{web}}", image_version_id: imgv_ba5eba5eba5eba5e}
      And a program with the sample "deployment"
      And I set "deployment.serviceId" to "{{web}}"
      When I run pulumi up
      # One before the deployment, and one that shows that it is the one that runs.
      Then exactly 2 requests are sent as "GET service-deployments"
      When I run pulumi refresh
      Then exactly 1 request is sent as "GET service-deployments*"

    @grpc
    Scenario: A secret of 1 MB has to be masked
      Given a program:
        """
        key: {Secret: {key: BIG, value: "hush{{1000000 letters}}"}}
        """
      And the API refuses the put with 400 too_long: "hush{{3000 letters}} is too long"
      When I call up over gRPC, which fails with InvalidArgument
      Then the output says "400 too_long: [secret]"

  @linear-growth
  Rule: Where lists ignore their filters, no create or delete reads a whole list for itself

    Background:
      # With pages this short, a whole list takes 60 requests.
      Given lists ignore their filters
      And the page size is 5
      And deletes are only accepted, and take 5 ms
      And new objects show in reads after 20 ms
      And replies to updates have no body
      And the platform has "role" among the roles: {name: readers}

    @grpc
    Scenario Outline: 100 more <collection> beside 300 others
      Given the platform has 300 more <collection>: {<theirs>}
      And a program with 100 copies of:
        """
        it{{n}}: {<ours>}
        """
      When I call up over gRPC
      Then at most 1600 requests are sent
      And at most 7000 rows are listed
      When I call destroy over gRPC
      Then at most 1600 requests are sent
      And at most 7000 rows are listed

      Examples:
        | collection           | theirs                                                        | ours                                                                                |
        | secrets              | key: "O{{n}}", value: hush-other                              | Secret: {key: "K{{n}}", value: hush-value}                                          |
        | agent-configurations | name: "other{{n}}", provider: codex                           | AgentConfiguration: {provider: codex}                                               |
        | role-bindings        | role_id: "{{role}}", subject_type: user, subject_id: "o{{n}}" | ProjectRoleBinding: {roleId: "{{role}}", subjectType: user, subjectId: "usr_{{n}}"} |

    @grpc
    Scenario Outline: Deletes of <collection> that begin together do not each pay to learn that the list is long
      Given the page size is 100
      And replies take 50 ms
      And the platform has 300 more <collection>: {<theirs>}
      And a deployed program with 8 copies of:
        """
        it{{n}}: {<ours>}
        """
      When I call destroy over gRPC
      Then at most <rows> rows are listed

      Examples: One delete reads the first page, or with no route for one object the whole list, three times at most
        | collection    | theirs                                                        | ours                                                                                | rows |
        | databases     | name: "other{{n}}"                                            | Database: {}                                                                        | 120  |
        | role-bindings | role_id: "{{role}}", subject_type: user, subject_id: "o{{n}}" | ProjectRoleBinding: {roleId: "{{role}}", subjectType: user, subjectId: "usr_{{n}}"} | 930  |

    @grpc
    Scenario: 100 images and their deployments, beside 300 old builds and deployments
      Given the platform has "web" among the services: {name: web, type: web}
      And the platform has 300 more image-versions: {image_id: img_other, status: ready}
      And the platform has 300 more service-deployments: {service_id: "{{web}}", image_version_id: imgv_ba5eba5eba5eba5e}
      And the page size is 20
      And a program with 100 copies of:
        """
        image{{n}}: {Image: {sourceType: registry, registryRef: "registry.test/app:1"}}
        web{{n}}: {Service: {type: web}}
        release{{n}}: {ServiceDeploymentResource: {serviceId: "${web{{n}}.id}", imageVersionId: "${image{{n}}.latestVersionId}"}}
        """
      When 300 ms pass
      And I call up over gRPC
      Then at most 1000 requests are sent as "GET image-versions"
      And at most 1000 requests are sent as "GET service-deployments"

    @grpc
    Scenario: Someone's secret at the far end of the list is not overwritten, also with no route for one secret
      Given the platform has "theirs" among the secrets: {key: KEY, value: hush-theirs}
      And the platform has 20 more secrets: {key: "O{{n}}", value: hush-other}
      And a program:
        """
        ours: {Secret: {key: KEY, value: hush-ours}}
        """
      When I call up over gRPC, which fails with FailedPrecondition
      Then no write is sent
      When the API refuses every read of one of the secrets with 404 route_not_found
      And I call up over gRPC, which fails with FailedPrecondition
      Then no write is sent

    @grpc
    Scenario: An object at the far end of the list is not gone, though there is no route for one object
      Given a program with the sample "db"
      And it is deployed
      And the platform has 20 more databases: {name: "other{{n}}"}
      When 50 ms pass
      And the API refuses every read of one of the databases with 404 route_not_found
      And I call refresh over gRPC
      Then the stack holds 1 resource

    @grpc
    Scenario: A binding that takes long to go is waited for, in a long list too
      Given the platform has 20 more role-bindings: {role_id: "{{role}}", subject_type: user, subject_id: "o{{n}}"}
      And a deployed program with 20 copies of:
        """
        binding{{n}}: {ProjectRoleBinding: {roleId: "{{role}}", subjectType: user, subjectId: "usr_{{n}}"}}
        """
      And deletes are only accepted, and take 300 ms
      When I call destroy over gRPC
      Then the platform holds 20 of its role-bindings

  @no-idle-wait
  Rule: A grace period is waited out only where there is cause for doubt

    @grpc
    Scenario: Where the map says that reads never lag, a new secret waits for nothing
      # The built-in grace period would now be 40 s.
      Given the environment has {AC_WAIT_SCALE: 8}
      And the map is "reads.grace_period_seconds = 0"
      And a program with the sample "secret"
      And I set "secret.options.timeout" to 20
      When I call up over gRPC
      Then the platform is as the program says

    @grpc
    Scenario: Where the map says that reads lag for longer, a secret that does not show yet is not overwritten
      # At this scale the built-in grace period is 0.25 s, and the map's is 2 s.
      Given the map is "reads.grace_period_seconds = 40"
      And new objects show in reads after 1.5 s
      And the platform has "theirs" among the secrets: {key: KEY, value: hush-theirs}
      And a program:
        """
        ours: {Secret: {key: KEY, value: hush-ours}}
        """
      When I call up over gRPC, which fails with FailedPrecondition
      Then the platform's "theirs" has {value: hush-theirs}

    Scenario: Shipping a new image to a stack at rest
      Given a deployed program:
        """
        app: {Image: {sourceType: registry, registryRef: "registry.test/app:1"}}
        web: {Service: {type: web}, options: {dependsOn: ["${app}"]}}
        release: {ServiceDeploymentResource: {serviceId: "${web.id}", imageVersionId: "${app.latestVersionId}"}}
        """
      # A grace period is now 40 s, so a step that waited for one would run out of its time.
      When the environment has {AC_WAIT_SCALE: 8}
      And I set "app.options.customTimeouts" to {update: 25s}
      And I set "release.options.customTimeouts" to {create: 25s}
      And I set "app.registryRef" to registry.test/app:2
      And I run pulumi up
      Then "web" runs what was built from {registry_ref: "registry.test/app:2"}

    @grpc
    Scenario: Someone's build from just before ours shows first, and is not taken for it
      Given a deployed program:
        """
        app: {Image: {sourceType: registry, registryRef: "registry.test/app:1"}}
        """
      And the environment has {AC_WAIT_SCALE: 0.4}
      And new objects show in reads after 500 ms
      And the platform has "theirs" among the image-versions: {image_id: "{{app}}", status: ready}
      When 350 ms pass
      And I set "app.registryRef" to registry.test/app:2
      And I call up over gRPC
      Then the platform is as the program says
