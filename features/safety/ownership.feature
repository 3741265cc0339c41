Feature: The provider changes or deletes only objects that are provably its own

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
