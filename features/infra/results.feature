@own-build
Feature: agentcloud-infra plans and applies a project

  Background:
    Given the platform names a file backend
    And a program:
      """
      db: {Database: {name: orders}}
      box: {Machine: {name: box, size: small}}
      """

  @infra-init @specified @passphrase
  Rule: init ties a stack to a project, for good

    Scenario: What it stores, and what it refuses
      When I run agentcloud-infra init --project-id prj_demo
      Then the file "Pulumi.prod.yaml" has {config: {"agentcloud:projectId": prj_demo, "agentcloud:environment": prod, "agentcloud:apiUrl": null}}
      And the file "Pulumi.prod.yaml" has {encryptionsalt: "v1:*"}
      When I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra init --project-id prj_other, which fails with 1
      Then the output says "the stack prod belongs to prj_demo"
      When I run agentcloud-infra apply --yes
      And I delete "Pulumi.prod.yaml"
      And I run agentcloud-infra init --project-id prj_other, which fails with 1
      Then the output says "exists on the backend already, and belongs to prj_demo"

    Scenario: In a new folder, with a project that does not exist, then one that does
      When I run agentcloud-infra init --cwd new --project-id prj_none, which fails with 1
      Then the output says "404 project_not_found*hint: check the project's ID and the API's URL"
      When I run agentcloud-infra init --cwd new --project-id prj_demo --secrets-provider nonsense, which fails with 1
      Then the output says "nonsense"
      When I run agentcloud-infra init --cwd new --project-id prj_demo
      And I run agentcloud-infra validate --cwd new
      Then the output says "are in order"
      And no write is sent
      When the environment has {PULUMI_CONFIG_PASSPHRASE: wrong}
      And I run agentcloud-infra validate --cwd new, which fails with 1
      Then the output says "passphrase"

    Scenario: At a terminal, a new passphrase is asked for twice, and a known one once
      Given the environment has {PULUMI_CONFIG_PASSPHRASE: null}
      When at a terminal I run agentcloud-infra init --project-id prj_demo, which fails:
        | Passphrase | first  |
        | Once more  | second |
      Then the output says "the passphrases differ"
      When at a terminal I run agentcloud-infra init --project-id prj_demo:
        | Passphrase | second |
        | Once more  | second |
      And at a terminal I run agentcloud-infra validate:
        | Passphrase | second |
      And the environment has {PULUMI_CONFIG_PASSPHRASE: second}
      And I run agentcloud-infra validate
      Then the output says "are in order"

  @infra-stack
  Rule: The folder's only stack is the default

    Scenario: None, one, then two
      When I run agentcloud-infra plan, which fails with 1
      Then the output says "this folder has no stack"
      When I run agentcloud-infra init --project-id prj_other --stack staging
      And I run agentcloud-infra outputs --json
      Then the result has {stack: staging, projectId: prj_other}
      And every request has {query: stack=staging}
      When I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra plan, which fails with 1
      Then the output says "several stacks: prod, staging*--stack"
      When I run agentcloud-infra plan --stack prdo, which fails with 1
      Then the output is "error: this folder has no stack named prdo*hint: it has prod and staging"
      When I copy "Pulumi.prod.yaml" to "Pulumi.prdo.yaml"
      And I run agentcloud-infra plan --stack prdo, which fails with 1
      Then the output says "the backend has no stack named 'prdo'*it has prod and staging"
      When I run agentcloud-infra plan --json --stack prod
      Then the result has {stack: prod, projectId: prj_demo}

  @infra-backend @specified
  Rule: Every command uses the backend that the platform names

    Scenario: The user's login stays as it was
      Given the environment has {PULUMI_BACKEND_URL: null}
      And I run pulumi login file://{{folder}}/unwanted-backend
      And I copy "../pulumi-home/credentials.json" to "before.json"
      And the environment has {PULUMI_BACKEND_URL: "file://{{folder}}/unwanted-backend"}
      And I run agentcloud-infra init --project-id prj_demo
      When I run agentcloud-infra apply --yes
      Then the stack holds 2 resources
      When I run agentcloud-infra pulumi -- whoami --json
      Then the result has {url: "{{backend}}"}
      When I run agentcloud-infra pulumi -- no-such-command, which fails
      Then "../pulumi-home/credentials.json" is the same as "before.json"
      When I run pulumi stack ls --json
      Then the result has []
      When the platform names no backend
      And I run agentcloud-infra plan, which fails with 1
      Then the output says "the platform names no backend for the stack prod in prj_demo"

    Scenario: On PostgreSQL, two folders share a stack and its lock
      Given the platform names a PostgreSQL backend, with a password in its URL
      And a program with the sample "secret"
      And I run agentcloud-infra init --project-id prj_demo
      And I copy "." to "../second"
      And the environment has {AC_REQUEST_TIMEOUT_SECONDS: 600}
      And the reply to the create of the databases is held back
      When I start agentcloud-infra apply --yes
      And the API has received "POST databases"
      And I run agentcloud-infra apply --yes --json --cwd ../second, which fails with 1
      Then the result has {error: "*locked*"}
      When the API sends the replies that it held back
      Then the command ends
      When I run agentcloud-infra plan --json --cwd ../second
      Then the result counts exactly the changes {same: 4}
      And the stack's "secret" has {value: (secret)}

    Scenario: A backend that cannot be opened is named without its password
      Given the platform names the backend "postgres://pulumi:hush-password@{{closed_address}}/state?sslmode=disable"
      When I run agentcloud-infra init --project-id prj_demo --json, which fails with 1
      Then the output says "postgres://pulumi@{{closed_address}}/state"

  @infra-plan-file @specified
  Rule: A saved plan is used only when it is given, and only while it fits

    Background:
      Given the program also has:
        """
        outputs: {db: "${db.id}"}
        """
      And I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra plan --plan-file plan.json

    @both-engines
    Scenario: It fits
      When I run agentcloud-infra apply --yes --plan-file plan.json --json
      Then the result has {changes: {create: 3}, outputs: {db: "prj_demo/database/{{db}}"}}

    Scenario: It no longer fits
      When I set "box.size" to large
      And I run agentcloud-infra apply --yes --plan-file plan.json, which fails with 1
      Then the output says "changed since the plan was saved*Machine box: size would now be "large", not "small"*plan again"
      And no write is sent
      When I run agentcloud-infra apply --yes --plan-file missing.json, which fails with 1
      Then the output says "there is no plan file"
      When I run agentcloud-infra apply --yes
      Then the platform's "box" has {size: large}

  @infra-consent
  Rule: apply, destroy and adopt ask first, and stop cleanly

    Background:
      Given I run agentcloud-infra init --project-id prj_demo

    Scenario: With no terminal they need --yes, and with one they ask
      When I run agentcloud-infra apply, which fails with 1
      Then the output says "hint: pass --yes"
      When I run agentcloud-infra destroy, which fails with 1
      And I run agentcloud-infra adopt, which fails with 1
      Then no request is sent
      When the environment has {CI: "true"}
      And at a terminal I run agentcloud-infra apply, which fails with 1:
        | hint | y |
      Then the output says "nobody can answer in a CI job*hint: pass --yes"
      When the environment has {CI: "false"}
      And at a terminal I run agentcloud-infra apply, which fails:
        | y/N | n |
      Then the output says "Apply this to prj_demo? [y/N]*declined"
      And no write is sent
      When at a terminal I run agentcloud-infra apply:
        | y/N | y |
      Then the stack holds 2 resources
      When I run agentcloud-infra destroy --yes --json
      Then the result counts exactly the changes {delete: 3}

    Scenario: Ctrl-C reaches Pulumi once, so the work so far is recorded
      Given a program with the sample "deployment"
      And I run agentcloud-infra plan
      And deployments never finish
      And the environment has {AC_WAIT_SCALE: 1}
      When I start agentcloud-infra apply --yes
      And the API has received "GET service-deployments/*"
      And I press Ctrl-C
      Then the command ends, which fails with 1
      And the output says "^C received; cancelling"
      And the output does not say "^C received; terminating"
      And the stack's "deployment" has {status: deploying}

  @infra-drift
  Rule: drift lists what differs, and changes nothing

    @both-engines
    Scenario: None, some, and an error
      Given a program with the sample "deployment"
      And I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra apply --yes
      When I run agentcloud-infra drift
      Then the output says "No drift."
      When someone changes "box" to have {size: large}
      And someone deletes "db"
      And I copy "../backend/.pulumi/stacks" to "../before"
      And I run agentcloud-infra drift --json, which fails with 2
      Then the result has {exitStatus: 2, drift: [{urn: "*::db", deleted: true}, {urn: "*::box", deleted: false, properties: [size]}]}
      And no write is sent
      When I run agentcloud-infra drift, which fails with 2
      Then the output says "deleted outside: Database db*changed outside: Machine box*size: "small" → "large""
      And "../backend/.pulumi/stacks" is the same as "../before"
      When the API refuses the read of the machines with 403
      And I run agentcloud-infra drift, which fails with 1

  @infra-outputs
  Rule: Secrets are redacted unless they are asked for

    @both-engines
    Scenario: In plan, apply and outputs
      Given the program also has:
        """
        outputs: {name: "${db.name}", hidden: hush-output, nested: {inner: hush-inner}}
        """
      And I run agentcloud-infra init --project-id prj_demo
      When I run agentcloud-infra plan --json
      Then the result has {outputs: {name: orders, hidden: "[secret]"}}
      When I run agentcloud-infra apply --yes --json
      Then the result has {outputs: {name: orders, hidden: "[secret]"}}
      When I run agentcloud-infra outputs
      Then the output says "hidden = [secret]*name = orders"
      When I run agentcloud-infra outputs --json
      Then the result has {outputs: {hidden: "[secret]"}}
      When I run agentcloud-infra outputs --show-secrets --json
      Then the result has {outputs: {hidden: hush-output, nested: {inner: hush-inner}}}

  @infra-result
  Rule: With --json there is one result, under 1 MiB

    Background:
      Given I run agentcloud-infra init --project-id prj_demo

    Scenario: Counts, and the diagnostics of a failure
      When I run agentcloud-infra plan --json
      Then the result has {command: plan, exitStatus: 0, error: null, conflicts: [], truncated: false}
      And the result counts exactly the changes {create: 3}
      When the API refuses the create of the databases with 403
      And I run agentcloud-infra apply --yes --json, which fails with 1
      Then the result has {exitStatus: 1, error: "*403 injected_403*"}
      And the result has the diagnostic {severity: error, urn: "*::db", message: "*cannot create Database*"}

    Scenario: Too many diagnostics are cut
      Given a program with 70 copies of:
        """
        r{{n}}: {Database: {? "{{9000 letters}}{{n}}": 1}}
        """
      When I run agentcloud-infra plan --json, which fails with 1
      Then the result has {exitStatus: 1, truncated: true}
      And the result has the diagnostic {message: "*Property xxx*"}
      And the result is under 1 MiB

    Scenario: Outputs that are too large are an error, never cut
      Given the program also has:
        """
        outputs: {small: ok, huge: {"fn::readFile": ./huge.txt}}
        """
      And the file "huge.txt" holds "{{1100000 letters}}"
      When I run agentcloud-infra apply --yes --json, which fails with 1
      Then the result has {error: "the outputs do not fit*huge (1100002 bytes)*apply itself succeeded", outputs: {small: null, huge: null}}
      And the result is under 1 MiB

  @infra-ownership
  Rule: What exists outside the stack is reported before any change

    Scenario: Conflicts as data, and none for what the stack holds
      Given the platform has "theirs" among the databases: {name: orders}
      And the platform has "key" among the secrets: {key: KEY, value: hush-theirs}
      And the platform has "role" among the roles: {name: theirs}
      And the platform has "grant" among the rules: {role_id: "{{role}}", permission: job.read}
      And the platform has "narrow" among the rules: {role_id: "{{role}}", permission: job.write, resource_type: job}
      And the program also has:
        """
        key: {Secret: {key: KEY, value: hush-ours}}
        same: {ProjectRoleRule: {roleId: "{{role}}", permission: job.read}}
        wider: {ProjectRoleRule: {roleId: "{{role}}", permission: job.write}}
        """
      And I run agentcloud-infra init --project-id prj_demo
      When I run agentcloud-infra plan --json, which fails with 3
      Then the result has {conflicts: [{urn: "*::db", type: "agentcloud:index:Database", id: "prj_demo/database/{{theirs}}"}, {id: "*/{{grant}}"}, {id: prj_demo/secret/KEY}]}
      When I run agentcloud-infra apply --yes, which fails with 3
      Then the output says "conflict: db exists already*Nothing was changed."
      And no write is sent
      When I run agentcloud-infra adopt --yes, which fails with 3
      And I remove "db"
      And I remove "key"
      And I remove "same"
      And I run agentcloud-infra apply --yes
      And I rename "wider" to "renamed" in the program
      And I run agentcloud-infra plan --json
      Then the result has {conflicts: []}
      When I set "renamed.resourceType" to job
      And I rename "renamed" to "wider" in the program
      And I run agentcloud-infra plan --json, which fails with 3
      Then the result has {steps: [{action: update}], conflicts: [{urn: "*::wider", id: "*/{{narrow}}"}]}

    Scenario: 500 creates take few requests, and each conflict among them is found
      Given the platform has "role" among the roles: {name: theirs}
      And the platform has "taken" among the databases: {name: db-7}
      And the platform has "bound" among the role-bindings: {role_id: "{{role}}", subject_type: user, subject_id: user-8}
      And the platform has "granted" among the rules: {role_id: "{{role}}", permission: secret.read, scope: resource, resource_type: secret, resource_id: key-9}
      And a program with 125 copies of:
        """
        db{{n}}: {Database: {name: "db-{{n}}"}}
        key{{n}}: {Secret: {key: "own-{{n}}", value: hush-value}}
        binding{{n}}: {ProjectRoleBinding: {roleId: "{{role}}", subjectType: user, subjectId: "user-{{n}}"}}
        rule{{n}}: {ProjectRoleRule: {roleId: "{{role}}", permission: secret.read, scope: resource, resourceType: secret, resourceId: "key-{{n}}"}}
        """
      And I run agentcloud-infra init --project-id prj_demo
      When I run agentcloud-infra plan --json, which fails with 3
      Then the result has {conflicts: [{urn: "*::db7"}, {urn: "*::binding8", id: "*/{{bound}}"}, {urn: "*::rule9", id: "*/{{granted}}"}]}
      And at most 20 requests are sent
