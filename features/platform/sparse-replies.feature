Feature: Replies that say less than expected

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
