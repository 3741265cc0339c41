Feature: Functions

  @specified @functions
  Rule: The provider has eight functions

    Scenario: The schema lists them
      When I run pulumi package get-schema {{plugin}}
      Then the schema has exactly these functions:
        | permissionCatalog    |
        | agentRuns            |
        | messages             |
        | jobRuns              |
        | serviceDeployments   |
        | imageVersions        |
        | imageVersionsByImage |
        | logs                 |

  @specified @functions
  Rule: A function only reads, and only inside one project

    Scenario: A program lists its project's failed job runs
      Given the platform has "ours" among the job-runs: {job_id: job_1, status: failed}
      And the platform has "foreign" among the job-runs of prj_other: {job_id: job_2, status: failed}
      And a program:
        """
        variables:
          failed: {fn::invoke: {function: "agentcloud:jobRuns", arguments: {status: failed}}}
        outputs: {runs: "${failed.items}"}
        """
      When I run pulumi up
      Then the stack's outputs have {runs: [{runId: "{{ours}}"}]}
      And no write is sent
      And the stack holds 0 resources

    @grpc
    Scenario Outline: <function> sends only reads, to the configured project
      Given the platform has one object of each type, made outside the stack
      When I call Invoke on <function> with {<arguments>}
      Then every request has {method: GET, path: /v1/projects/prj_demo/*}

      Examples:
        | function             | arguments                                        |
        | permissionCatalog    |                                                  |
        | agentRuns            |                                                  |
        | messages             |                                                  |
        | jobRuns              |                                                  |
        | serviceDeployments   | serviceId: "{{service}}"                         |
        | imageVersions        |                                                  |
        | imageVersionsByImage | imageId: "{{image}}"                             |
        | logs                 | resourceType: service, resourceId: "{{service}}" |
