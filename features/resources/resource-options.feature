Feature: Pulumi's resource options and commands

  Background:
    Given a program:
      """
      role: {ProjectRole: {name: readers, description: One}}
      db: {Database: {name: orders}}
      """

  @replace-order
  Rule: A replacement that replaceOnChanges forces deletes first, where it keeps its name

    @both-engines
    Scenario: replaceOnChanges on a named role deletes first
      Given I set "role.options.replaceOnChanges" to [description]
      And it is deployed
      When I set "role.description" to Two
      And I run pulumi up
      Then the writes are [DELETE roles/*, POST roles]

  @resource-options
  Rule: The other options do what Pulumi says they do

    @waive-leftovers:the-database-is-retained
    Scenario: retainOnDelete and deletedWith send no delete
      Given the program also has:
        """
        rule: {ProjectRoleRule: {roleId: "${role.id}", permission: job.read}, options: {deletedWith: "${role}"}}
        """
      And I set "db.options.retainOnDelete" to true
      And it is deployed
      When I run pulumi destroy
      Then the writes are ["DELETE roles/{{role}}"]
      And the platform holds 0 of its rules
      And the platform holds 1 of its databases

    @both-engines
    Scenario: A path inside a property in ignoreChanges is no drift, and an update keeps it
      Given a deployed program:
        """
        job:
          Job: {imageVersionId: imgv_ba5eba5eba5eba5e, command: [run], inputSchema: {title: Ours, type: object}}
          options: {ignoreChanges: [inputSchema.title]}
        """
      When someone changes "job" to have {input_schema: {title: Theirs, type: object}}
      And I run pulumi refresh --expect-no-changes
      And I set "job.inputSchema" to {title: Ours, type: array}
      And I run pulumi up
      Then the platform's "job" has {input_schema: {title: Theirs, type: array}}

    @both-engines
    Scenario: What ignoreChanges names stays as the platform has it, with no refresh
      Given a deployed program:
        """
        job:
          Job: {imageVersionId: imgv_ba5eba5eba5eba5e, command: [run], inputSchema: {title: Ours, type: object}}
          options: {ignoreChanges: [inputSchema.title]}
        app:
          Image: {sourceType: registry, registryRef: "registry.test/app:1", triggers: {round: 1}}
          options: {ignoreChanges: [registryRef]}
        """
      When someone changes "job" to have {input_schema: {title: Theirs, type: object}}
      And someone changes "app" to have {registry_ref: "registry.test/app:7"}
      And I set "job.inputSchema" to {title: Ours, type: array}
      And I set "app.triggers" to {round: 2}
      And I run pulumi up
      Then the platform's "job" has {input_schema: {title: Theirs, type: array}}
      And the platform's "app" has {registry_ref: "registry.test/app:7"}
      And the platform holds 2 of its image-versions

    @waive-empty-preview:only-a-part-is-applied
    Scenario: --target and --continue-on-error apply a part, and the next update the rest
      Given the API refuses every create of the roles with 403
      When I run pulumi up --continue-on-error, which fails
      Then the platform holds 1 of its databases
      When the program also has:
        """
        extra: {Database: {name: extra}}
        """
      And I run pulumi up --target '**::role'
      Then the writes are [POST roles]
      When I run pulumi up
      Then the platform holds exactly what the stack does

    Scenario: A move to an explicit provider changes nothing
      Given it is deployed
      When the program also has:
        """
        cloud: {Provider: {projectId: prj_demo}}
        """
      And I set "db.options.provider" to "${cloud}"
      And I run pulumi up
      Then no write is sent

    @oldest-engine
    Scenario: On the oldest engine that move replaces, and a database's preview warns of it
      Given it is deployed
      When the program also has:
        """
        cloud: {Provider: {projectId: prj_demo}}
        """
      And I set "db.options.provider" to "${cloud}"
      And I run pulumi preview
      Then the changes are {db: "*replace*"}
      And the output says "warning: replacing this database deletes it"

    Scenario: pulumi state move hands a database to another stack
      Given it is deployed
      And I copy "Pulumi.dev.yaml" to "Pulumi.next.yaml"
      And I run `pulumi stack init next`
      When I run `pulumi state move --source dev --dest next --yes urn:pulumi:dev::shop::agentcloud:index:Database::db`
      And I run `pulumi up --stack next --yes --skip-preview --refresh --target **::db`
      Then the requests are ["GET databases/{{db}}"]
      When I run `pulumi destroy --stack dev --yes --skip-preview`
      Then the writes are ["DELETE roles/{{role}}"]
