Feature: Inputs that are wrong, or not known yet

  @check
  Rule: Bad input fails in the preview, naming each property and what is allowed

    Scenario: Several mistakes at once
      Given a program:
        """
        job: {Job: {name: "", imageVersionId: v, command: [], timeoutSeconds: 1.5}}
        """
      When I run pulumi preview, which fails
      Then the output says "name must be a string that is not empty"
      And the output says "command must be a list of at least one string"
      And the output says "timeoutSeconds must be an integer"
      And no request is sent

    @grpc
    Scenario: Every input of every resource
      Given a program with every resource
      When I preview each input in turn with these wrong values, and a required one also empty and left out:
        | kind of input | wrong values        | what is allowed               |
        | string        | [7, [a]]            | a string                      |
        | closed set    | [7, other]          | one of                        |
        | integer       | ["7", 1.5, 1.0e+30] | an integer                    |
        | number        | ["7", true]         | a number                      |
        | array         | [a, [7], []]        | a list of at least one string |
        | object        | ["{}", []]          | an object                     |
      Then every trial ends as "each preview fails with no request, and names the input and what is allowed"

    @grpc
    Scenario Outline: An empty <input> does not pass for one that is left out
      When I call Check on <type> with {news: {<others>, <input>: ""}}, which fails
      Then the output says "<input> must be a string that is not empty"

      Examples:
        | type            | input                | others                                                  |
        | ProjectRoleRule | resourceId           | roleId: role_1, permission: job.read, resourceType: job |
        | SlackConnection | signingSecret        | name: slack, botToken: hush-token                       |
        | SlackConnection | agentConfigurationId | name: slack, botToken: hush-token                       |

    @grpc
    Scenario: A property that does not exist, whose value the engine must not print
      When I call Check on Secret with {news: {key: K, valeu: {unmarked: hush-oops}}}, which fails
      Then the error is:
        """
        [] valeu is not a known property; those are key, value, projectId
        [] value is required to create the object: a string that is not empty
        """

    @grpc
    Scenario: A failure points at a plain property, but not at a secret one
      When I call Check on Service with {news: {type: web, cpu: hush-1, port: "80", memoryMb: null}}, which fails
      Then the error is:
        """
        [] cpu must be a number
        [port] port must be an integer
        """

  @unknown-inputs
  Rule: Any input may be unknown in a preview

    @grpc
    Scenario: Every input, before and after the resource exists
      Given a program with every resource
      When I preview each input in turn as unknown, both plain and secret
      Then every trial ends as "a create with that input unknown"
      Given it is deployed
      When I preview each input in turn as unknown, both plain and secret
      # The schema says which. An update keeps the object's ID known, unless it makes a new rule or deployment.
      Then every trial ends in one of these ways:
        | an update with that input unknown     |
        | a replacement with that input unknown |

    Scenario: An update shows no false replacement in its dependents
      Given a program with every resource
      And it is deployed
      When I set "role.description" to Changed
      And I set "service.port" to 81
      And I set "job.timeoutSeconds" to 5
      And I remove "rule.resourceId"
      And I run pulumi preview
      Then the changes are {role: update description, service: update port, job: update timeoutSeconds, rule: update resourceId}
      When I set "image.contextPath" to other
      And I run pulumi preview
      Then the changes are:
        """
        role: update description
        service: update port
        rule: update resourceId
        image: update contextPath
        machine: update imageVersionId
        agent: update imageVersionId
        job: update imageVersionId timeoutSeconds
        deployment: replace imageVersionId
        """

    @grpc
    Scenario: An unknown deep inside a value, and an unknown project
      Given a program:
        """
        job: {Job: {projectId: (unknown), imageVersionId: v, command: [run, (unknown)], inputSchema: {a: {b: (unknown)}}}}
        """
      When I call preview over gRPC
      Then the preview of "job" has {id: "", jobId: (unknown), command: [run, (unknown)], timeoutSeconds: (unknown)}
