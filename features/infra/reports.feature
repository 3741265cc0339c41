@own-build @waive-empty-preview:the-platform-is-checked-directly
Feature: agentcloud-infra reports what is true, of the stack that was named

  Background:
    Given the platform names a file backend

  @infra-whole-report
  Rule: A report is all that Pulumi did or would do, or else it is an error

    Background:
      Given the file "Pulumi.yaml" holds "name: shop\nruntime: yaml\n"
      And I run agentcloud-infra init --project-id prj_demo

    @linux
    Scenario: A disk is full
      Given a program:
        """
        db: {Database: {name: orders}}
        outputs: {name: "${db.name}"}
        """
      When I run agentcloud-infra apply --yes
      Then the output says "Plan for the stack prod in prj_demo*Done, with 1 change in prj_demo.*Outputs:*name = orders"
      When I remove "db"
      And I remove "outputs"
      And onto a full disk I run agentcloud-infra plan --markdown, which fails with 1
      Then the output says "could not be written to stdout: No space left"
      When onto a full disk I run agentcloud-infra apply --yes --allow-data-loss orders, which fails with 1
      Then no write is sent
      When the temporary folder has room for only the start of Pulumi's events
      And I run agentcloud-infra apply --yes --allow-data-loss orders, which fails with 1
      Then the output says "Pulumi's log of its steps is incomplete"
      And the output does not say "No changes"
      And no write is sent

    @both-engines
    Scenario: An alias with a replacement, a change of protect, and half a replacement
      Given a program:
        """
        web: {Service: {name: web, type: web}}
        role: {ProjectRole: {name: reader}}
        """
      And I run agentcloud-infra apply --yes
      When I rename "web" to "site" in the program
      And I set "site.options.aliases" to ["urn:pulumi:prod::shop::agentcloud:index:Service::web"]
      And I set "site.type" to function
      And I set "role.options.protect" to true
      And I run agentcloud-infra apply --yes --json
      Then the result has {steps: [{action: replace, name: site}, {action: update, name: role, changes: [{property: protect, old: false, new: true}]}]}
      When I set "site.type" to web
      And the API refuses the create of the services with 403
      And I run agentcloud-infra apply --yes --json, which fails with 1
      Then the result has {applied: true, steps: [{action: delete, name: site}], failedSteps: [{action: create, name: site}], changes: {delete: 1, replace: null}}
      When I run agentcloud-infra apply --yes --json
      Then the result has {steps: [{action: create, name: site}]}

    @both-engines
    Scenario: What is only read is no drift, and can be imported
      Given the platform has "theirs" among the machines: {name: theirs, size: small}
      And a program:
        """
        box: {Machine: {}, get: {id: "prj_demo/machine/{{theirs}}"}}
        """
      And I run agentcloud-infra apply --yes
      When someone changes "theirs" to have {size: large}
      And I run agentcloud-infra drift --json
      Then the result has {drift: [], steps: [], changes: {update: null}}
      When I run agentcloud-infra plan --json
      Then the result has {steps: []}
      When the program also has:
        """
        box: {Machine: {name: theirs}, options: {import: "prj_demo/machine/{{theirs}}"}}
        """
      And I run agentcloud-infra apply --yes --json
      Then the result has {steps: [{action: import, name: box}]}

    Scenario: The text of a config secret, which Pulumi masks everywhere, is part of other values and of an output
      Given I run agentcloud-infra pulumi -- config set --secret login demo
      And the platform has "role" among the roles: {name: theirs}
      And the platform has "bound" among the role-bindings: {role_id: "{{role}}", subject_type: user, subject_id: usr_demo}
      And a program:
        """
        db: {Database: {name: demo-web}}
        member: {ProjectRoleBinding: {roleId: "{{role}}", subjectType: user, subjectId: usr_demo}}
        outputs: {name: "${db.name}", status: "${db.status}"}
        """
      When I run agentcloud-infra plan --json, which fails with 3
      Then the result has {conflicts: [{id: "*/{{bound}}"}], outputs: {name: "[secret]"}}
      When I remove "member"
      And I run agentcloud-infra apply --yes --json
      Then the result has {outputs: {name: "[secret]", status: ready}}
      When I run agentcloud-infra outputs
      Then the output says "name = [secret]*status = ready"
      When I run agentcloud-infra outputs --show-secrets --json
      Then the result has {outputs: {name: demo-web}}

    Scenario: The text of a secret is part of a name that comes from the state or from the platform
      Given I run agentcloud-infra pulumi -- config set --secret customer acme
      And a program:
        """
        db: {Database: {name: acme-orders}}
        role: {ProjectRole: {name: reader}}
        token: {Secret: {key: TOKEN, value: hush-subject}}
        """
      And I run agentcloud-infra apply --yes
      And the platform has "theirs" among the secrets: {key: acme_KEY, value: theirs}
      And the platform has "sales" among the databases: {name: acme-sales}
      And the platform has "reads" among the rules: {role_id: "{{role}}", permission: database.read, scope: resource, resource_type: database, resource_id: "{{sales}}"}
      And the platform has "bound" among the role-bindings: {role_id: "{{role}}", subject_type: user, subject_id: usr_hush-subject}
      When I run agentcloud-infra drift --json
      Then the output says "the user usr_[secret] may database.read [secret]-sales"
      And the output does not say "acme"
      When I set "db.name" to acme-archive
      And the program also has:
        """
        key: {Secret: {key: acme_KEY, value: hush-ours}}
        """
      And I run agentcloud-infra plan --json, which fails with 3
      Then the result has {dataLoss: [{name: db, cause: "*name changes to [secret]-archive"}], conflicts: [{id: "*/[secret]_KEY"}]}
      And the output does not say "acme"
      When I remove "key"
      And I run agentcloud-infra apply --yes, which fails with 1
      Then the output says "pass --allow-data-loss=db"
      And the output does not say "acme"
      When I run agentcloud-infra apply --yes --allow-data-loss acme-orders
      Then the platform's "db" has {name: acme-archive}

    Scenario: A service is bound to a role from outside
      Given the platform has "admins" among the roles: {name: admins}
      And a program:
        """
        web: {Service: {name: web, type: web}}
        """
      And I run agentcloud-infra apply --yes
      When the platform has "bound" among the role-bindings: {role_id: "{{admins}}", subject_type: service, subject_id: "{{web}}"}
      And I run agentcloud-infra drift --json --exclusive, which fails with 2
      Then the result has {added: [{id: "*/{{bound}}", subject: "*::web"}]}

    Scenario: Random edits, options, failures, and changes between the plan and the apply
      Then in each of 8 random cases from the seed 1, apply does what plan said, or stops

  @infra-named-stack
  Rule: Nothing in the environment changes the stack, or what is done to it

    Scenario: Variables that stand for Pulumi's flags
      Given a program with the sample "db"
      And I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra apply --yes
      And I run agentcloud-infra init --project-id prj_other --stack staging
      And the environment has {PULUMI_OPTION_STACK: prod, PULUMI_SKIP_CONFIRMATIONS: "true", PULUMI_OPTION_TARGET: nothing}
      When I run agentcloud-infra --stack staging pulumi -- destroy --yes --skip-preview
      Then the platform holds 1 of its databases in prj_demo
      And the output says "not passed on to Pulumi: *PULUMI_OPTION_STACK"
      When I run agentcloud-infra drift --stack prod
      And at a terminal I run agentcloud-infra destroy --stack prod, which fails with 1:
        | y/N | n |
      Then the output says "delete Database db*declined"

    @python
    Scenario: The program does not get the password of a PostgreSQL backend, and keeps its own
      Given the platform names a PostgreSQL backend, with a password in its URL
      And the file "Pulumi.yaml" holds "name: app\nruntime: python\n"
      And the file "__main__.py" holds:
        """
        import os
        import pulumi

        pulumi.export("password", os.environ.get("PGPASSWORD", "none"))
        """
      And the Python SDK is generated from the plugin, and installed
      And I run agentcloud-infra init --project-id prj_demo
      When I run agentcloud-infra plan --json
      Then the result has {outputs: {password: none}}
      When the environment has {PGPASSWORD: my-own}
      And I run agentcloud-infra plan --json
      Then the result has {outputs: {password: my-own}}

    Scenario: Pulumi's credential helper is kept, and a stack's file is read as Pulumi reads it
      Given I run agentcloud-infra init --project-id prj_demo
      And the file "../helper.sh" holds "touch {{folder}}/helper-ran; echo '{}'"
      And the file "../pulumi-home/credentials.json" holds "{\"credentialHelper\": {\"path\": \"/bin/sh\", \"args\": [\"{{folder}}/helper.sh\"]} }"
      And I replace "agentcloud:projectId: prj_demo" with "agentcloud:config:projectId: prj_demo" in "Pulumi.prod.yaml"
      When I run agentcloud-infra plan --json
      Then the result has {projectId: prj_demo}
      And the file "../helper-ran" says "*"
