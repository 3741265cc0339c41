Feature: Objects that the program still declares

  The engine asks for a Delete when a resource is dropped, replaced (before or after its create, and with its
  dependents), imported over, or turned into a `get`; for what an earlier update left to delete; and in a destroy.

  A twin is a second resource that imports the same object.

  @still-declared
  Rule: A run never deletes an object that its program still declares

    Background:
      Given a program with every resource

    @both-engines @waive-empty-preview:an-import-option-with-a-bare-id-imports-again
    Scenario Outline: Every resource imports its own object, by its <spelling>
      Given I set "db.options.protect" to true
      And it is deployed
      When every resource imports its object, by its <spelling>
      And I run pulumi up
      Then no object is deleted, and each skipped delete has its warning
      When I run pulumi up
      And I remove every import option
      And I run pulumi up
      Then the platform is as the program says

      Examples:
        | spelling |
        | bare ID  |
        | name     |

    @both-engines @waive-empty-preview:the-program-only-reads
    Scenario: Every resource becomes a get of its own object
      Given it is deployed
      When every resource gets its object, by its bare ID
      And I run pulumi up
      Then no object is deleted, and each skipped delete has its warning

    @both-engines @waive-empty-preview:old-engines-write-imported-secrets-in-the-next-update
    Scenario: Two resources hold each object, and one of them is dropped
      Given it is deployed
      When every resource gets a twin that imports its object
      And I run pulumi up
      And I remove every import option
      And I remove all but the twins
      And I run pulumi up
      Then no object is deleted, and each skipped delete has its warning
      When I run pulumi destroy

    @both-engines @waive-empty-preview:old-engines-write-imported-secrets-in-the-next-update
    Scenario: Every resource is renamed, and imports the object that it had
      Given it is deployed
      When every resource gets a twin that imports its object
      And I remove all but the twins
      And I run pulumi up
      Then no object is deleted, and each skipped delete has its warning

  @still-declared
  Rule: That holds on every path to a Delete, and what is no longer declared goes

    Background:
      Given a deployed program:
        """
        db: {Database: {name: orders}}
        """
      And I note "{{db}}" as "orders"

    @both-engines
    Scenario Outline: The later of two resources that hold a database is replaced, and <order>
      Given the program also has:
        """
        twin: {Database: {name: orders}, options: {import: "{{db.id}}", dependsOn: ["${db}"]}}
        """
      And it is deployed
      When I remove every import option
      And I set "twin.name" to other
      And I set "twin.options.deleteBeforeReplace" to <deletes first>
      And I run pulumi up
      Then the output says "{{orders}} is not deleted"
      And the platform is as the program says

      Examples:
        | order         | deletes first |
        | creates first | false         |
        | deletes first | true          |

    @both-engines
    Scenario: The earlier of the two deletes first, before the provider hears of the other, so the update stops
      Given the program also has:
        """
        twin: {Database: {name: orders}, options: {import: "{{db.id}}", dependsOn: ["${db}"]}}
        """
      And it is deployed
      When I remove every import option
      And I set "db.name" to other
      And I set "db.options.deleteBeforeReplace" to true
      And I run pulumi up, which fails
      Then the output says "another resource held*{{orders}} too, and has deleted it in this update"
      When I run pulumi up --refresh
      Then the platform is as the program says

    @both-engines
    Scenario: A delete that an earlier update left to do, after the program has gone back
      When provisioning fails
      And I set "db.name" to other
      And I run pulumi up, which fails
      And I go back to the program from before
      And I run pulumi up
      Then the stack's "db" has {databaseId: "{{orders}}"}
      And the platform is as the program says

    @both-engines
    Scenario: The holder has another provider than the resource that is dropped
      When I remove "db"
      And the program also has:
        """
        cloud: {Provider: {projectId: prj_demo}}
        moved: {Database: {name: orders}, options: {provider: "${cloud}", import: "{{db.id}}"}}
        """
      And I run pulumi up
      Then the output says "{{orders}} is not deleted"
      And the platform is as the program says

    @both-engines
    Scenario: A forced replacement still deletes
      When I set "db.options.deleteBeforeReplace" to true
      And I run pulumi up --replace '**::db'
      Then the writes are ["DELETE databases/{{orders}}", POST databases]

    Scenario Outline: <command> still deletes
      When I run pulumi <command>
      Then the writes are ["DELETE databases/{{orders}}"]

      Examples:
        | command                         |
        | destroy --refresh --run-program |
        | destroy --target '**::db'       |

    @grpc
    Scenario: A second Configure in one run does not make it forget
      Given one provider process serves every call from now on
      When I call Read on Database with {id: "{{orders}}"}
      And the provider is configured again
      And I call Delete on Database with {id: "prj_demo/database/{{orders}}", state: {projectId: prj_demo, name: orders, databaseId: "{{orders}}"}}
      Then the output says "{{orders}} is not deleted"

  @still-declared
  Rule: What only takes a value from a replaced resource survives it

    @both-engines
    Scenario: A service is deleted first, and only what refers to it on the platform goes with it
      Given a deployed program:
        """
        web: {Service: {name: web, type: web}}
        db: {Database: {name: "${web.name}"}}
        other: {Database: {name: other, projectId: "${web.projectId}"}}
        secret: {Secret: {key: "${web.name}", value: hush-value}}
        role: {ProjectRole: {name: "${web.name}"}}
        rule: {ProjectRoleRule: {roleId: "${role.id}", permission: job.read, projectId: "${web.projectId}"}}
        person: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: user, subjectId: "${web.name}"}}
        image: {Image: {name: "${web.name}", sourceType: dockerfile}}
        machine: {Machine: {name: "${web.name}"}}
        agent: {AgentConfiguration: {name: "${web.name}", provider: codex}}
        job: {Job: {name: "${web.name}", imageVersionId: "${image.latestVersionId}", command: [run]}}
        api: {Service: {name: api, type: web, projectId: "${web.projectId}"}}
        release: {ServiceDeploymentResource: {serviceId: "${api.id}", imageVersionId: "${image.latestVersionId}"}}
        slack: {SlackConnection: {name: "${web.name}", botToken: hush-bot}}
        access: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: service, subjectId: "${web.id}"}}
        """
      When I set "web.type" to function
      And I run pulumi up
      Then the writes are [DELETE role-bindings/*, DELETE services/*, POST services, POST role-bindings]

    @grpc
    Scenario: If the value does change, the dependent is replaced as any other is
      Given a deployed program:
        """
        web: {Service: {name: web, type: web}}
        db: {Database: {name: "${web.type}"}}
        """
      When I set "web.type" to function
      And I call up over gRPC
      Then the writes are [DELETE services/*, POST services, POST databases, DELETE databases/*]
      And the output has "all of its data will be lost" once

  @still-declared
  Rule: No other delete is skipped: an object that leaves the state is deleted, or the step fails

    Scenario: A destroy runs a program that also reads its own objects
      Given a deployed program:
        """
        role: {ProjectRole: {name: readers}}
        binding: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: public}}
        """
      And the program also has:
        """
        seen: {ProjectRoleBinding: {}, get: {id: "{{binding.id}}"}}
        """
      And it is deployed
      When I run pulumi destroy --run-program, which fails
      Then the output says "the program also reads it with `get`*run `pulumi destroy` without --run-program"
      When I run pulumi destroy
      Then the platform holds exactly what the stack does

    Scenario: Two APIs have the same project and the same secret, and one of the two is dropped
      Given another server is listening
      And a deployed program:
        """
        there: {Provider: {projectId: prj_demo, apiUrl: "{{elsewhere}}"}}
        ours: {Secret: {key: K, value: hush-here}}
        other: {Secret: {key: K, value: hush-there}, options: {provider: "${there}"}}
        """
      When I remove "ours"
      And I run pulumi up
      Then the writes are [DELETE secrets/K]

    @grpc
    Scenario: A person has two equal bindings, which are dropped one after the other
      Given the API has the quirks [allows_equal_grants]
      And a program with the sample "role"
      And it is deployed
      And the platform has "first" among the role-bindings: {role_id: "{{role}}", subject_type: user, subject_id: usr_1}
      And the platform has "second" among the role-bindings: {role_id: "{{role}}", subject_type: user, subject_id: usr_2}
      And someone changes "second" to have {subject_id: usr_1}
      And a deployed program:
        """
        one: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: user, subjectId: usr_1}, options: {import: "{{first}}"}}
        two: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: user, subjectId: usr_1}, options: {import: "{{second}}"}}
        """
      When I remove "one"
      And I call up over gRPC
      Then the platform holds exactly what the stack does
      When I remove "two"
      And I call up over gRPC
      Then the platform holds 0 of its role-bindings

    Scenario: Ctrl-C comes while an accepted delete is waited for, and the program goes back
      Given a deployed program:
        """
        role: {ProjectRole: {name: readers}}
        binding: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: public}}
        """
      And deletes are only accepted, and take 60 s
      When I remove "binding"
      And I start pulumi up
      And the API has received "GET role-bindings"
      And I press Ctrl-C
      # Pulumi does not count a Ctrl-C among its deletes as a failure of the update, so its exit status varies.
      Then the command ends, with any exit status
      And the output says "^C received*the API has accepted the delete of {{binding}}, so it counts as done"
      And the stack holds 1 resource
      When someone deletes "binding"
      And I go back to the program from before
      And I run pulumi up
      Then the platform is as the program says

    @grpc @waive-leftovers:state-never-had-its-id @waive-empty-preview:the-map-is-wrong
    Scenario: A create ran under a wrong ID field, and the map is corrected before the destroy
      Given the map is "collections.databases.fields.id = 'engine'"
      And a program:
        """
        db: {Database: {name: orders}}
        """
      And I call up over gRPC
      When the environment has {AC_API_MAP: null}
      And I call destroy over gRPC
      Then the output says "warning: the platform has no database postgres, but the database db_* has its name"

    Scenario: Many bindings are destroyed at once, with the 256 file handles that macOS gives a process
      Given a program with the sample "role"
      And a program with 300 copies of:
        """
        b{{n}}: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: user, subjectId: "usr_{{n}}"}}
        """
      And the environment has {PULUMI_SKIP_CHECKPOINTS: "true"}
      And it is deployed
      And replies take 300 ms
      And the provider may have 256 files open
      When I run pulumi destroy --parallel 300
      Then the platform holds 0 of its role-bindings
