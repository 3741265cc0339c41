@own-build @waive-empty-preview:the-platform-is-checked-directly
Feature: agentcloud-infra does what was approved, and loses no data unasked

  Background:
    Given the platform names a file backend
    And a program:
      """
      db: {Database: {name: orders}}
      box: {Machine: {name: box, size: small}}
      key: {Secret: {key: KEY, value: hush-one}}
      """
    And I run agentcloud-infra init --project-id prj_demo

  @infra-what-was-approved
  Rule: apply does what was shown and agreed to, or stops before any change

    Background:
      Given I run agentcloud-infra apply --yes

    Scenario: A teammate applies a database while the question is open
      When I set "box.size" to large
      And at a terminal I start agentcloud-infra apply, and it asks "y/N"
      And the program also has:
        """
        theirs: {Database: {name: sales}}
        """
      And I run agentcloud-infra apply --yes
      And I remove "theirs"
      And I save the program
      And I answer "y"
      Then the command ends, which fails with 1
      And the output says "the stack has changed since the plan was shown*added: Database theirs*plan again"
      And no write is sent
      When at a terminal I start agentcloud-infra destroy, and it asks "y/N"
      And I run agentcloud-infra pulumi -- state rename urn:pulumi:prod::shop::agentcloud:index:Database::theirs later --yes
      And I answer "y"
      Then the command ends, which fails with 1
      And the output says "added: Database later"
      And the platform holds 2 of its databases

    Scenario: The stack changes between the plan and the update of one apply --yes
      When I set "box.size" to large
      And someone protects every resource just as Pulumi ends its preview
      And I run agentcloud-infra apply --yes --json, which fails with 1
      Then the result has {applied: false, error: "the stack has changed since the plan was shown*updated: Database db*"}
      And no write is sent
      And the backend has no lock

    @both-engines
    Scenario: The program is edited while the question is open, or as the update begins
      When I set "key.value" to hush-two
      And at a terminal I start agentcloud-infra apply, and it asks "y/N"
      And I set "key.value" to hush-three
      And I save the program
      And I answer "y"
      Then the command ends, which fails with 1
      And the output says "has changed since the plan was shown*Secret key: value is not what the plan has"
      And no write is sent
      When I set "key.value" to hush-one
      And someone removes "db" from the program just as Pulumi ends its preview
      And I run agentcloud-infra apply --yes, which fails with 1
      Then the output says "not in the plan: delete Database db"
      And no write is sent

    Scenario: A saved plan knows its stack and its state
      When I set "box.size" to large
      And I run agentcloud-infra plan --plan-file plan.json
      And I rename "key" to "token" in the program
      And I set "token.options.aliases" to ["urn:pulumi:prod::shop::agentcloud:index:Secret::key"]
      And I run agentcloud-infra apply --yes --plan-file plan.json, which fails with 1
      Then the output says "not in the plan: Secret token"
      When I set "box.size" to medium
      And I run agentcloud-infra apply --yes
      And I set "box.size" to large
      And I run agentcloud-infra apply --yes --plan-file plan.json, which fails with 1
      Then the output says "the stack has changed since the plan was saved*updated: Machine box*plan again"
      And no write is sent
      When I copy "Pulumi.prod.yaml" to "Pulumi.staging.yaml"
      And I run agentcloud-infra apply --yes --plan-file plan.json --stack staging, which fails with 1
      Then the output says "is a plan for the stack prod in prj_demo, and this is staging in prj_demo"
      When the file "old.json" holds "{\"manifest\": {}, \"resourcePlans\": {}}"
      And I run agentcloud-infra apply --yes --plan-file old.json --stack prod, which fails with 1
      Then the output says "it is not known what it was made from"

    @oldest-engine @passphrase
    Scenario: A secret of the config changes after the plan was saved, and is not printed
      Given I run agentcloud-infra pulumi -- config set --secret payment hush-planned
      And I set "key.value" to "${payment}"
      When I run agentcloud-infra plan --plan-file plan.json
      And I run agentcloud-infra pulumi -- config set --secret payment hush-later
      And I run agentcloud-infra apply --yes --plan-file plan.json, which fails with 1
      Then the output says "Secret key: value is not what the plan has"
      And no write is sent

    Scenario: apply --refresh plans and applies from one refresh
      When someone changes "box" to have {size: large}
      And I run agentcloud-infra apply --yes --refresh --json
      Then the result has {steps: [{action: update, name: box, changes: [{old: large, new: small}]}]}
      And exactly 1 request is sent as "GET secrets/KEY"

  @infra-what-was-approved
  Rule: A program whose steps or values no preview can tell is still applied

    Scenario: A replacement that was planned for an unknown value turns out not to be needed
      Given a program:
        """
        image: {Image: {name: shop, sourceType: registry, registryRef: "shop:1"}}
        role: {ProjectRole: {name: {"fn::select": [0, {"fn::split": [_, "${image.latestVersionId}"]}]} } }
        """
      And I run agentcloud-infra apply --yes
      When I set "image.registryRef" to "shop:2"
      And I run agentcloud-infra apply --yes --json
      Then the result has {steps: [{action: update, name: image}]}
      And the result counts exactly the changes {update: 1, same: 5}

    @python
    Scenario: A value that differs on each run, a resource inside a callback, hideDiffs and a delete hook
      Given the file "Pulumi.yaml" holds "name: shop\nruntime: python\n"
      And the file "__main__.py" holds:
        """
        import time
        import pulumi
        import pulumi_agentcloud as agentcloud

        hook = pulumi.ResourceHook("farewell", lambda args: open("hook-ran", "w").close())
        options = pulumi.ResourceOptions(hooks=pulumi.ResourceHookBinding(before_delete=[hook]), hide_diffs=["description"])
        role = agentcloud.ProjectRole("role", name="reader", description=str(time.time()), opts=options)
        role.role_id.apply(lambda id: agentcloud.ProjectRoleRule("late", role_id=id, permission="job.read"))
        pulumi.export("at", time.time())
        """
      And the Python SDK is generated from the plugin, and installed
      When I run agentcloud-infra apply --yes
      Then the output says "create ProjectRole role*description: [hidden]*This is the rest.*(rule late)*Done"
      And the platform holds 1 of its rules
      When I run agentcloud-infra destroy --yes
      Then the file "hook-ran" says "*"

  @infra-data-loss
  Rule: A database's data goes only when someone says so by name

    Scenario: It is moved with no alias, and then dropped
      Given I remove "db.name"
      And I run agentcloud-infra apply --yes
      When I set "db.options.parent" to "${box}"
      And I run agentcloud-infra apply --yes --json, which fails with 1
      Then the result has {applied: false, error: "*pass --allow-data-loss={{db.name}}", dataLoss: [{id: "{{db.id}}", action: delete, wayToKeep: "if db is the same database*`aliases` with urn:*Database::db;*"}]}
      And no write is sent
      When I remove "db"
      And I run agentcloud-infra plan --markdown
      Then the output says "It loses the data of 1 database.*#### Data loss*the program no longer declares it"
      When I run agentcloud-infra apply --yes --allow-data-loss db
      Then the platform holds 0 of its databases

    Scenario: It is renamed outside, and a terminal asks for its name
      Given I run agentcloud-infra apply --yes
      When someone changes "db" to have {name: renamed}
      And I run agentcloud-infra apply --yes --refresh --allow-data-loss another, which fails with 1
      Then the output says "data loss: the database orders*was renamed to renamed outside Pulumi*name it renamed in the program"
      When at a terminal I run agentcloud-infra apply --refresh, which fails with 1:
        | Type that name | y |
      Then no write is sent
      When at a terminal I run agentcloud-infra apply --refresh:
        | Type that name | orders |
        | y/N            | y      |
      Then the platform's "db" has {name: orders}

    @both-engines
    Scenario: A protected one is deleted outside, and a second try stops as the first did
      Given I set "db.options.protect" to true
      And I run agentcloud-infra apply --yes
      When someone deletes "db"
      And I run agentcloud-infra apply --yes --refresh, which fails with 1
      And I run agentcloud-infra apply --yes --refresh --json, which fails with 1
      Then the result has {dataLoss: [{name: orders, action: create, cause: "was deleted outside Pulumi*"}]}
      And no write is sent

    Scenario: Another stack holds a key of ours, and a grant on a role of ours
      Given a program:
        """
        role: {ProjectRole: {name: reader}}
        """
      And I run agentcloud-infra apply --yes
      And I note "{{role}}" as "shared"
      And the file "../team/Pulumi.yaml" holds:
        """
        name: team
        runtime: yaml
        resources:
          member: {type: "agentcloud:ProjectRoleBinding", properties: {roleId: "{{shared}}", subjectType: user, subjectId: ann}}
          token: {type: "agentcloud:Secret", properties: {key: TOKEN, value: their-value}}
        """
      And I run agentcloud-infra init --project-id prj_demo --cwd ../team --stack theirs
      And I run agentcloud-infra apply --yes --cwd ../team
      When the program also has:
        """
        ours: {Secret: {key: TOKEN, value: hush-ours}}
        """
      And I set "role.name" to writer
      And I run agentcloud-infra plan, which fails with 3
      Then the output says "- the user ann loses the role reader (binding * in role; it goes with its role; the stack organization/team/theirs holds it)"
      And the output says "the stack organization/team/theirs holds it as token*`.get`*another name or key*state move"
      And the output does not say "import"
      When I run each command that the hints give
      Then the platform holds 2 of its secrets
