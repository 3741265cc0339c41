Feature: Functions

  @functions
  Rule: The functions pass their filters on, and follow pages up to a limit

    @both-engines @both-platforms
    Scenario: The example that calls all eight
      Given the platform has one object of each type, made outside the stack
      And the platform has "foreign" among the images of prj_other: {name: foreign, source_type: registry}
      And the example "functions"
      And the config has {"functions:serviceId": "{{service.id}}", "functions:imageId": "{{image}}"}
      When I run pulumi up
      Then no write is sent
      And every request has {path: /v1/projects/prj_demo/*}
      And the stack's outputs have {aPermission: "*.write", newestReadyVersion: "{{image.latestVersionId}}", allVersions: [{imageId: "{{image}}"}]}
      And the stack's outputs have {completedRuns: [{runId: run_*, agentId: agent_*, agentConfigurationId: "{{agent}}", createdAt: 2*}]}
      And the stack's outputs have {lastMessage: {truncated: true, items: [{messageId: msg_*, role: assistant, content: Ready.}]}}
      And the stack's outputs have {recentJobRuns: [{runId: jrun_*, jobId: "{{job}}"}], deployments: [{deploymentId: "{{deployment}}", status: healthy}]}
      And the stack's outputs have {serviceLog: [{message: "* is healthy", timestamp: 2*}, {message: created}]}

    @grpc
    Scenario Outline: With 205 runs and <arguments>
      Given the platform has 205 more job-runs: {job_id: "job_{{n}}", status: completed}
      When I call Invoke on jobRuns with <arguments>
      Then the result has {count: <count>, truncated: <truncated>}

      Examples:
        | arguments                   | count | truncated |
        | {}                          | 100   | true      |
        | {limit: 204}                | 204   | true      |
        | {limit: 205}                | 205   | false     |
        | {limit: 10000}              | 205   | false     |
        | {jobId: prj_demo/job/job_7} | 1     | false     |
        | {status: failed}            | 0     | false     |
        | {projectId: prj_other}      | 0     | false     |

    @grpc
    Scenario Outline: <function> passes its filters on
      Given the platform has "item" among the <collection>: {<item>}
      When I call Invoke on <function> with {<arguments>}
      Then every request has {query: "<query>"}

      Examples:
        | function             | collection     | item                                                                               | arguments                                                                         | query                                                                    |
        | agentRuns            | agent-runs     | agent_configuration_id: c, agent_id: a, status: s                                  | agentConfigurationId: c, agentId: a, status: s                                    | agent_configuration_id=c&agent_id=a&limit=100&status=s                   |
        | messages             | messages       | agent_id: a, run_id: r, role: user, content: Hello                                 | agentId: a, runId: r, limit: 5                                                    | agent_id=a&limit=6&run_id=r                                              |
        | imageVersionsByImage | image-versions | image_id: i, status: ready                                                         | imageId: i, status: ready                                                         | image_id=i&limit=100&status=ready                                        |
        | logs                 | logs           | resource_type: job, resource_id: j, timestamp: "2031-01-01T00:00:00Z", message: Hi | resourceType: job, resourceId: prj_demo/job/j, since: "2030-01-01T00:00:00+01:00" | *resource_id=j&resource_type=job&since=2030-01-01T00%3A00%3A00%2B01%3A00 |

    @grpc
    Scenario: A name in place of an ID is an error, and not an empty list
      Given the platform has "web" among the services: {name: web, type: web}
      When I call Invoke on serviceDeployments with {serviceId: web}, which fails with InvalidArgument
      Then the output says "serviceId takes an ID, and was given the name of {{web}}"
      When I call Invoke on logs with {resourceType: service, resourceId: web}, which fails with InvalidArgument
      Then the output says "resourceId takes an ID"
      When I call Invoke on serviceDeployments with {serviceId: "{{web}}"}
      Then the result has {count: 0}
      When the API refuses the listing of the services with 403
      And I call Invoke on serviceDeployments with {serviceId: "{{web}}"}
      Then the result has {count: 0}
      And the output says "serviceId could not be checked"

    @grpc @portable
    Scenario: The catalog comes whole
      When I call Invoke on permissionCatalog with {}
      Then the result has {truncated: false}

    @grpc
    Scenario: The catalog comes whole even when it is longer than the other functions' default limit
      Given the permission catalog has 250 entries
      When I call Invoke on permissionCatalog with {}
      Then the result has {count: 250, truncated: false}

    @grpc
    Scenario Outline: Bad arguments
      When I call Invoke on <function> with {<arguments>}, which fails with InvalidArgument
      Then the output says "<message>"
      And no request is sent

      Examples:
        | function           | arguments                      | message                                       |
        | jobRuns            | limit: 0                       | limit must be from 1 to 10000                 |
        | jobRuns            | limit: 10001                   | limit must be from 1 to 10000                 |
        | permissionCatalog  | limit: 1                       | limit is not a known property                 |
        | serviceDeployments |                                | serviceId is required                         |
        | serviceDeployments | serviceId: prj_other/service/s | serviceId names a resource of another project |
        | projects           |                                | agentcloud has no function                    |
