@own-build @waive-empty-preview:the-platform-is-checked-directly
Feature: agentcloud-infra shows who may do what

  Background:
    Given the platform names a file backend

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
