Feature: A platform where work takes time, and reads lag

  @ready-wait
  Rule: A database and a machine are waited for until they have settled

    Background:
      Given a program:
        """
        db: {Database: {name: orders}}
        box: {Machine: {name: box, size: small}}
        """

    Scenario: On a create, with progress on the way
      Given provisioning takes 1 s
      When I run pulumi up
      Then the output says "database {{db}} is provisioning*created (*) database {{db}} is ready"
      And the stack's "box" has {status: running}

    @grpc
    Scenario: On a machine's update, though reads still show it as it was
      Given it is deployed
      And provisioning takes 400 ms
      And changes show in reads after 100 ms
      When I set "box.size" to large
      And I call up over gRPC
      Then the stack's "box" has {size: large, status: running}
      And it has waited at least 400 ms

    Scenario: One that fails fails each update, and is never replaced by itself
      Given provisioning fails
      And I remove "box"
      When I run pulumi up, which fails
      Then the output says "database {{db}} is failed: *never replaces it by itself"
      When I run pulumi up --refresh, which fails
      Then no write is sent
      When someone changes "db" to have {status: ready}
      And I run pulumi up
      Then no write is sent
      And the stack's "db" has {status: ready}

    @grpc
    Scenario Outline: One that outlasts its time-out is recorded, and <command> waits again
      Given provisioning takes 3 s
      And I set "db.options.timeout" to 1
      And I remove "box"
      When I call up over gRPC, which fails with DeadlineExceeded
      Then the stack's "db" has {status: provisioning}
      When I remove "db.options.timeout"
      And I call <command> over gRPC
      Then no write is sent
      And the stack's "db" has {status: ready}

      Examples:
        | command        |
        | up             |
        | refresh and up |

    @grpc
    Scenario: The wait lasts 20 minutes, and not 22
      # At this scale a minute is 0.12 s.
      Given the environment has {AC_WAIT_SCALE: 0.002}
      And provisioning takes 2.7 s
      When I call up over gRPC, which fails with DeadlineExceeded
      Then it has waited at least 2.4 s

    @grpc
    Scenario: A word that the map does not know fails the update, until the map lists it
      Given the environment has {AC_WAIT_SCALE: 0.005}
      And provisioning fails
      And failed work is called hibernating
      When I call up over gRPC, which fails with FailedPrecondition
      Then the stack's "db" has {status: hibernating}
      When I call refresh and up over gRPC, which fails with FailedPrecondition
      And the map is:
        """
        statuses.settled = ["hibernating"]
        """
      And I call up over gRPC
      Then the platform holds exactly what the stack does

    @grpc
    Scenario: A service and a Slack connection are not waited for
      Given the program also has:
        """
        web: {Service: {name: web, type: web}}
        slack: {SlackConnection: {name: help, botToken: hush-bot}}
        """
      And it is deployed
      When someone changes "web" to have {status: pending}
      And someone changes "slack" to have {status: pending}
      And I set "web.port" to 81
      And I set "slack.botToken" to hush-rotated
      And I call up over gRPC
      Then exactly 2 writes are sent
      # Each update reads its object once, before it writes.
      And exactly 4 requests are sent

  @delete-wait
  Rule: A delete that is only accepted is waited for

    Background:
      Given deletes are only accepted, and take 1 s

    Scenario: A replacement that keeps its name
      Given a deployed program:
        """
        web: {Service: {name: web, type: web}}
        """
      And I note "{{web}}" as "old"
      When I set "web.type" to function
      And I run pulumi up
      Then the output says "{{old}} is being deleted"
      And the writes are [DELETE services/*, POST services]
      And the platform holds exactly what the stack does

    @grpc
    Scenario: Nothing of any type is left when destroy ends
      Given a program with every resource
      And it is deployed
      When I call destroy over gRPC
      Then the platform holds exactly what the stack does

    @grpc
    Scenario Outline: A <type> that is on its way out is absent, and a create waits for its name
      Given a deployed program:
        """
        it: {<type>: {name: kept<inputs>}}
        """
      And I note "{{it}}" as "old"
      And the reply to the delete is lost in a 500
      And the API refuses every read after the delete with 403
      And I call destroy over gRPC, which fails
      When I call refresh over gRPC
      Then the stack no longer holds "it"
      When I call up over gRPC
      Then "{{it}}" differs from "{{old}}"
      And the platform holds exactly what the stack does

      Examples:
        | type            | inputs               |
        | Database        |                      |
        | Service         | , type: web          |
        | SlackConnection | , botToken: hush-bot |

    @grpc
    Scenario: Ctrl-C ends the wait, and the delete that was accepted counts as done
      Given a program with the sample "db"
      And it is deployed
      And deletes are only accepted, and take 600 s
      When I call destroy over gRPC and cancel once the API has received "GET databases/*"
      Then the output says "warning: the API has accepted the delete of {{db}}, so it counts as done"
      And the stack holds 0 resources

  @patient-wait
  Rule: A wait outlasts bad polls, and ends at once on a failure

    Background:
      Given a program with the sample "deployment"

    Scenario: The first poll finds nothing, and then the API is down
      Given the API refuses the read of one of the service-deployments with 404 not_found
      And the API refuses the next 10 reads of one of the service-deployments with 500
      When I run pulumi up
      Then the stack's "deployment" has {status: healthy}

    @grpc
    Scenario Outline: Every wait outlasts <fault>
      Given a program with the sample "db"
      And builds take 200 ms
      And provisioning takes 200 ms
      And the API refuses the next 3 reads of one of the databases with <status>
      And the API refuses the next 3 reads of one of the service-deployments with <status>
      When I call up over gRPC
      Then the stack's "db" has {status: ready}
      And the stack's "deployment" has {status: healthy}

      Examples:
        | fault      | status |
        | not found  | 404    |
        | a refusal  | 403    |

    @grpc
    Scenario: A refusal that lasts ends it, and state keeps the deployment
      Given the API refuses every read of one of the service-deployments with 403 forbidden
      When I call up over gRPC, which fails with PermissionDenied
      Then the output says "deployment {{deployment}} is pending: the API answered 403 forbidden"

    @grpc
    Scenario Outline: <work> in the word <word>
      Given a program with the sample "db"
      And <work>
      And failed work is called <word>
      When I call up over gRPC, which fails with FailedPrecondition
      Then the output says "<what> * is <word>: "

      Examples:
        | work               | word         | what       |
        | deployments fail   | canceled     | deployment |
        | builds fail        | build_failed | build      |
        | provisioning fails | error        | database   |

    @grpc
    Scenario: A 409 that only says "busy" is retried, for longer than a failure is
      Given the environment has {AC_WAIT_SCALE: 0.01}
      And an object is busy for 1 s after a write
      When I call up and destroy over gRPC
      Then some request has {status: 409, reply: {error_code: busy}}
      And the output says "progress: waiting, as the API answered 409 busy*progress: the API has answered"

  @lagging-reads
  Rule: While new objects do not show in reads, nothing is doubled, orphaned or dropped

    Background:
      # At this scale the provider allows for a lag of 1 s.
      Given the environment has {AC_WAIT_SCALE: 0.2}
      And new objects show in reads after 900 ms

    @grpc @waive-empty-preview:it-would-outlast-the-lag
    Scenario: A change is taken back at once, with a refresh that still sees the old value
      Given new objects show in reads after 0 ms
      And changes show in reads after 900 ms
      And a deployed program:
        """
        web: {Service: {type: web, port: 80}}
        """
      When I set "web.port" to 81
      And I call up over gRPC
      And I set "web.port" to 80
      And I call refresh and up over gRPC
      Then the platform is as the program says

    @grpc
    Scenario: Someone's secret that does not show yet is not overwritten
      Given the platform has "theirs" among the secrets: {key: KEY, value: hush-theirs}
      And a program:
        """
        ours: {Secret: {key: KEY, value: hush-ours}}
        """
      When I call up over gRPC, which fails with FailedPrecondition
      Then the platform's "theirs" has {value: hush-theirs}

    Scenario: A refresh straight after the update, at the full 5 seconds
      Given the environment has {AC_WAIT_SCALE: 1}
      And new objects show in reads after 4.8 s
      And a program with the sample "rule"
      When I run pulumi up
      Then the platform holds exactly what the stack does

    @grpc
    Scenario: Every type, from create through refresh to destroy
      Given a program with every resource
      When I call up over gRPC
      Then the platform holds exactly what the stack does
      When I call destroy over gRPC

    @grpc
    Scenario: Every create loses its reply
      Given a program with every resource
      And the reply to every create is lost
      And the reply to every put is lost
      When I call up over gRPC
      Then the platform holds exactly what the stack does
      And the platform holds 1 of its service-deployments

    @grpc
    Scenario: Someone else's new object is not taken over, and a new binding is adopted
      Given the platform has "role" among the roles: {name: readers}
      And the platform has "grant" among the role-bindings: {role_id: "{{role}}", subject_type: public}
      And the platform has "theirs" among the databases: {name: orders}
      And a program:
        """
        db: {Database: {name: orders}}
        binding: {ProjectRoleBinding: {roleId: "{{role}}", subjectType: public}}
        """
      When I call up over gRPC, which fails with FailedPrecondition
      Then the output says "it already exists, as prj_demo/database/{{theirs}}"
      And the stack's "binding" has {bindingId: "{{grant}}"}

    @grpc
    Scenario: A delete that does not find a new object yet is sent again
      Given a program with the sample "db"
      And the API refuses the delete with 404 not_found
      When I call up and destroy over gRPC
      Then the writes are [POST databases, DELETE databases/*, DELETE databases/*]

  @sparse-replies
  Rule: A reply may say less than we expect, and spell it otherwise

    Scenario: A URL that comes later, 80.0 for 80, and an update with no reply
      Given some fields are null until later
      And the platform respells values
      And replies to updates have no body
      And a deployed program:
        """
        web: {Service: {name: web, type: web, port: 80}}
        """
      Then the stack's "web" has {serviceUrl: "", port: 80}
      When I set "web.port" to 81
      And I run pulumi up
      Then the stack's "web" has {port: 81}

    @grpc
    Scenario: No write of any type has a reply, and reads lag
      Given replies to writes have no body
      And new objects show in reads after 60 ms
      And changes show in reads after 60 ms
      And a program with every resource
      And it is deployed
      When I set "secret.value" to hush-rotated
      And I set "image.contextPath" to changed
      And I set "role.description" to Changed
      And I call up over gRPC
      Then the stack's "role" has {description: Changed}
      And "service" runs what was built from {context_path: changed}
      And the platform holds exactly what the stack does

    @grpc
    Scenario: After an update with no reply, a read that lags is not taken for the answer, whatever it shows
      Given a program with the sample "role"
      And it is deployed
      And replies to updates have no body
      And changes show in reads after 150 ms
      When someone changes "role" to have {description: Theirs}
      And 200 ms pass
      And I set "role.description" to Ours
      And I call up over gRPC
      Then the stack's "role" has {description: Ours}

    @grpc
    Scenario Outline: A field that cannot be used is named
      Given a program with the sample "service"
      And it is deployed
      When the API has the fault {path: services, status: 200, body: {id: svc_1, name: web, <fields>}}
      And I call refresh over gRPC, which fails
      Then the output says "the API's reply is not a Service: <problem>"

      Examples:
        | fields                    | problem                       |
        | type: web, port: 80.5     | `port` is not an integer      |
        | type: web, service_url: 7 | `service_url` is not a string |
        | type: null                | missing field `type`          |

    @grpc
    Scenario: A function's item may lack a field, but not the one that says whose it is
      Given the platform has "run" among the agent-runs: {agent_configuration_id: c, agent_id: null, status: queued}
      When I call Invoke on agentRuns with {}
      Then the result has {items: [{runId: "{{run}}", agentId: "", status: queued}]}
      When the API has the fault {status: 200, body: {items: [{id: imgv_1, status: ready}]}}
      And I call Invoke on imageVersionsByImage with {imageId: i}, which fails
      Then the output says "has an item with no text in `image_id`"

    @grpc
    Scenario Outline: <function> checks the filters that it sent
      Given lists ignore their filters
      And the page size is 2
      And the platform has "wanted" among the <collection>: {<common>, <wanted>}
      And the platform has 5 more <collection>: {<common>, <other>}
      When I call Invoke on <function> with {<arguments>, limit: 1}
      Then the result has {items: [{<id>: "{{wanted}}"}], truncated: false}

      Examples:
        | function  | collection | id        | arguments                                                            | common                                         | wanted                            | other                             |
        | jobRuns   | job-runs   | runId     | jobId: a, status: failed                                             | job_id: a                                      | status: failed                    | status: completed                 |
        | agentRuns | agent-runs | runId     | agentId: a                                                           | agent_configuration_id: c, status: queued      | agent_id: a                       | agent_id: null                    |
        | messages  | messages   | messageId | runId: a                                                             | agent_id: a, role: user, content: Hello        | run_id: a                         | run_id: b                         |
        | logs      | logs       | logId     | resourceType: job, resourceId: a, since: "2030-01-01T01:00:00+01:00" | resource_type: job, resource_id: a, message: m | timestamp: "2030-01-01T00:00:00Z" | timestamp: "2029-12-31T23:59:59Z" |

    @grpc
    Scenario: Items come newest first, though the API starts with the oldest
      Given lists start with the oldest
      And the page size is 2
      And the platform has 5 more image-versions: {image_id: i, status: ready}
      And the platform has "newest" among the image-versions: {image_id: i, status: ready}
      When I call Invoke on imageVersions with {limit: 1}
      Then the result has {items: [{imageVersionId: "{{newest}}"}], truncated: true}

  @respelled-values
  Rule: The platform's own spelling of a value is no change

    Background:
      Given the platform respells values
      And a program:
        """
        role: {ProjectRole: {name: role, description: ""}}
        agent: {AgentConfiguration: {name: agent, provider: claude, instructions: "Be brief.\n"}}
        web: {Service: {name: web, type: web, cpu: 0.3, memoryMb: 512}}
        """

    @both-engines
    Scenario: Emptied to null, trimmed and rounded; a value from outside is still drift
      When I run pulumi up
      Then the output does not say "did not take"
      And the platform's "agent" has {instructions: Be brief.}
      When someone changes "agent" to have {instructions: Be rude.}
      And I run pulumi up --refresh
      Then the changes are {agent: update instructions}
      And the platform's "agent" has {instructions: Be brief.}

    @grpc
    Scenario: An answer that is more than a spelling gets a warning, at that write alone
      Given the platform lowers memory to 1024 MB
      And it is deployed
      When I set "web.memoryMb" to 2048
      And I call up over gRPC
      Then the output says "warning: the platform did not take memoryMb as it is: it was sent 2048, and holds 1024"
      And the stack's "web" has {memoryMb: 1024}
      When I call refresh and preview over gRPC
      Then the output does not say "warning"

    @grpc
    Scenario: That warning shows no secret
      Given the platform lowers memory to 64 MB
      And I set "web.memoryMb" to {"fn::secret": 512}
      When I call up over gRPC
      Then the output says "did not take memoryMb as it is: the values are secret, so they are not shown"

    @grpc @waive-empty-preview:someone-has-changed-the-memory
    Scenario: A change from outside that an update's reply shows is not taken for a spelling
      Given it is deployed
      When someone changes "web" to have {memory_mb: 64}
      And I set "web.cpu" to 2
      And I call up over gRPC
      Then the output says "warning: memoryMb was changed outside Pulumi"
      When I call refresh and up over gRPC
      Then the platform's "web" has {memory_mb: 512, cpu: 2}
