Feature: A step writes only what its preview showed

  The harness also holds every write of every scenario against the steps that Pulumi showed for it.

  @only-what-was-shown
  Rule: An update sends the inputs that its preview named, with the program's values

    @both-engines @waive-empty-preview:the-hand-edit-is-drift
    Scenario: A change of an agent's model leaves a hand edit of its instructions alone
      Given a deployed program:
        """
        agent: {AgentConfiguration: {name: helper, provider: claude, model: small, instructions: Be brief.}}
        """
      And someone changes "agent" to have {instructions: Never refund.}
      When I set "agent.model" to big
      And I run pulumi preview --save-plan plan.json
      Then the changes are {agent: update model}
      When I run pulumi up --plan plan.json
      Then the body of "PATCH agent-configurations/{{agent}}" is exactly {model: big}
      And the platform's "agent" has {instructions: Never refund.}
      And the output says "instructions was changed outside Pulumi, and this update has left it so"
      When I run pulumi up --refresh
      Then the changes are {agent: update instructions}
      And the platform is as the program says

    @grpc
    Scenario Outline: A rebuild for a new <input> is of the program's reference, and not of the digest that was stored
      Given the API has the quirks [tidies_values]
      And a deployed program:
        """
        app: {Image: {name: app, sourceType: registry, registryRef: "nginx:stable", contextPath: a, triggers: {round: 1}}}
        """
      When I set "app.<input>" to <value>
      And I call up over gRPC
      Then the body of "PATCH images/{{app}}" is exactly {registry_ref: "nginx:stable", context_path: <path>, dockerfile_path: null}

      Examples:
        | input       | value      | path |
        | triggers    | {round: 2} | a    |
        | contextPath | b          | b    |

    @grpc @waive-empty-preview:the-hand-edit-is-drift
    Scenario: A value that the platform once clamped is not sent back
      Given the platform lowers memory to 1024 MB
      And a deployed program:
        """
        web: {Service: {name: web, type: web, port: 80, memoryMb: 4096}}
        """
      And someone changes "web" to have {memory_mb: 2048}
      When I set "web.port" to 81
      And I call up over gRPC
      Then the body of "PATCH services/{{web}}" is exactly {port: 81}
      And the platform's "web" has {memory_mb: 2048}

    @grpc @waive-empty-preview:the-hand-edit-is-drift
    Scenario: An update of the whole object keeps a hand edit too
      Given the API has the quirks [resets_on_update, terse]
      And the file "../map.toml" holds "collections.services.update.whole = true"
      And the environment has {AC_API_MAP: "{{folder}}/map.toml"}
      And a deployed program:
        """
        web: {Service: {name: web, type: web, port: 80, memoryMb: 256, healthcheckPath: /health}}
        """
      And someone changes "web" to have {memory_mb: 2048, healthcheck_path: null}
      When I set "web.port" to 81
      And I call up over gRPC
      Then the platform's "web" has {port: 81, memory_mb: 2048, healthcheck_path: null}

    @grpc
    Scenario: An edit of an ignored input is put right once the program manages that input again
      Given a deployed program:
        """
        web: {Service: {name: web, type: web, port: 80, memoryMb: 256}, options: {ignoreChanges: [memoryMb]}}
        """
      And someone changes "web" to have {memory_mb: 2048}
      When I set "web.port" to 81
      And I call up over gRPC
      And I remove "web.options.ignoreChanges"
      And I call up over gRPC
      Then the platform is as the program says

  @proven-ownership
  Rule: An object that a resource has replaced is taken back only if it is still the resource's own

    @both-engines
    Scenario: A retained database goes from blue to green and back, and the preview says so
      Given a deployed program:
        """
        db: {Database: {name: blue}, options: {retainOnDelete: true}}
        """
      And I note "{{db}}" as "blue"
      And I set "db.name" to green
      And it is deployed
      When I set "db.name" to blue
      And I run pulumi preview
      Then the output says "this resource had the database prj_demo/database/{{blue}} before*the update takes it back"
      When I run pulumi up
      Then no write is sent
      And the stack's "db" has {databaseId: "{{blue}}"}

    Scenario Outline: It is refused where another resource holds it, and Pulumi comes to <first> first
      Given a deployed program:
        """
        db: {Database: {name: blue}, options: {retainOnDelete: true}}
        """
      And I note "{{db.id}}" as "blue"
      And I set "db.name" to green
      And it is deployed
      And a deployed program:
        """
        keep: {Database: {name: blue}, options: {import: "{{blue}}"}}
        """
      When I remove "keep.options.import"
      And I set "<second>.options.dependsOn" to ["${<first>}"]
      And I set "db.name" to blue
      And I run pulumi preview, which fails
      Then the output says "<refusal>"

      Examples:
        | first | second | refusal                                                         |
        | keep  | db     | which this resource had before, but another one now holds       |
        | db    | keep   | another resource would take back {{blue}}, which this one holds |

    @both-engines
    Scenario: A retained service of another type is not deleted to make room
      Given a deployed program:
        """
        web: {Service: {name: shop, type: web}, options: {retainOnDelete: true}}
        """
      And I set "web.name" to shop-next
      And I set "web.type" to function
      And it is deployed
      When I set "web.name" to shop
      And I run pulumi up, which fails
      Then the output says "it already exists*cannot take it back: it has another type, which no update can change"
      And no write is sent

    @grpc
    Scenario: A retained secret that someone has written since is not overwritten
      Given a deployed program:
        """
        token: {Secret: {key: OLD, value: hush-ours}, options: {retainOnDelete: true}}
        """
      And I note "OLD" as "old"
      And I set "token.key" to NEW
      And it is deployed
      And someone changes "old" to have {value: hush-theirs}
      When I set "token.key" to OLD
      And I call up over gRPC, which fails with FailedPrecondition
      Then the output says "it already exists, as prj_demo/secret/OLD*it may have been written since*`import: "prj_demo/secret/OLD"`"
      And the platform's "old" has {value: hush-theirs}

    @grpc
    Scenario: Nor is someone else's secret under a key that the resource once had
      Given a deployed program:
        """
        token: {Secret: {key: OLD, value: hush-ours}}
        """
      And I set "token.key" to NEW
      And it is deployed
      And the platform has "theirs" among the secrets: {key: OLD, value: hush-theirs}
      When I set "token.key" to OLD
      And I call up over gRPC, which fails with FailedPrecondition
      Then the platform's "theirs" has {value: hush-theirs}

  @proven-ownership
  Rule: A create whose outcome is unknown gives the resource no claim to an object

    Background:
      Given a program:
        """
        db: {Database: {name: orders}}
        """
      And the API refuses every read after the create with 403

    @both-engines
    Scenario: The create made nothing, another stack makes that name, and the resource is dropped
      Given the create never arrives
      When I run pulumi up, which fails
      And the platform has "theirs" among the databases: {name: orders}
      And I remove "db"
      And I run pulumi up
      Then the platform's "theirs" has {name: orders}

    @both-engines @waive-empty-preview:the-import-option-has-to-be-removed
    Scenario: The create went through, and the import that the error offers takes the object
      Given the reply to the create is lost
      When I run pulumi up, which fails
      Then the output says "the database "orders" may have been created, but state does not record it*`import: "prj_demo/database/name=orders"`"
      And the stack holds 0 resources
      When I set "db.options.import" to prj_demo/database/name=orders
      And I run pulumi up
      Then no write is sent
      And the platform is as the program says

    Scenario: The error names a generated name, and its command imports the object
      Given I remove "db.name"
      And the reply to the create is lost
      When I run pulumi up, which fails
      Then the output says "the database "db-*" may have been created"
      When I run the pulumi import command that it printed
      And I run pulumi up
      Then no write is sent
      And the platform is as the program says

  @proven-ownership
  Rule: A replaced object is deleted only once its successor has succeeded

    Background:
      Given a deployed program:
        """
        db: {Database: {name: blue}}
        """
      And I note "{{db}}" as "blue"
      And provisioning fails
      And I set "db.name" to green

    Scenario: The rename fails, and so does the way back, under --continue-on-error
      When I run pulumi up, which fails
      And I go back to the program from before
      And the API refuses every listing of the databases with 503
      And I run pulumi up --continue-on-error, which fails
      Then the output says "what replaces it has failed"
      And the platform's "blue" has {status: ready}
      When I run pulumi up
      Then the stack's "db" has {databaseId: "{{blue}}"}
      And the platform is as the program says

    Scenario: The failing rename also moves the resource to another provider, whose process does not get the delete
      Given the program also has:
        """
        cloud: {Provider: {projectId: prj_demo}}
        """
      When I set "db.options.provider" to "${cloud}"
      And I run pulumi up --continue-on-error, which fails
      Then the output says "what replaces it has failed"
      And the platform's "blue" has {status: ready}

  @safe-replacement
  Rule: A replacement that deletes first is refused if the map does not know its new word

    @both-engines
    Scenario: An agent's provider is mistyped
      Given a deployed program:
        """
        agent: {AgentConfiguration: {name: helper, provider: codex}}
        """
      When I set "agent.provider" to claud
      And I run pulumi preview, which fails
      Then the output says "the new provider is not one of the known words, which are codex, claude*change the name as well*known_words.provider in [collections.agent-configurations]"
      When I run pulumi up, which fails
      Then no request is sent

    @grpc
    Scenario Outline: Both ways on work for the <input> of the sample <sample>, and leave the word to the API
      Given a program with the sample "<sample>"
      And it is deployed
      And I set "<sample>.<input>" to novel
      When I call preview over gRPC, which fails with InvalidArgument
      Then the output says "the new <input> is not one of the known words"
      When the file "../map.toml" holds "collections.<collection>.known_words.<field> = ['novel']"
      And the environment has {AC_API_MAP: "{{folder}}/map.toml"}
      And I call preview over gRPC
      Then the changes are {<sample>: delete-first replace <input>}
      When the file "../map.toml" holds "# nothing"
      And I set "<sample>.name" to renamed
      And I call up over gRPC, which fails with InvalidArgument
      Then the writes are [POST <collection>]

      Examples:
        | sample  | input      | collection           | field       |
        | agent   | provider   | agent-configurations | provider    |
        | service | type       | services             | type        |
        | image   | sourceType | images               | source_type |

  @ignored-version
  Rule: A deployment that ignores changes of its version leaves the choice of version to others

    Background:
      Given a deployed program:
        """
        app: {Image: {name: app, sourceType: dockerfile}}
        web: {Service: {name: web, type: web}, options: {dependsOn: ["${app}"]}}
        release:
          ServiceDeploymentResource: {serviceId: "${web.id}", imageVersionId: imgv_ba5eba5eba5eba5e, triggers: {round: 1}}
          options: {ignoreChanges: [imageVersionId]}
        """
      And the platform has "newer" among the service-deployments: {service_id: "{{web}}", image_version_id: "{{app.latestVersionId}}"}

    @both-engines
    Scenario: A newer version from CI stays, and a change of triggers redeploys it
      When I run pulumi up --refresh
      Then nothing changes
      And no write is sent
      When I set "release.triggers" to {round: 2}
      And I run pulumi up
      Then the output says "This will redeploy the version that the service runs"
      And the body of "POST services/{{web}}/deploy" is exactly {image_version_id: "{{app.latestVersionId}}"}

    Scenario: It is no drift
      When I run pulumi refresh --expect-no-changes
      Then nothing changes

    @grpc
    Scenario: That holds with no refresh, and the program's version comes back once it is no longer ignored
      When I set "release.triggers" to {round: 2}
      And I call up over gRPC
      Then the body of "POST services/{{web}}/deploy" is exactly {image_version_id: "{{app.latestVersionId}}"}
      When I remove "release.options.ignoreChanges"
      And I call up over gRPC
      Then the platform is as the program says
