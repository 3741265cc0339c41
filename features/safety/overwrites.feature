Feature: Nothing that exists is overwritten by mistake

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
