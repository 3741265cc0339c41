Feature: Databases, images and machines

  @database-minimal @specified
  Rule: A database's state is minimal

    @portable
    Scenario: The API returns more than state keeps
      Given a program with the sample "db"
      And it is deployed
      When I run pulumi refresh
      Then the stack's "db" has exactly the outputs [databaseId, name, projectId, status]
      And the requests are ["GET databases/{{db}}"]
      When I run pulumi destroy

  @database-replace-warning
  Rule: A preview that would replace a database warns of the loss

    @both-engines
    Scenario: A new name
      Given a program with the sample "db"
      And it is deployed
      When I run pulumi preview
      Then the output does not say "warning: replacing"
      When I set "db.name" to renamed
      And I run pulumi preview
      Then the output says "warning: replacing this database deletes it, and all of its data will be lost"

  @image-registry-ref @specified
  Rule: An image keeps its registry reference unless it really differs

    Background:
      Given a program:
        """
        image: {Image: {name: app, sourceType: registry, registryRef: "registry.test:5000/app:1"}}
        """

    Scenario Outline: Replies <behaviour>
      Given replies <behaviour>
      And it is deployed
      When I run pulumi refresh
      Then the stack's "image" has {registryRef: "registry.test:5000/app:1"}
      And the stack's "image" has the inputs {registryRef: "registry.test:5000/app:1"}

      Examples:
        | behaviour                           |
        | leave registry references out       |
        | pin registry references to a digest |

    @grpc
    Scenario: Another reference is drift, pinned or not
      Given replies pin registry references to a digest
      And it is deployed
      When someone changes "image" to have {registry_ref: "registry.test:5000/app:2"}
      And I call refresh and up over gRPC
      Then the changes are {image: update registryRef}

    @grpc
    Scenario: Only a registry image's reference is assumed when it is left out
      Given I set "image.sourceType" to dockerfile
      And it is deployed
      When someone changes "image" to have {registry_ref: null}
      And I call refresh and preview over gRPC
      Then the changes are {image: update registryRef}

  @image-delete-retry @specified
  Rule: A conflict on deleting an image is retried for a while

    Background:
      Given a program with the sample "image"
      And it is deployed

    @grpc
    Scenario: It passes
      Given the API refuses the next 3 deletes with 409
      When I call destroy over gRPC
      Then exactly 4 requests are sent
      And the output says "progress: waiting until*progress: the image is no longer in use"

    Scenario: It lasts
      Given the platform has "user" among the machines: {name: user, image_version_id: "{{image.latestVersionId}}"}
      When I run pulumi destroy, which fails
      Then the output says "409 image_in_use: {{user}} uses a version*hint: delete or change what uses the image first"
      And exactly 11 requests are sent

  @machine-deleted @specified
  Rule: A machine that the platform reports as deleted is absent

    Scenario: Refresh forgets it, and the next update creates it again
      Given a deployed program:
        """
        builder: {Machine: {name: builder}}
        """
      When someone changes "builder" to have {status: deleted}
      And I run pulumi refresh
      Then the stack no longer holds "builder"
      When I run pulumi up
      Then the changes are {builder: create}
