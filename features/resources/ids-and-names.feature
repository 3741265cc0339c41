Feature: IDs, references and names

  @preview-id
  Rule: A preview's placeholder ID never reaches the API, and can be turned off

    Background:
      Given a program:
        """
        role: {ProjectRole: {}}
        key: {Secret: {key: API_KEY, value: hush-value}}
        rule: {ProjectRoleRule: {roleId: "${role.id}", permission: job.read}}
        """

    Scenario: With AC_PREVIEW_IDS=unknown, no ID is shown
      Given the program also has:
        """
        outputs: {role: "${role.id}", key: "${key.id}", typed: "${role.roleId}"}
        """
      And the environment has {AC_PREVIEW_IDS: unknown}
      When I run pulumi preview
      Then every resource has the step "create"
      And the output does not say "prj_demo/"

    @grpc
    Scenario: As an input, a placeholder is unknown, even inside other text
      When I call preview over gRPC
      Then the preview of "role" has {id: "prj_demo/project_role/{{zeros}}", roleId: (unknown)}
      And the preview of "rule" has {roleId: (unknown)}
      When I call Check on Job with {news: {imageVersionId: "{{zeros}}", command: [a, "--db=p/database/{{zeros}}", "{{zeros}}"]}}
      Then the result has {imageVersionId: (unknown), command: [a, (unknown), "{{zeros}}"]}

    @grpc
    Scenario: One that was pasted into a program is not sent
      Given I set "rule.roleId" to "prj_demo/project_role/{{zeros}}"
      When I call up over gRPC, which fails with InvalidArgument
      Then the output says "roleId is not known yet, or holds a preview's placeholder ID"
      And no request mentions "{{zeros}}"

    @grpc
    Scenario: A read returns it as it is, and a function refuses it
      When I call Read on Database with {id: "prj_demo/database/{{zeros}}"}
      Then the result has {id: "prj_demo/database/{{zeros}}"}
      And no request is sent
      When I call Invoke on imageVersionsByImage with {imageId: "prj_demo/image/{{zeros}}"}, which fails
      Then the output says "imageId is a preview's placeholder*pass the resource's typed ID"
      And no request is sent

    @grpc
    Scenario: A misspelt AC_PREVIEW_IDS
      Given the environment has {AC_PREVIEW_IDS: unkown}
      When I call preview over gRPC, which fails with InvalidArgument
      Then the output says "AC_PREVIEW_IDS must be `placeholder` or `unknown`"

  @saved-plan
  Rule: A saved plan can be applied

    Background:
      Given the environment has {PULUMI_EXPERIMENTAL: "true"}

    @both-engines
    Scenario: New resources that refer to each other, one with a generated name
      Given a program with every resource
      And I remove "db.name"
      When I run pulumi preview --save-plan plan.json
      And I run pulumi up --plan plan.json
      Then every resource has the step "create"

    Scenario: An exported ID, and one handed to another provider
      Given the environment has {AC_PREVIEW_IDS: unknown}
      And a program:
        """
        db: {Database: {name: orders}}
        other: {Provider: {projectId: prj_other, environment: "${db.id}"}}
        outputs: {db: "${db.id}"}
        """
      When I run pulumi preview --save-plan plan.json
      And I run pulumi up --plan plan.json
      Then the stack's outputs have {db: "prj_demo/database/{{db}}"}

  @references
  Rule: A reference is a bare or a canonical ID

    @grpc @portable
    Scenario: Swapping one for the other is no change, before or after a refresh
      Given a program with every resource
      And it is deployed
      When I set "rule.roleId" to "${role.roleId}"
      And I set "rule.resourceId" to "${db.id}"
      And I set "binding.roleId" to "${role.roleId}"
      And I set "binding.subjectId" to "${job.id}"
      And I set "deployment.serviceId" to "${service.serviceId}"
      And I set "slack.agentConfigurationId" to "${agent.agentConfigurationId}"
      And I call up over gRPC
      Then nothing changes
      And no request is sent
      When I call refresh over gRPC
      Then the stack's "rule" has the inputs {roleId: "{{role}}", resourceId: "{{db.id}}"}
      When I set "rule.roleId" to "${role.id}"
      And I call preview over gRPC
      Then nothing changes

    @grpc
    Scenario: After an update, an output is spelled as the program now spells it
      Given a program with the sample "slack"
      And it is deployed
      When I set "slack.agentConfigurationId" to "${agent.agentConfigurationId}"
      And I set "slack.botToken" to hush-rotated
      And I call up over gRPC
      Then the stack's "slack" has {agentConfigurationId: "{{agent}}"}

    @grpc
    Scenario Outline: One of another project or type
      When I call Check on <type> with {news: {<inputs>}}, which fails
      Then the output says "<message>"

      Examples:
        | type                      | inputs                                                                     | message                                                      |
        | ProjectRoleRule           | permission: p, roleId: prj_other/project_role/r                            | roleId names a resource of another project than prj_demo     |
        | ProjectRoleRule           | permission: p, roleId: "prj_demo/job/{{zeros}}"                            | roleId names another type of resource*/project_role/         |
        | ProjectRoleRule           | permission: p, roleId: r, resourceType: job, resourceId: prj_demo/image/i  | resourceId names another type of resource*/job/              |
        | ProjectRoleRule           | permission: p, roleId: r, resourceType: secret, resourceId: prj_demo/job/j | resourceId names another type of resource*/secret/           |
        | ProjectRoleBinding        | roleId: r, subjectType: service, subjectId: prj_demo/job/j                 | subjectId names another type of resource*/service/           |
        | SlackConnection           | botToken: hush, agentConfigurationId: prj_other/agent_configuration/a      | agentConfigurationId names a resource of another project     |
        | ServiceDeploymentResource | serviceId: s, imageVersionId: prj_demo/image/i                             | imageVersionId must be an image version's ID*latestVersionId |

    Scenario: A secret's key may look like an ID
      Given the platform has "theirs" among the secrets: {key: prod/database/url, value: hush-theirs}
      And a deployed program:
        """
        role: {ProjectRole: {}}
        key: {Secret: {key: prod/db/password, value: hush-value}}
        reads: {ProjectRoleRule: {roleId: "${role.id}", permission: secret.read, scope: resource, resourceType: secret, resourceId: prod/db/password}}
        writes: {ProjectRoleRule: {roleId: "${role.id}", permission: secret.write, scope: resource, resourceType: secret, resourceId: "${key.id}"}}
        """
      Then the platform's "reads" has {resource_id: prod/db/password}
      And the platform's "writes" has {resource_id: prod/db/password}
      When I run pulumi import agentcloud:index:Secret url prod/database/url
      Then the stack's "url" has {id: prj_demo/secret/prod/database/url}

    @grpc
    Scenario: A user's ID is never parsed
      Given a deployed program:
        """
        role: {ProjectRole: {}}
        binding: {ProjectRoleBinding: {roleId: "${role.id}", subjectType: user, subjectId: sso/user/42}}
        """
      Then the platform's "binding" has {subject_id: sso/user/42}

  @auto-name
  Rule: A name that is left out is generated, and stays

    Background:
      Given a program:
        """
        orders: {Database: {}}
        """

    @grpc
    Scenario: From the logical name and a random suffix
      When I call up over gRPC
      Then the platform's "orders" has {name: orders-*}
      When I call refresh and up over gRPC
      Then nothing changes

    @grpc
    Scenario Outline: From <logical name>, it keeps to small letters, digits and hyphens, and an error shows it
      Given I remove "orders"
      And the program also has:
        """
        "<logical name>": {Service: {type: web}}
        """
      And the API refuses the create with 400
      When I call up over gRPC, which fails with InvalidArgument
      Then the output says "in prj_demo, named "<stem>-*": the API answered 400"
      And some request has {body: {name: "<stem>-*"}}

      Examples:
        | logical name     | stem             |
        | paymentWorker[0] | payment-worker-0 |
        | 注文               | service          |

    Scenario: As the engine's autonaming says
      Given the config has {"pulumi:autonaming": {pattern: "${stack}-${name}"}}
      And the program also has:
        """
        web: {Service: {type: web}}
        """
      When I run pulumi up
      Then the platform's "orders" has {name: dev-orders}
      When I set "web.type" to function
      And I run pulumi up
      Then the changes are {web: delete-first replace type}
      When the config has {"pulumi:autonaming": {mode: disabled}}
      And the program also has:
        """
        unnamed: {Database: {}}
        """
      And I run pulumi preview, which fails
      Then the output says "unnamed*name is required"

    @grpc
    Scenario: The same seed gives the same name, and an old name is kept
      When I call Check on Database with {seed: abcd}
      Then the result has {name: example-6162636}
      When I call Check on Database with {olds: {name: kept}, autonaming: ENFORCE, proposed: new}
      Then the result has {name: kept}
      When I call Check on Database with {autonaming: ENFORCE, proposed: new}
      Then the result has {name: new}
      When I call Check on Database with {autonaming: DISABLE}, which fails
