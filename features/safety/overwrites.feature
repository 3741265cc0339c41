Feature: Nothing is overwritten or forgotten by mistake

  @no-silent-overwrite
  Rule: Creating what exists already fails, and says what to do

    Scenario: A secret that was renamed in the program keeps its value
      Given a deployed program:
        """
        key: {Secret: {key: API_KEY, value: hush-original}}
        """
      When I rename "key" to "apiKey" in the program
      And I set "apiKey.value" to hush-other
      And I run pulumi up, which fails
      Then the output says "renamed in the program*`aliases`*pulumi import agentcloud:index:Secret apiKey prj_demo/secret/API_KEY"
      And the platform's "key" has {value: hush-original}

    @grpc
    Scenario Outline: A <type> whose name is taken
      Given the platform has "theirs" among the <collection>: {name: taken<wire>}
      And a program:
        """
        my own: {<type>: {name: taken<inputs>}}
        """
      When I call up over gRPC, which fails with FailedPrecondition
      Then no write is sent
      And the error is:
        """
        cannot create <type> "my own" in prj_demo: it already exists, as prj_demo/*/{{theirs}}
        hint: if the resource was renamed in the program, give its old name in the `aliases` option.
          If you are using --replace, `replacementTrigger` or `replaceWith`, set the `deleteBeforeReplace` option.
          If another stack holds the object, read it with `get`, give this one another name, or use `pulumi state move`.
          Only if no stack holds the object, give the resource the option `import: "prj_demo/*/{{theirs}}"` for one update. If it is not in the stack yet, you can instead run: pulumi import agentcloud:index:<type> 'my own' prj_demo/*/{{theirs}}
        """

      Examples:
        | type               | collection           | wire                                                    | inputs                            |
        | ProjectRole        | roles                |                                                         |                                   |
        | Database           | databases            |                                                         |                                   |
        | Machine            | machines             |                                                         |                                   |
        | Image              | images               | , source_type: registry                                 | , sourceType: dockerfile          |
        | AgentConfiguration | agent-configurations | , provider: codex                                       | , provider: codex                 |
        | Job                | jobs                 | , image_version_id: imgv_ba5eba5eba5eba5e, command: [a] | , imageVersionId: v, command: [a] |
        | Service            | services             | , type: web                                             | , type: web                       |
        | SlackConnection    | slack-connections    | , bot_token: hush-theirs                                | , botToken: hush-ours             |

    @waive-empty-preview:the-import-option-has-to-be-removed
    Scenario: A secret's key changes, Pulumi dies after the PUT, and the import option takes the new secret
      Given a deployed program:
        """
        key: {Secret: {key: OLD, value: hush-value}}
        """
      When I set "key.key" to NEW
      And the reply to the put is held back
      And I start pulumi up
      And the API has received "PUT secrets/NEW"
      And the provider is killed
      Then the command ends, which fails
      When I run pulumi up, which fails
      Then the output says "give the resource the option `import: "prj_demo/secret/NEW"` for one update"
      When I set "key.options.import" to prj_demo/secret/NEW
      And I run pulumi up
      Then the platform is as the program says

    @grpc
    Scenario: Two resources with one key, created at the same moment
      Given replies take 30 ms
      And a program:
        """
        one: {Secret: {key: SAME, value: hush-one}}
        two: {Secret: {key: SAME, value: hush-two}}
        """
      When I call preview over gRPC, which fails with InvalidArgument
      Then the output says "key is also that of *, and one secret would overwrite the other"
      When I call up over gRPC, which fails with InvalidArgument
      Then the writes are [PUT secrets/SAME]

    @both-engines
    Scenario: Two resources with one key and two providers, while reads lag
      Given new objects show in reads after 60 s
      And a program:
        """
        cloud: {Provider: {projectId: prj_demo}}
        one: {Secret: {key: SAME, value: hush-one}}
        two: {Secret: {key: SAME, value: hush-two}, options: {provider: "${cloud}", dependsOn: ["${one}"]}}
        """
      When I run pulumi up, which fails
      Then the output says "another resource of this program has just made the secret SAME"
      And the platform's "one" has {value: hush-one}

  @partial-state
  Rule: A rule that was deleted and not granted again is recorded, and the next update grants it

    Background:
      Given a program with the sample "rule"
      And I remove "rule.resourceId"
      And it is deployed
      When I set "rule.scope" to project

    Scenario Outline: Then <command>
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

  @gone-means-gone
  Rule: Only the API's own word makes an object gone

    Background:
      Given a program with every resource
      And it is deployed

    @waive-empty-preview:the-api-url-is-wrong-on-purpose
    Scenario: A wrong apiUrl is an error, and state keeps everything
      Given the config has {apiUrl: "{{api}}/wrong"}
      And I run pulumi up
      When I run pulumi refresh, which fails
      Then the output says "404 route_not_found"
      And the stack holds one resource of each type
      When I run pulumi destroy, which fails
      Then the output says "404 route_not_found*only if the whole project was deleted, drop the stack with `pulumi stack rm --force`"
      And the stack's "db" has {name: "*-db"}
      And no request has {status: 204}

    @grpc
    Scenario Outline: <what>
      Then refresh fails for each resource alone, and keeps it, when <fault>
      And destroy fails for each resource alone, and keeps it, when <fault>

      Examples:
        | what                    | fault                                                |
        | A proxy's 404 page      | a proxy answers every request with its 404 page      |
        | A gateway's 404 in JSON | a gateway answers every request with a 404 in JSON   |
        | The API's 404 for all   | the API refuses every request with 404               |
        | A login page            | a web page answers every request                     |
        | A redirect to a login   | the API redirects every request to "/login" with 302 |

    @grpc
    Scenario: A reply with nothing in it
      Then refresh fails for each resource alone, and keeps it, when the reply to every request is an empty 200

    @grpc
    Scenario: A rule is gone when its role is
      When someone deletes "role"
      And I call refresh over gRPC
      Then the stack no longer holds "role", "rule" and "binding"

    @grpc
    Scenario: A rule is not gone when only its list is missing
      Given the API refuses every read of the rules with 404
      When I call refresh over gRPC, which fails with NotFound
      Then the stack holds one resource of each type
