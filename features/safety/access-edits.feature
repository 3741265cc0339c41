Feature: No ordinary edit costs a grant

  @access-converges
  Rule: After one update the platform has exactly the rules and bindings that the program declares

    @both-engines
    Scenario: A user is put in front of a list of bindings, and two rules swap their secrets
      Given replies take 40 ms
      And a program with the sample "role"
      And a program with 12 copies of:
        """
        b{{n}}: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: user, subjectId: "usr_{{n}}"}}
        """
      And a deployed program:
        """
        r0: {ProjectRoleRule: {roleId: "${role.id}", permission: secret.read, scope: resource, resourceType: secret, resourceId: A}}
        r1: {ProjectRoleRule: {roleId: "${role.id}", permission: secret.read, scope: resource, resourceType: secret, resourceId: B}}
        """
      When a program with 13 copies of:
        """
        b{{n}}: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: user, subjectId: "usr_{{n-1}}"}}
        """
      And I set "r0.resourceId" to B
      And I set "r1.resourceId" to A
      And I run pulumi up
      Then the platform holds 13 of its role-bindings
      And the platform's "r0" has {resource_id: B}
      And the platform holds exactly what the stack does

    @grpc
    Scenario: The first of two rules is dropped
      Given a deployed program:
        """
        role: {ProjectRole: {}}
        r0: {ProjectRoleRule: {roleId: "${role.id}", permission: secret.read, scope: resource, resourceType: secret, resourceId: A}}
        r1: {ProjectRoleRule: {roleId: "${role.id}", permission: secret.read, scope: resource, resourceType: secret, resourceId: B}}
        """
      When I set "r0.resourceId" to B
      And I remove "r1"
      And I call up over gRPC
      Then the platform's "r0" has {resource_id: B}
      And the platform holds exactly what the stack does

    @both-engines
    Scenario: A binding and a rule are renamed, and given another provider, whose process does not get the deletes
      Given a deployed program:
        """
        role: {ProjectRole: {}}
        binding: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: public}}
        rule: {ProjectRoleRule: {roleId: "${role.id}", permission: job.read}}
        """
      When the program also has:
        """
        cloud: {Provider: {projectId: prj_demo}}
        """
      And I rename "binding" to "everyone" in the program
      And I rename "rule" to "reads" in the program
      And I set "everyone.options.provider" to "${cloud}"
      And I set "reads.options.provider" to "${cloud}"
      And I run pulumi up
      Then no write is sent
      And the platform holds exactly what the stack does
      When I run pulumi destroy

    Scenario: One of two names for a binding is removed, and a destroy that runs the program still deletes it
      Given a deployed program:
        """
        role: {ProjectRole: {}}
        one: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: public}}
        two: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: public}}
        """
      When I remove "one"
      And I run pulumi up --refresh
      Then no write is sent
      When I run pulumi destroy --run-program
      Then the writes are [DELETE role-bindings/*, DELETE roles/*]

    @grpc
    Scenario Outline: Random shifts, swaps, renames and removals, from the seed <seed>
      Given deletes are only accepted, and take <delete>
      And new objects show in reads after <lag>
      When I edit lists of rules and bindings at random 12 times from the seed <seed>, with one update each
      Then every trial ends as "the platform has exactly the declared rules and bindings"

      Examples:
        | seed | delete | lag   |
        | 1    | 0 s    | 0 s   |
        | 2    | 0 s    | 0 s   |
        | 3    | 0 s    | 0 s   |
        | 4    | 20 ms  | 0 s   |
        | 5    | 0 s    | 40 ms |
        | 6    | 20 ms  | 40 ms |

    @both-engines @waive-empty-preview:the-step-compares-the-platform-with-the-program-itself
    Scenario: The same under the real engine, where a rename also changes the provider
      When I edit lists of rules and bindings at random 6 times from the seed 7, with one update each
      Then every trial ends as "the platform has exactly the declared rules and bindings"

    @grpc
    Scenario: Where the run's notes cannot be kept, no grant is touched
      Given a program with the sample "rule"
      And it is deployed
      And the environment has {TMPDIR: /dev/null}
      When I remove "rule"
      And I call up over gRPC, which fails with FailedPrecondition
      Then the output says "cannot keep this run's notes in /dev/null*hint: set TMPDIR"
      And no write is sent

  @access-warnings
  Rule: A preview warns of a grant that is declared twice, and refuses one that may grant more than it says

    Scenario: The same one under two names
      Given a program:
        """
        one: {ProjectRoleBinding: {roleId: role_1, subjectType: public}}
        two: {ProjectRoleBinding: {roleId: prj_demo/project_role/role_1, subjectType: public}}
        wide: {ProjectRoleRule: {roleId: role_1, permission: job.read, resourceType: job}}
        same: {ProjectRoleRule: {roleId: role_1, permission: job.read, resourceType: job, scope: project}}
        """
      When I run pulumi preview
      Then the output says "are the same binding, which the platform holds only once; remove one of them"
      And the output says "are the same rule"

    Scenario: A rule names a resource, and leaves its scope out
      Given a program:
        """
        wide: {ProjectRoleRule: {roleId: role_1, permission: job.read, resourceType: job, resourceId: job_1}}
        """
      When I run pulumi preview, which fails
      Then the output says "resourceId names one resource, but the scope is `project`*set scope to `resource`"

    @grpc
    Scenario: Those that differ, or are not known yet, get none
      Given a program with every resource
      And the program also has:
        """
        other: {ProjectRole: {}}
        one: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: public}}
        two: {ProjectRoleBinding: {roleId: "${other.id}", subjectType: public}}
        """
      When I call preview over gRPC
      Then the output does not say "warning"
      When I call up over gRPC
      Then the output does not say "warning"

  @access-converges
  Rule: A grant is its value, whatever its ID

    Background:
      Given a program:
        """
        role: {ProjectRole: {}}
        ann: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: user, subjectId: usr_ann}}
        wide: {ProjectRoleRule: {roleId: "${role.id}", permission: secret.read}}
        """
      And it is deployed
      And someone deletes "ann"
      And someone deletes "wide"
      And the platform has "binding" among the role-bindings: {role_id: "{{role}}", subject_type: user, subject_id: usr_ann}
      And the platform has "rule" among the rules: {role_id: "{{role}}", permission: secret.read, scope: project}

    @both-engines
    Scenario: Those that were made again outside are revoked and narrowed
      When I remove "ann"
      And I set "wide.scope" to resource
      And I set "wide.resourceType" to secret
      And I set "wide.resourceId" to A
      And I run pulumi up
      Then the platform is as the program says

    @grpc
    Scenario: A refresh follows them
      When I call refresh and up over gRPC
      Then nothing changes
      And the stack's "ann" has {id: "prj_demo/project_role_binding/{{binding}}"}
      And the stack's "wide" has {ruleId: "{{rule}}"}

  @access-converges
  Rule: A grant that another resource may hold is not lost in silence

    Background:
      Given a deployed program:
        """
        role: {ProjectRole: {}}
        one: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: public}}
        two: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: public}}
        """

    @both-engines @waive-empty-preview:only-a-part-is-applied
    Scenario Outline: One of two is dropped with <flags>
      When I remove "two"
      And I run pulumi up <flags> urn:pulumi:dev::shop::agentcloud:index:ProjectRoleBinding::two
      Then the output says "warning: *If one of them declares the same binding, `pulumi up --refresh` restores it"
      When I run pulumi up --refresh
      Then the platform is as the program says

      Examples:
        | flags              |
        | --target           |
        | --refresh --target |

    @waive-empty-preview:only-a-part-is-applied
    Scenario: One of two is dropped, and --exclude hides the other
      When I remove "two"
      And I run pulumi up --exclude urn:pulumi:dev::shop::agentcloud:index:ProjectRoleBinding::one
      Then the output says "If one of them declares the same binding, `pulumi up --refresh` restores it"

    Scenario: A destroy needs no such warning
      When I run pulumi destroy
      Then the output does not say "--target"
