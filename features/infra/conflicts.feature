@own-build
Feature: agentcloud-infra finds conflicts before it changes anything

  Background:
    Given the platform names a file backend
    And a program:
      """
      db: {Database: {name: orders}}
      box: {Machine: {name: box, size: small}}
      """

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
      # Another project's databases are searched by themselves, so there db-8 is taken and db-7 is free.
      And the platform has "abroad" among the databases of prj_other: {name: db-8}
      And the program also has:
        """
        abroad7: {Database: {name: db-7, projectId: prj_other}}
        abroad8: {Database: {name: db-8, projectId: prj_other}}
        """
      And I run agentcloud-infra init --project-id prj_demo
      When I run agentcloud-infra plan --json, which fails with 3
      Then the result has {conflicts: [{urn: "*::abroad8"}, {urn: "*::db7"}, {urn: "*::binding8", id: "*/{{bound}}"}, {urn: "*::rule9", id: "*/{{granted}}"}]}
      And at most 20 requests are sent
