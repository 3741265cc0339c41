Feature: A preview warns of a replacement that would do harm

  @database-replace-warning
  Rule: A preview that would replace a database warns of the loss

    @both-engines
    Scenario: A database gets a new name
      Given a program with the sample "db"
      And it is deployed
      When I run pulumi preview
      Then the output does not say "warning: replacing"
      When I set "db.name" to renamed
      And I run pulumi preview
      Then the output says "warning: replacing this database deletes it, and all of its data will be lost"

  @image-in-use
  Rule: A replacement that deletes an image first says what will go wrong

    Scenario: A new source type for a named image that a job uses
      Given a program with the sample "job"
      And it is deployed
      When I set "image.sourceType" to registry
      And I run pulumi preview
      Then the output says "warning: this replacement deletes the image first, which fails while anything uses one of its versions; change its name as well"
      When I run pulumi up, which fails
      Then the output says "409 image_in_use*To replace an image that is in use, change its name as well"
      When I set "image.name" to renamed
      And I run pulumi up
      Then the output does not say "deletes the image first"
      And the platform holds exactly what the stack does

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
      When the map is "collections.<collection>.known_words.<field> = ['novel']"
      And I call preview over gRPC
      Then the changes are {<sample>: delete-first replace <input>}
      When the environment has {AC_API_MAP: null}
      And I set "<sample>.name" to renamed
      And I call up over gRPC, which fails with InvalidArgument
      Then the writes are [POST <collection>]

      Examples:
        | sample  | input      | collection           | field       |
        | agent   | provider   | agent-configurations | provider    |
        | service | type       | services             | type        |
        | image   | sourceType | images               | source_type |
