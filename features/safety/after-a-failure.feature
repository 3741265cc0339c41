Feature: After a failure

  @after-a-failure
  Rule: Whatever failed, the next update that succeeds leaves the platform as its own program says

    @grpc
    Scenario Outline: Every input, where <trouble>, and then <commands> with the <next> program
      Given the environment has {AC_WAIT_SCALE: 0.004}
      # The new values in harness/fixtures/catalog.yaml refer to these.
      And a program:
        """
        role2: {ProjectRole: {name: other}}
        db2: {Database: {name: other}}
        image2: {Image: {name: other, sourceType: dockerfile}}
        service2: {Service: {name: other, type: web}}
        agent2: {AgentConfiguration: {name: other, provider: claude}}
        """
      When I change each input in turn while <trouble>, and then call <commands> with the <next> program
      Then every trial ends in one of these ways:
        | nothing fails, and the platform ends as the program says                               |
        | it fails, and the platform ends as the program says                                    |
        | it fails, I delete what it may have created, and the platform ends as the program says |
        | it fails, I refresh as it asks, and the platform ends as the program says              |
      And there are at least <failures> trials that end as "it fails*"

      Examples:
        | trouble                                                                                      | commands       | next    | failures |
        | the reply to every write is lost in a 500                                                    | up             | earlier | 29       |
        | the reply to every write is lost in a 500                                                    | refresh and up | same    | 29       |
        | the reply to the write is lost in a 500; the API refuses every read after the write with 403 | up             | earlier | 52       |
        | the reply to the write is lost in a 500; the API refuses every read after the write with 403 | up             | same    | 52       |
        | the API refuses every create with 403                                                        | up             | earlier | 22       |
        | the API refuses every delete with 403                                                        | up             | earlier | 20       |
        | builds fail; deployments fail; provisioning fails                                            | up             | earlier | 14       |
        | builds fail; deployments fail; provisioning fails                                            | refresh and up | earlier | 14       |

    @both-engines
    Scenario Outline: Five things fail in one update, and the program goes back, with <command>
      Given a deployed program:
        """
        db: {Database: {name: orders}}
        role: {ProjectRole: {name: readers}}
        rule:
          ProjectRoleRule: {roleId: "${role.id}", permission: database.read, scope: resource, resourceType: database, resourceId: "${db.id}"}
        app: {Image: {name: app, sourceType: registry, registryRef: "registry.test/app:1"}}
        tool: {Image: {name: tool, sourceType: dockerfile}}
        bench: {Machine: {name: bench, size: small}}
        token: {Secret: {key: TOKEN, value: hush-old}}
        """
      And I note "{{tool}}" as "old_tool"
      When the API refuses the create of the roles with 403
      And I set "rule.scope" to project
      And I remove "rule.resourceId"
      And builds fail
      And I set "app.registryRef" to registry.test/app:bad
      And I set "tool.name" to renamed
      And provisioning fails
      And I set "bench.size" to large
      And the reply to the put is lost in a 500
      And I set "token.value" to hush-new
      And I run pulumi up --continue-on-error, which fails
      Then the platform's "token" has {value: hush-new}
      And the platform's "bench" has {size: large}
      And the output says "what replaces it has failed"
      And the platform holds 3 of its images
      When builds succeed
      And provisioning succeeds
      And I go back to the program from before
      And I run pulumi <command>
      Then the platform is as the program says
      And the stack's "tool" has {imageId: "{{old_tool}}"}
      And no write is sent as "PATCH images/{{old_tool}}"

      Examples:
        | command      |
        | up           |
        | up --refresh |

    @grpc
    Scenario: A third program, which no longer manages what was in doubt
      Given a deployed program:
        """
        bench: {Machine: {name: bench, size: small, workingDir: /a}}
        token: {Secret: {key: TOKEN, value: hush-old}}
        """
      When the reply to every write is lost in a 500
      And I set "bench.size" to large
      And I set "bench.workingDir" to /b
      And I set "token.value" to hush-new
      And I call up over gRPC, which fails
      And I remove "bench.size"
      And I set "bench.workingDir" to /c
      And I remove "token.value"
      And I call up over gRPC
      Then the body of "PATCH machines/*" is exactly {working_dir: /c}
      And the stack's "bench" has {size: large}
      And the stack's "token" has {value: null}

    @grpc
    Scenario Outline: A build that the platform accepted is waited for and not started again, with <command>
      Given the platform respells values
      And a deployed program:
        """
        app: {Image: {name: app, sourceType: dockerfile}}
        """
      When builds take 600 ms
      And I set "app.contextPath" to "other "
      And I set "app.triggers" to {commit: hush-abc}
      And I set "app.options.timeout" to 0.4
      And I call up over gRPC, which fails with DeadlineExceeded
      And I remove "app.options.timeout"
      And I call <command> over gRPC
      Then no write is sent
      And the platform is as the program says

      Examples:
        | command        |
        | up             |
        | refresh and up |

    @grpc
    Scenario Outline: A refresh does not take the build of an abandoned change, where <trouble> and the way back fails too
      Given a deployed program:
        """
        app: {Image: {name: app, sourceType: dockerfile, contextPath: good}}
        """
      When <trouble>
      And I set "app.contextPath" to abandoned
      And I set "app.options.timeout" to 0.4
      And I call up over gRPC, which fails
      And builds take 0 ms
      And builds fail
      And the reply to every write is lost in a 500
      And I go back to the program from before
      And I call up over gRPC, which fails
      Then the platform's "app" has {context_path: good}
      When builds succeed
      And I call refresh and up over gRPC
      Then the platform is as the program says

      Examples:
        | trouble                                             |
        | builds take 450 ms                                  |
        | the API refuses every read after the write with 403 |

    @grpc
    Scenario: A refresh cannot confirm a reference that replies leave out
      Given replies leave registry references out
      And a deployed program:
        """
        app: {Image: {name: app, sourceType: registry, registryRef: "registry.test/app:1"}}
        """
      When the reply to the update is lost in a 500
      And I set "app.registryRef" to registry.test/app:2
      And I call up over gRPC, which fails
      And I go back to the program from before
      And I call refresh and up over gRPC
      Then the platform is as the program says

    @grpc
    Scenario: A machine's size is sent again, and neither the reply nor a read that lags shows the work
      Given a deployed program:
        """
        bench: {Machine: {name: bench, size: small}}
        """
      When the API refuses the update with 403
      And I set "bench.size" to large
      And I call up over gRPC, which fails
      And replies to updates have no body
      And changes show in reads after 150 ms
      And provisioning fails
      And I go back to the program from before
      And I call up over gRPC, which fails with FailedPrecondition
      Then the output says "machine {{bench}} has failed"

    @grpc
    Scenario: The API is down at the first look for a build
      Given the API refuses the next 16 reads of the image-versions with 503
      And the environment has {AC_WAIT_SCALE: 0.005}
      And builds take 50 ms
      And a program with the sample "image"
      When I call up over gRPC
      Then the output says "waiting for the API to answer"
      And the platform is as the program says

    @grpc
    Scenario: A delete that was carried out but answered with an error is a success
      Given a program with every resource
      And it is deployed
      When the reply to every delete is lost in a 500
      And I call destroy over gRPC
      Then the stack holds 0 resources

    @grpc
    Scenario: If the outcome of a delete cannot be found out, the error says to refresh
      Given a program with the sample "role"
      And it is deployed
      When the reply to the delete is lost in a 500
      And the API refuses every read after the delete with 403
      And I remove "role"
      And I call up over gRPC, which fails
      Then the output says "it may have been deleted even so*`pulumi up --refresh`"
      When I go back to the program from before
      And I call refresh and up over gRPC
      Then the platform is as the program says

  @after-a-failure
  Rule: An object that was changed under another resource's name ends, with a refresh, as the resource that stays says

    A twin is a second resource that imports the same object.

    @grpc
    Scenario Outline: Every input, where the <dropped> is dropped
      Given the environment has {AC_WAIT_SCALE: 0.004}
      # The new values in harness/fixtures/catalog.yaml refer to these.
      And a program:
        """
        image2: {Image: {name: other, sourceType: dockerfile}}
        agent2: {AgentConfiguration: {name: other, provider: claude}}
        """
      When a twin updates each input in turn, and I drop the <dropped>, and then update with a refresh
      Then every trial ends as "the drop only warns to refresh, and the platform ends as the program says"
      And there are at least 26 such trials

      Examples:
        | dropped  |
        | twin     |
        | original |

    @waive-empty-preview:the-skipped-delete-asks-for-a-refresh
    Scenario: An update renames, imports and changes two resources, and then fails
      Given a deployed program:
        """
        bench: {Machine: {name: bench, size: small}}
        token: {Secret: {key: TOKEN, value: hush-old}}
        """
      When the program also has:
        """
        twin-bench: {Machine: {name: bench, size: large}, options: {import: "{{bench.id}}"}}
        twin-token: {Secret: {key: TOKEN, value: hush-new}, options: {import: "{{token.id}}"}}
        twin-role: {ProjectRole: {name: late}, options: {dependsOn: ["${twin-bench}", "${twin-token}"]}}
        """
      And I remove all but the twins
      And the API refuses the create of the roles with 403
      And I run pulumi up, which fails
      Then the platform's "token" has {value: hush-new}
      And the platform's "bench" has {size: large}
      When I go back to the program from before
      And I run pulumi up
      Then no write is sent
      And the output says "is not deleted, since the program still declares it*run `pulumi up --refresh`"
      When I run pulumi up --refresh
      Then the platform is as the program says

  @after-a-failure
  Rule: A deployment whose outcome is unknown is not taken for the one from before

    @both-engines
    Scenario: The reply is lost, the API cannot be asked, and the program goes back
      Given a program with the sample "deployment"
      And I remove "deployment.triggers"
      And it is deployed
      When I set "deployment.imageVersionId" to imgv_ba5eba5eba5eba5e
      And the reply to the create is lost
      And the API refuses every read after the create with 403
      And I run pulumi up, which fails
      And I go back to the program from before
      And I run pulumi up
      Then the platform is as the program says

  @after-a-failure
  Rule: After a kill, an update with a refresh is right

    @both-engines
    Scenario: The provider dies while a secret is put and a service is changed
      Given a deployed program:
        """
        token: {Secret: {key: TOKEN, value: hush-old}}
        web: {Service: {name: web, type: web, port: 80}}
        """
      When the reply to every write is held back
      And I set "token.value" to hush-new
      And I set "web.port" to 81
      And I start pulumi up
      And the API has received "PUT secrets/TOKEN"
      And the API has received "PATCH services/*"
      And the provider is killed
      Then the command ends, which fails
      And the platform's "token" has {value: hush-new}
      When I go back to the program from before
      And I run pulumi up --refresh
      Then the platform is as the program says

    @both-engines
    Scenario: The provider dies while another version is being deployed
      Given a deployed program:
        """
        app: {Image: {name: app, sourceType: dockerfile}}
        web: {Service: {name: web, type: web}}
        release: {ServiceDeploymentResource: {serviceId: "${web.id}", imageVersionId: imgv_ba5eba5eba5eba5e}}
        """
      When deployments never finish
      And I set "release.imageVersionId" to "${app.latestVersionId}"
      And I start pulumi up
      And the API has received "GET service-deployments/*"
      And the provider is killed
      Then the command ends, which fails
      When deployments succeed
      And I go back to the program from before
      And I run pulumi up --refresh
      And the deployment that is under way ends as healthy
      Then the platform is as the program says

  @after-a-failure
  Rule: A large input does not cost state

    Background:
      Given a program:
        """
        agent: {AgentConfiguration: {name: agent, provider: codex}}
        """

    Scenario: A step with an input of 7 MB fails
      Given the file "large.txt" holds "{{7000000 letters}}"
      And the program also has:
        """
        bench: {Machine: {name: bench, workingDir: {fn::readFile: ./large.txt}}}
        """
      And provisioning fails
      When I run pulumi up, which fails
      Then the output says "machine {{bench}} has failed"
      And the platform holds exactly what the stack does

    Scenario: A deployment fails with 20 log lines, where the engine takes only 8 KiB of headers
      Given the environment has {GRPC_GO_EXPERIMENTAL_ENABLE_8KB_DEFAULT_HEADER_LIST_SIZE: "true"}
      And the platform has "web" among the services: {name: logged, type: web}
      And the platform has 20 more logs: {resource_type: service, resource_id: "{{web}}", timestamp: "2999-01-01T00:00:00Z", message: "line {{n}} {{160 letters}}"}
      And the program also has:
        """
        release: {ServiceDeploymentResource: {serviceId: "{{web}}", imageVersionId: imgv_ba5eba5eba5eba5e}}
        """
      And deployments fail
      When I run pulumi up, which fails
      Then the output says "the health check never passed*line 1 x*line 20 x"
      And the stack's "release" has {status: failed}

    @grpc
    Scenario: Inputs over the limit are refused in a preview
      When I set "agent.instructions" to "{{10500000 letters}}"
      And I call preview over gRPC, which fails with InvalidArgument
      Then the output says "instructions is too large: a resource's inputs may take 10 MiB in all"

    @grpc
    Scenario: An input that is nested too deep for the protocol's decoder
      When the program also has:
        """
        app: {Image: {sourceType: dockerfile, triggers: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: 1}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}
        """
      And I call preview over gRPC, which fails with InvalidArgument
      Then the output says "nested deeper than 30 levels"

  @partial-state
  Rule: A rule that was deleted and not granted again is recorded, and the next update grants it

    Background:
      Given a program with the sample "rule"
      And I remove "rule.resourceId"
      And it is deployed
      When I set "rule.scope" to project

    Scenario Outline: The new grant is refused, and then <command> grants it
      Given the API refuses the create with 403
      When I run pulumi up, which fails
      Then the output says "the old rule is deleted, but the new one is not granted: the API answered 403 injected_403"
      And the stack's "rule" has {ruleId: ""}
      When I run pulumi <command>
      Then the writes are [POST roles/*/rules]
      And the platform's "rule" has {scope: project}

      Examples:
        | command      |
        | up           |
        | up --refresh |

    @grpc
    Scenario Outline: The grant went through unseen, then <command>
      Given the reply to the create is lost in a 500
      And the API refuses every read after the create with 500
      When I call up over gRPC, which fails
      Then the stack's "rule" has {ruleId: ""}
      When I call <command> over gRPC
      Then the platform holds exactly what the stack does

      Examples:
        | command |
        | up      |
        | refresh |
        | destroy |

    @grpc
    Scenario: Going back to the old selectors grants them again
      Given the API refuses the create with 403
      When I call up over gRPC, which fails
      And I set "rule.scope" to resource
      And I call up over gRPC
      Then the platform's "rule" has {scope: resource}
