Feature: A platform that normalises what it is sent

  @write-evidence
  Rule: The platform's form of a value is no failure

    Background:
      Given the API has the quirks [tidies_values]

    Scenario: Paths, a schema and an image reference
      Given a program:
        """
        app: {Image: {name: app, sourceType: dockerfile, dockerfilePath: Dockerfile, contextPath: ".", registryRef: "app:1"}}
        job: {Job: {imageVersionId: "${app.latestVersionId}", command: [run], inputSchema: {required: [weeks, days]}}}
        """
      When I run pulumi up
      Then the output does not say "did not take"
      And the platform's "app" has {dockerfile_path: ./Dockerfile, context_path: null}
      And the platform's "job" has {input_schema: {required: [days, weeks], title: Input}}

    @grpc
    Scenario: Removing a path that was the platform's default
      Given the API has the quirks [fills_defaults]
      And a deployed program:
        """
        app: {Image: {name: app, sourceType: dockerfile, contextPath: "."}}
        """
      When I remove "app.contextPath"
      And I call up over gRPC
      Then the output does not say "warning"

    @both-engines
    Scenario: A model's alias moves, and only the update that sends it again warns
      Given a deployed program:
        """
        agent: {AgentConfiguration: {name: helper, provider: claude, model: sonnet}}
        """
      And the API has the quirks [{ignores_field: [agent-configurations, model]}]
      When someone changes "agent" to have {model: sonnet-20260601}
      And I run pulumi up --refresh
      Then the output says "warning: the platform did not take model as it is"
      When I run pulumi preview
      Then the output does not say "did not take"

    @grpc
    Scenario: An autoscaler sets the memory, and the refresh is a command of its own
      Given a deployed program:
        """
        web: {Service: {name: web, type: web, memoryMb: 512}}
        """
      And the API has the quirks [{ignores_field: [services, memory_mb]}]
      When someone changes "web" to have {memory_mb: 1024}
      And I call refresh over gRPC
      And I call up over gRPC
      Then the output says "warning: the platform did not take memoryMb as it is: it was sent 512, and holds 1024"
      And the output has "warning" once

  @write-evidence
  Rule: A step that fails shows where the values differ, and each way out works

    @grpc
    Scenario Outline: The platform keeps 512 in place of 500, and I <way out>
      Given a deployed program:
        """
        web: {Service: {name: web, type: web, memoryMb: 512}}
        """
      And the API has the quirks [{<quirk>: [services, memory_mb]}]
      When I set "web.memoryMb" to 500
      And I call up over gRPC, which fails with FailedPrecondition
      Then the output says "did not take memoryMb: it was sent 500, and holds *hint: to accept what the platform holds, say the same in the program, or name memoryMb in the `ignoreChanges` option*fields.memory_mb"
      When I call up over gRPC, which fails with FailedPrecondition
      And <step>
      And I call up over gRPC
      Then the platform's "web" has {memory_mb: <memory>}

      Examples:
        | way out         | quirk         | step                                                                     | memory |
        | say the same    | ignores_field | I set "web.memoryMb" to 512                                              | 512    |
        | ignore it       | ignores_field | I set "web.options.ignoreChanges" to [memoryMb]                          | 512    |
        | correct the map | renames_field | the map is "collections.services.fields.memory_mb = 'memory_mb_renamed'" | 500    |

    @grpc
    Scenario Outline: The API ignores a change of <input>
      Given a deployed program:
        """
        job: {Job: {imageVersionId: imgv_ba5eba5eba5eba5e, command: [ls, -r], inputSchema: {properties: {days: {minimum: 1}}}}}
        agent: {AgentConfiguration: {provider: codex, instructions: "{{100 letters}} Be brief."}}
        role: {ProjectRole: {description: hush-old}}
        """
      And the API has the quirks [{ignores_field: [<field>]}]
      When I set "<input>" to <value>
      And I call up over gRPC, which fails with FailedPrecondition
      Then the output says "<difference>"

      Examples:
        | input              | field                              | value                              | difference                                                           |
        | job.command        | jobs, command                      | [ls, -R]                           | at /1, it was sent "-R", and holds "-r"                              |
        | job.inputSchema    | jobs, input_schema                 | {properties: {days: {minimum: 2}}} | at /properties/days/minimum, it was sent 2, and holds 1              |
        | agent.instructions | agent-configurations, instructions | "{{100 letters}} Be kind."         | at character 105, it was sent "…x*x Be kind.", and holds "…x*brief." |
        | role.description   | roles, description                 | hush-new                           | the values are secret, so they are not shown                         |

    @grpc
    Scenario: A machine cannot go back to its size from before a failure
      Given a deployed program:
        """
        bench: {Machine: {name: bench, size: small}}
        """
      When provisioning fails
      And I set "bench.size" to large
      And I call up over gRPC, which fails
      And provisioning succeeds
      And the API has the quirks [{ignores_field: [machines, size]}]
      And I go back to the program from before
      And I call up over gRPC, which fails with FailedPrecondition
      And I call up over gRPC, which fails with FailedPrecondition
      Then the output says "did not take size"

  @access-converges
  Rule: A grant is found again under the platform's spelling

    Background:
      Given a program:
        """
        role: {ProjectRole: {name: readers}}
        b0: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: user, subjectId: One@example.test}}
        b1: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: user, subjectId: Two@example.test}}
        r0: {ProjectRoleRule: {roleId: "${role.id}", permission: job.read}}
        r1: {ProjectRoleRule: {roleId: "${role.id}", permission: secret.read}}
        """

    @grpc
    Scenario Outline: Two lists lose their first entry, where the API has the quirks <quirks>
      Given the API has the quirks <quirks>
      And it is deployed
      When I set "b0.subjectId" to Two@example.test
      And I remove "b1"
      And I set "r0.permission" to secret.read
      And I remove "r1"
      And I call up over gRPC
      Then the platform's "b0" has {subject_id: <subject>}
      And the platform holds exactly what the stack does

      Examples:
        | quirks                                                                   | subject          |
        | [lowers_case, derives_resource_type]                                     | two@example.test |
        | [resolves_addresses, derives_resource_type, answers_with_existing_grant] | usr_two          |

    @grpc
    Scenario: Where no search can find it, the error says to write the platform's form
      Given the API has the quirks [resolves_addresses]
      And it is deployed
      When I set "b0.subjectId" to Two@example.test
      And I remove "b1"
      And I call up over gRPC, which fails with FailedPrecondition
      Then the output says "write the platform's form in the program"
      When I set "b0.subjectId" to usr_two
      And I call up over gRPC
      Then the platform holds exactly what the stack does

  @access-converges
  Rule: That holds for any edit of a list

    @grpc
    Scenario Outline: Random edits, where the API has the quirks <quirks>
      Given the API has the quirks <quirks>
      When I edit lists of rules and bindings at random 12 times from the seed <seed>, with one update each
      Then every trial ends as "the platform has exactly the declared rules and bindings"

      Examples:
        | seed | quirks                                     |
        | 8    | [lowers_case]                              |
        | 9    | [answers_with_existing_grant]              |
        | 10   | [lowers_case, answers_with_existing_grant] |
        | 11   | [allows_equal_grants]                      |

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
