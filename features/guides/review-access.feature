@own-build @waive-empty-preview:the-platform-is-checked-directly
Feature: The guide to reviewing access

  @access-guide
  Rule: A review finds everyone who can read a secret, including those whom the stack does not know

    Scenario: List the readers, find a binding that was added by hand, and offboard a person
      Given the platform names a file backend
      And a program:
        """
        key: {Secret: {key: PAYMENT_KEY, value: hush-payment}}
        payments: {ProjectRole: {name: payments}}
        readsKey: {ProjectRoleRule: {roleId: "${payments.id}", permission: secret.read, scope: resource, resourceType: secret, resourceId: "${key.id}"}}
        ada: {ProjectRoleBinding: {roleId: "${payments.id}", subjectType: user, subjectId: usr_ada}}
        """
      And I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra apply --yes
      And the platform has "ben" among the role-bindings: {role_id: "{{payments}}", subject_type: user, subject_id: usr_ben}

      When I run agentcloud-infra show access --to PAYMENT_KEY
      Then the output says "the user usr_ada  secret.read"
      And the output says "the user usr_ben  secret.read*{{ben}}  binding"
      When I run agentcloud-infra drift --exclusive, which fails with 2
      Then the output says "usr_ben*`apply` does not remove what was added"

      When I run agentcloud-infra show access usr_ada
      Then the output says "the user usr_ada  secret.read*payments"
      When I remove "ada"
      And I run agentcloud-infra apply --yes
      Then the output says "- the user usr_ada"
      And the platform holds 1 of its role-bindings
      And the platform's "ben" has {subject_id: usr_ben}
