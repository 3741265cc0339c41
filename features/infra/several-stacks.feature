@own-build @waive-empty-preview:the-platform-is-checked-directly
Feature: A team's week with agentcloud-infra

  Background:
    Given the platform names a file backend

  @infra-target
  Rule: plan and apply take --target and --replace, by name or by URN

    Scenario: Only the targets change, and a saved plan remembers what it replaces
      Given a program:
        """
        reader: {ProjectRole: {description: Reads}}
        db: {Database: {name: orders}}
        """
      And I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra apply --yes
      And I note "{{reader}}" as "first"
      When I set "reader.description" to Writes
      And the program also has:
        """
        wanted: {ProjectRole: {name: wanted}}
        unwanted: {ProjectRole: {name: unwanted}}
        """
      And I run agentcloud-infra apply --yes --target wanted --json
      Then the result has {steps: [{action: create, name: wanted}]}
      And the result has the diagnostic {severity: warning, message: "this plan has only its targets*"}
      And the platform holds 2 of its roles
      And the platform's "reader" has {description: Reads}
      When I run agentcloud-infra plan --target db --replace urn:pulumi:prod::shop::agentcloud:index:ProjectRole::reader --plan-file plan.json
      Then the output does not say "id: (not set)"
      When I run agentcloud-infra apply --yes --plan-file plan.json --json
      Then the result has {steps: [{action: replace, name: reader}]}
      And "{{reader}}" differs from "{{first}}"
      And the platform holds 2 of its roles
      When I set "db.options.deleteBeforeReplace" to true
      And I run agentcloud-infra apply --yes --replace db, which fails with 1
      Then the output says "--allow-data-loss"
      And no write is sent
      When I run agentcloud-infra plan --replace unwanted, which fails with 1
      Then the output says "--replace unwanted names no resource of the stack"

  @infra-access
  Rule: show access lists what a subject may do and who reaches an object, and marks what the stack does not hold

    Scenario: Offboard a person
      Given a program:
        """
        reader: {ProjectRole: {name: reader}}
        reads: {ProjectRoleRule: {roleId: "${reader.id}", permission: database.read, scope: project}}
        ada: {ProjectRoleBinding: {roleId: "${reader.id}", subjectType: user, subjectId: usr_ada}}
        """
      And the platform has "admin" among the roles: {name: admin}
      And the platform has "byHand" among the role-bindings: {role_id: "{{admin}}", subject_type: user, subject_id: usr_ada}
      And the platform has "web" among the services: {name: web, type: web}
      And the platform has "ofWeb" among the role-bindings: {role_id: "{{admin}}", subject_type: service, subject_id: "{{web}}"}
      And I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra apply --yes
      When I run agentcloud-infra show access usr_ada --stack prod --json
      Then the result has {items: [{role: reader, permission: database.read, notInStack: []}, {bindingId: "{{byHand}}", notInStack: [binding, role]}]}
      And no write is sent
      When I run agentcloud-infra show access web
      Then the output says "NOT IN THE STACK*the service web ({{web}}) *admin *{{ofWeb}}  binding, role"
      When I remove "ada"
      And I run agentcloud-infra apply --stack prod --yes
      And someone deletes "byHand"
      And I run agentcloud-infra show access usr_ada --stack prod
      Then the output says "There are none.*no binding names usr_ada"

      Given the platform has "orders" among the databases: {name: orders}
      And the platform has "sales" among the databases: {name: sales}
      And the platform has "key" among the secrets: {key: KEY, value: hush-value}
      And the platform has "everyone" among the role-bindings: {role_id: "{{reader}}", subject_type: public}
      And the platform has "writes" among the rules: {role_id: "{{admin}}", permission: database.write, scope: resource, resource_type: database, resource_id: "{{orders}}"}
      And the platform has "peeks" among the rules: {role_id: "{{admin}}", permission: secret.read}
      When I run agentcloud-infra show access usr_ada --json
      Then the result has {items: [{who: the public, permission: database.read, notInStack: [binding]}]}
      When I run agentcloud-infra show access public
      Then the output says "the public  database.read  anything in the project  reader"
      And the output does not say "warning"
      When I run agentcloud-infra show access --to orders --json
      Then the result has {items: [{who: the public, scope: project}, {subject: web, permission: database.write, what: "orders ({{orders}})", role: admin}]}
      When I run agentcloud-infra show access --to sales --json
      Then the result has {items: [{who: the public}]}
      When I run agentcloud-infra show access --to KEY --json
      Then the result has {items: [{subject: web, permission: secret.read}]}

  @infra-surroundings
  Rule: It stops in order when a job is cancelled, and says where a stack has gone

    Scenario: A cancelled job gets SIGINT and then SIGTERM, while a write is under way
      Given a program with the sample "role"
      And the environment has {AC_REQUEST_TIMEOUT_SECONDS: 600, AC_WAIT_SCALE: 1}
      And I run agentcloud-infra init --project-id prj_demo
      And the reply to the create of the roles is held back
      When I start agentcloud-infra apply --yes
      And the API has received "POST roles"
      And I press Ctrl-C
      And 1.2 s pass
      And the command gets SIGTERM
      And 300 ms pass
      And the API sends the reply that it held back
      Then the command ends, which fails with 1
      And the backend has no lock
      And the stack holds 1 resource

    Scenario: The Pulumi project is renamed
      Given the file "Pulumi.yaml" holds "name: shop\nruntime: yaml\n"
      And I run agentcloud-infra init --project-id prj_demo
      When I replace "shop" with "store" in "Pulumi.yaml"
      And I run agentcloud-infra plan, which fails with 1
      Then the output says "keeps a stack prod under the Pulumi project shop*put that name back"
      When I run agentcloud-infra drift, which fails with 1
      Then the output says "under the Pulumi project shop"

    Scenario: Adopting one type asks the platform for no other
      Given the platform has "orders" among the databases: {name: orders}
      And the platform has "admin" among the roles: {name: admin}
      And I run agentcloud-infra init --project-id prj_demo
      When I run agentcloud-infra adopt --yes --only Database --json
      Then the result has {steps: [{action: import, name: database_orders}]}
      And no request has {path: "*/roles"}

  @day-two-guide
  Rule: The recipes for more than one stack work

    Scenario: Split a stack
      Given a program:
        """
        orders: {Database: {name: orders}}
        """
      And I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra apply --yes
      When I run agentcloud-infra init --cwd ../data --project-id prj_demo
      And I run agentcloud-infra --stack prod pulumi -- state move --dest organization/data/prod --yes urn:pulumi:prod::shop::agentcloud:index:Database::orders
      And the file "../data/Pulumi.yaml" holds "name: data\nruntime: yaml\nresources: {orders: {type: 'agentcloud:Database', properties: {name: orders}}}"
      And I remove "orders"
      And I run agentcloud-infra plan --cwd ../data --json
      Then the result has {steps: []}
      When I run agentcloud-infra plan --stack prod --json
      Then the result has {steps: []}

    Scenario: A stack for each pull request
      Given a program:
        """
        web: {Service: {type: web}}
        """
      And the platform has "theirs" among the services of prj_other: {name: web, type: web}
      And I run agentcloud-infra init --stack staging --project-id prj_demo
      And I run agentcloud-infra --stack staging pulumi -- config set imageRef shop:1
      When I run agentcloud-infra init --stack pr-42 --project-id prj_other
      And I run agentcloud-infra --stack staging pulumi -- config cp imageRef --dest pr-42
      Then the file "Pulumi.pr-42.yaml" has {config: {"shop:imageRef": "shop:1", "agentcloud:projectId": prj_other}}
      When I run agentcloud-infra apply --stack pr-42 --yes
      Then the platform holds 2 of its services in prj_other
      When I run agentcloud-infra destroy --stack pr-42 --yes
      And I run agentcloud-infra --stack pr-42 pulumi -- stack rm --yes
      Then the platform holds 1 of its services in prj_other
      And "Pulumi.pr-42.yaml" does not exist
