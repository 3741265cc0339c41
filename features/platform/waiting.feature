Feature: A platform where work takes time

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

    @grpc
    Scenario: One that fails fails each update, and is never replaced by itself
      Given provisioning fails
      And I remove "box"
      When I call up over gRPC, which fails
      Then the output says "database {{db}} has failed: *never replaces it by itself"
      When I call refresh and up over gRPC, which fails
      Then no write is sent
      When someone changes "db" to have {status: ready}
      And I call up over gRPC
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
        | fault     | status |
        | not found | 404    |
        | a refusal | 403    |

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
