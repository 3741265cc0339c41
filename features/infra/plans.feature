@own-build @waive-empty-preview:the-platform-is-checked-directly
Feature: agentcloud-infra's plans have names, and say what the platform will see

  Background:
    Given the platform names a file backend
    And the file "Pulumi.yaml" holds "name: shop\nruntime: yaml\n"
    And I run agentcloud-infra init --project-id prj_demo

  @infra-names
  Rule: An ID has its name beside it, and a grant is one line

    @both-engines
    Scenario: New grants, grants on what the stack does not hold, a renamed service, and a destroy
      Given the platform has "admins" among the roles: {name: admins}
      And the platform has "sales" among the databases: {name: sales}
      And the platform has "writes" among the rules: {role_id: "{{admins}}", permission: database.write, scope: resource, resource_type: database, resource_id: "{{sales}}"}
      And a program:
        """
        db: {Database: {name: orders}}
        web: {Service: {name: shop, type: web}}
        release: {ServiceDeploymentResource: {serviceId: "${web.id}", imageVersionId: imgv_ba5eba5eba5eba5e}}
        role: {ProjectRole: {name: bookkeepers}}
        reads: {ProjectRoleRule: {roleId: "${role.id}", permission: database.read, scope: resource, resourceType: database, resourceId: "${db.id}"}}
        ada: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: user, subjectId: usr_1}}
        ofWeb: {ProjectRoleBinding: {roleId: "{{admins}}", subjectType: service, subjectId: "${web.id}"}}
        """
      When I run agentcloud-infra apply --yes
      Then the output has these lines:
        """
        + the user usr_1 may database.read orders, through bookkeepers (binding ada)
        + the service shop may database.write sales, through admins (binding ofWeb)
        + whoever has the role bookkeepers may database.read orders (rule reads)

        + create Database db
        """
      And the output says "serviceId: [unknown] (shop)"

      Given the platform has "everyone" among the role-bindings: {role_id: "{{role}}", subject_type: public}
      When the program also has:
        """
        peeks: {ProjectRoleRule: {roleId: "${role.id}", permission: secret.read, resourceType: secret}}
        """
      And I set "web.name" to store
      And I run agentcloud-infra plan
      Then the output has these lines:
        """
              name: "shop" → "store" (forces the replacement)

        - the service shop may no longer database.write sales, through admins (binding ofWeb; the old service loses this access at once, before the new one is healthy)
        + the service store may database.write sales, through admins (binding ofWeb)
        + the public and the user usr_1 may secret.read every secret in the project, through bookkeepers (rule peeks)

        ! replace ServiceDeploymentResource release (a new deployment; nothing is deleted)
              serviceId: "{{web.id}}" (shop) → [unknown] (store) (forces the replacement)
        """

      When I run agentcloud-infra destroy --yes
      Then the output has these lines:
        """
        - delete Database db, named "orders"
        - delete ProjectRole role, named "bookkeepers"
        - delete Service web, named "shop"

        - the user usr_1 may no longer database.read orders, through bookkeepers (binding ada)
        - the service shop may no longer database.write sales, through admins (binding ofWeb)
        - the public may no longer database.read orders, through bookkeepers (rule reads)

        ~ forget ServiceDeploymentResource release (nothing is stopped or rolled back)

        6 to delete, 1 to forget.

        This deletes all data of 1 database: orders.
        """

  @infra-names
  Rule: A delete that sends nothing is not shown as one, and a hint names the command that the user ran

    @both-engines
    Scenario: A deployment fails, and the program goes on
      Given a program:
        """
        app: {Image: {name: app, sourceType: registry, registryRef: "app:1"}}
        web: {Service: {name: web, type: web}}
        release: {ServiceDeploymentResource: {serviceId: "${web.id}", imageVersionId: "${app.latestVersionId}", triggers: {one: hush-a, two: hush-b}}}
        """
      And I run agentcloud-infra apply --yes
      And I note "{{app.latestVersionId}}" as "serving"
      When I set "release.triggers" to {one: hush-a, two: hush-c}
      And I run agentcloud-infra plan
      Then the output says "triggers: * (changed: two)"
      When I run agentcloud-infra pulumi -- preview --diff
      Then the output says "triggers*[secret]*1 to update"
      When I set "release.triggers" to {"fn::secret": {one: hush-a, private: hush-c} }
      And I run agentcloud-infra plan --json
      Then the result has {steps: [{changes: [{property: triggers, new: "[secret]", keys: null}]}]}
      When I run agentcloud-infra pulumi -- preview --diff
      Then the output does not say "private"
      When I set "app.registryRef" to "app:2"
      And the program also has:
        """
        later: {Database: {name: later}, options: {dependsOn: ["${release}"]}}
        """
      And deployments fail
      And I run agentcloud-infra apply --yes --stack prod, which fails with 1
      Then the output says "hint: the next `agentcloud-infra --stack prod apply` deploys again"
      And the output says "the service web still runs {{serving}}"
      And the output says "These steps of the plan were not done:*create Database later"
      When I run agentcloud-infra drift, which fails with 2
      Then the output says "unfinished: ServiceDeploymentResource release (its last update failed)"
      And the output does not say "outside"
      When I run agentcloud-infra plan --json
      Then the result has {steps: [{action: update, name: release}, {action: create, name: later}]}

    @both-engines
    Scenario: A take-back, a retained object, a deployment, and deletes that the provider skips
      Given a program:
        """
        db: {Database: {name: orders}}
        kept: {Database: {name: blue}, options: {retainOnDelete: true}}
        key: {Secret: {key: KEY, value: hush-value}}
        token: {Secret: {key: TOKEN, value: hush-token}, options: {retainOnDelete: true}}
        box: {Machine: {name: box}}
        web: {Service: {name: web, type: web}}
        release: {ServiceDeploymentResource: {serviceId: "${web.id}", imageVersionId: imgv_ba5eba5eba5eba5e}}
        role: {ProjectRole: {name: reader}}
        ada: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: user, subjectId: usr_ada}}
        """
      And I run agentcloud-infra apply --yes
      And I note "{{db}}" as "orders"
      When I set "db.name" to sales
      And I set "kept.name" to green
      And I set "key.key" to OTHER
      And I set "key.value" to hush-other
      And I set "token.key" to OTHER_TOKEN
      And the API refuses every delete with 403
      And I run agentcloud-infra apply --yes --allow-data-loss orders, which fails with 1
      And I set "db.name" to orders
      And I set "kept.name" to blue
      And I set "key.key" to KEY
      And I set "token.key" to TOKEN
      And I remove "release"
      And I rename "ada" to "member" in the program
      And I remove "box"
      And the program also has:
        """
        read: {Machine: {}, get: {id: "{{box.id}}"}}
        """
      Then apply does to the platform what plan says
      And the result has {dataLoss: [{name: sales}]}
      And the output says "- delete Database db (the one that is taken back takes its place)*name: "sales""
      And the output says "~ take back Database db*~ take back Database kept*~ take back Secret key*~ take back Secret token"
      And the output says "~ forget Database kept (the object stays on the platform, as it has retainOnDelete)"
      And the output says "~ forget Machine box (the object stays on the platform, as read has it too)"
      And the output says "~ forget ProjectRoleBinding ada (the object stays on the platform, as member has it too)"
      And the output says "2 to delete, 4 to take back, 1 to create, 5 to forget."
      And the stack's "db" has {databaseId: "{{orders}}"}

  @infra-ownership
  Rule: A replacement that is sure to collide is a conflict, with a way out that works

    Scenario: Under --replace, under retainOnDelete, and with an object that cannot be taken back
      Given a program:
        """
        role: {ProjectRole: {name: reader}}
        web: {Service: {name: web, type: web}, options: {retainOnDelete: true}}
        stuck: {Service: {name: stuck, type: web}, options: {retainOnDelete: true}}
        agent: {AgentConfiguration: {name: first, provider: claude}, options: {retainOnDelete: true}}
        """
      And I run agentcloud-infra apply --yes
      When I set "web.type" to function
      And I run agentcloud-infra apply --yes --replace role, which fails with 3
      Then the output says "conflict: role needs a name that the old object {{role.id}} still has*`deleteBeforeReplace`"
      And the output says "conflict: web needs a name*apply the removal of `retainOnDelete` on its own first"
      And no write is sent
      When I set "role.options.deleteBeforeReplace" to true
      And I set "web.type" to web
      And I set "web.options.retainOnDelete" to false
      And I run agentcloud-infra apply --yes --replace role
      And I set "web.type" to function
      And I set "agent.name" to second
      Then apply does to the platform what plan says
      And the platform's "web" has {type: function}

      When I set "stuck.type" to function
      And I run agentcloud-infra pulumi -- up --yes --skip-preview, which fails
      And I set "agent.name" to first
      And I set "agent.provider" to codex
      And I run agentcloud-infra plan --json, which fails with 3
      Then the result has {conflicts: [{urn: "*::agent", collision: replaced}, {urn: "*::stuck", collision: retainedEarlier}]}
      When I set "stuck.name" to free
      And I set "agent.provider" to claude
      Then apply does to the platform what plan says
      And the result has {steps: [{action: takeBack, name: agent}, {action: create, name: stuck}, {action: forget, name: agent}]}

  @infra-what-was-approved
  Rule: The update that apply starts early changes nothing until every check has passed

    @both-engines
    Scenario: The command is killed while it looks for conflicts
      Given a program:
        """
        db: {Database: {name: orders}}
        """
      And the environment has {AC_REQUEST_TIMEOUT_SECONDS: 600}
      And the reply to the listing of the databases is held back
      When I start agentcloud-infra apply --yes
      And the API has received "GET databases"
      And the command is killed
      Then the command ends, which fails
      When the API sends the replies that it held back
      Then soon the command has left nothing behind
      And the platform holds 0 of its databases
      And the backend has no lock

  @infra-plan-file
  Rule: A plan that the last release saved still opens

    Scenario: It lists the delete of a retained object as a delete
      Given a program:
        """
        db: {Database: {name: orders}, options: {retainOnDelete: true}}
        box: {Machine: {name: box}}
        """
      And I run agentcloud-infra apply --yes
      And I remove "db"
      And I run agentcloud-infra plan --plan-file plan.json
      And I replace ""forget"" with ""delete"" in "plan.json"
      And I replace ""formatVersion": 2" with ""formatVersion": 1" in "plan.json"
      When I run agentcloud-infra apply --yes --plan-file plan.json --json
      Then the result has {steps: [{action: forget, name: db}], changes: {delete: 1}}
      And no write is sent
