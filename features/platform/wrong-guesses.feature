Feature: An API that differs from what the provider assumes

  @write-evidence
  Rule: A wrong guess about the API stops an update, and loses nothing

    @grpc
    Scenario Outline: Every field, filter, cursor and status of a <type>
      Given the environment has {AC_WAIT_SCALE: 0.004}
      And deployments take 4 ms
      When a <type> is created, updated, refreshed and deleted, with each of these differences in turn:
        | one field has another name                     | renames_field     |
        | replies leave one field out                    | drops_field       |
        | one input is ignored                           | ignores_field     |
        | one status has another word                    | renames_status    |
        | one filter, the cursor or the limit is ignored | ignores_parameter |
        | the next page's cursor has another name        | renames_cursor    |
        | replies only say that there are more pages     | hides_cursor      |
      # The two warnings are accepted, since no reply can tell those cases from a platform that is right.
      Then every trial ends in one of these ways:
        | it succeeds, and the platform is as the program says    |
        | it fails, and succeeds once the guess is corrected      |
        | it warns that a create got the platform's default       |
        | it warns that a path kept its value when it was cleared |
      And there is at least 1 trial that ends as "it fails*"

      Examples: every type of the catalog
        | type |

    @grpc
    Scenario Outline: No false alarm where the API has the quirks <quirks>
      Given the API has the quirks <quirks>
      And the page size is <page size>
      And a program with every resource
      And I remove "service.healthcheckPath"
      And I remove "image.dockerfilePath"
      And I set "image.registryRef" to shop:1
      And I set "machine.workingDir" to /src/
      When I call up over gRPC
      Then the output does not say "warning:"
      And the platform holds exactly what the stack does
      When I call refresh and preview over gRPC
      Then the output does not say "warning:"
      And nothing changes
      When I change or clear every input that an update can change
      And I call up over gRPC
      Then the output does not say "warning:"
      And the platform holds exactly what the stack does
      When I call refresh and preview over gRPC
      Then the output does not say "warning:"
      And nothing changes
      When I call destroy over gRPC
      Then the output does not say "warning:"
      And the platform holds exactly what the stack does

      Examples:
        | quirks                                            | page size |
        | [terse]                                           | 100       |
        | [terse]                                           | 1         |
        | [sparse_writes]                                   | 100       |
        | [talkative]                                       | 1         |
        | [fills_defaults]                                  | 100       |
        | [tidies_values, derives_resource_type]            | 100       |
        | [counts_milliseconds, gives_secrets_an_id]        | 100       |
        | [sparse_writes, talkative, fills_defaults, terse] | 100       |

    Scenario: A rule's selector is ignored, so the grant is revoked, and the map mends it
      Given the API has the quirks [{renames_field: [rules, resource_id]}]
      And a program with the sample "rule"
      When I run pulumi up, which fails
      Then the output says "the platform made a rule with no resourceId, though it was sent one, so it was revoked at once*fields.resource_id in [collections.rules]"
      And the platform holds 0 of its rules
      When the map is "collections.rules.fields.resource_id = 'resource_id_renamed'"
      And I run pulumi up
      Then the platform is as the program says

    @grpc
    Scenario: Such a grant is found though its reply is empty
      Given the API has the quirks [{renames_field: [rules, resource_id]}]
      And replies to writes have no body
      And a program with the sample "rule"
      When I call up over gRPC, which fails
      Then the platform holds 0 of its rules

    @grpc
    Scenario: Such a grant that cannot be revoked stays in state, and fails each update
      Given the API has the quirks [{ignores_field: [rules, resource_id]}]
      And a program with the sample "rule"
      And the API refuses the delete with 403
      When I call up over gRPC, which fails
      Then the output says "is in force, as it could not be revoked"
      When I call up over gRPC, which fails
      Then the platform holds 0 of its rules

    @grpc
    Scenario Outline: An input that is dropped fails each update, also after <command>
      Given the API has the quirks [{renames_field: [agent-configurations, instructions]}]
      And a program with the sample "agent"
      When I call up over gRPC, which fails with FailedPrecondition
      Then the output says "did not take instructions: it was sent "Be brief.", and holds no value*fields.instructions, or not_returned"
      When I call <command> over gRPC, which fails with FailedPrecondition

      Examples:
        | command        |
        | up             |
        | refresh and up |

    @grpc
    Scenario: A field that the map lists as not returned is exempt
      Given the API has the quirks [{drops_field: [jobs, command]}, {drops_field: [jobs, input_schema]}]
      And the map is "collections.jobs.not_returned = ['command', 'input_schema']"
      And a program with the sample "job"
      When I call up over gRPC
      And I set "job.command" to [other]
      And I call up over gRPC
      Then the platform is as the program says

    @grpc
    Scenario: An update resets what it leaves out
      Given the API has the quirks [resets_on_update]
      And a deployed program:
        """
        web: {Service: {type: web, port: 3000, memoryMb: 256}}
        """
      When I set "web.memoryMb" to 1024
      And I call up over gRPC, which fails with FailedPrecondition
      Then the output says "the update has reset port, which it did not name*update.whole = true in [collections.services]"
      When the map is "collections.services.update.whole = true"
      And I call up over gRPC
      And I set "web.memoryMb" to 2048
      And I call up over gRPC
      Then the platform is as the program says

    @grpc
    Scenario: Another version is deployed than was asked for
      Given the API has the quirks [deploys_newest_version]
      And a program with the sample "deployment"
      And I set "deployment.imageVersionId" to imgv_ba5eba5eba5eba5e
      When I call up over gRPC, which fails with FailedPrecondition
      Then the output says "the platform has deployed {{image.latestVersionId}}, though it was sent imgv_ba5eba5eba5eba5e"
      When I call up over gRPC, which fails with FailedPrecondition
      And the API has the quirks []
      And I call up over gRPC
      Then the platform is as the program says

    @grpc
    Scenario: A path is cleared, and keeps its value, which may be the platform's default
      Given the API has the quirks [fills_defaults]
      And a deployed program:
        """
        web: {Service: {type: web}}
        """
      And I set "web.healthcheckPath" to /health
      And it is deployed
      When I remove "web.healthcheckPath"
      And I call up over gRPC
      Then the output says "warning: the platform did not take healthcheckPath as it is"

    @grpc
    Scenario: A whole number is sent without a fraction
      Given a program:
        """
        web: {Service: {name: web, type: web, cpu: 512}}
        """
      When I call up over gRPC
      Then the body of "POST services" is exactly {name: web, type: web, cpu: 512}
