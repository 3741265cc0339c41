@own-build
Feature: agentcloud-infra adopts a project that was built by hand

  Background:
    Given the platform names a file backend
    And the environment has {PULUMI_SKIP_CHECKPOINTS: "true"}
    And the platform has "odd" among the jobs: {name: "1 class/é", image_version_id: imgv_ba5eba5eba5eba5e, command: ["echo \"${HOME}\" $$", "a\nb\u2028"], input_schema: {$schema: x, ok: true, n: 1.5}}

  @infra-adopt
  Rule: adopt imports what the stack lacks, and writes the program for it

    Scenario: Hundreds of objects of all types, in YAML
      Given the platform has 42 objects of each type, made outside the stack
      And the environment has {PULUMI_SKIP_CHECKPOINTS: "true"}
      And I run agentcloud-infra init --project-id prj_demo
      When I run agentcloud-infra adopt --yes --json
      Then the result counts every resource as imported
      And the platform holds exactly what the stack does
      And the result lists each write-only value as unmanaged
      And no write is sent
      And the file "Pulumi.yaml" has {resources: {database_c1_db: {options: {protect: true}}, machine_c1_machine: {properties: {imageVersionId: "${image_c1_image.latestVersionId}"}}}}
      And the file "Pulumi.yaml" says "roleId: ${project_role_c7_role.id}"
      When I run agentcloud-infra plan --json
      Then the result counts every resource as unchanged
      When I copy "Pulumi.yaml" to "before.yaml"
      And I run agentcloud-infra adopt --yes
      Then the output says "The stack holds all that prj_demo has."
      And "Pulumi.yaml" is the same as "before.yaml"
      When I run agentcloud-infra apply --yes
      Then no write is sent

    Scenario: Into a stack that has resources, one of them regranted and one deployed over
      Given a program with the sample "rule"
      And a program with the sample "deployment"
      And I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra apply --yes
      And I remove "rule.resourceId"
      And I run agentcloud-infra apply --yes
      And the platform has "theirs" among the service-deployments: {service_id: "{{service}}", image_version_id: imgv_ba5eba5eba5eba5e}
      And the platform has "key" among the secrets: {key: KEY, value: hush-theirs}
      When I run agentcloud-infra adopt --yes
      Then the output says "left unmanaged, as it is write-only: secret_key.value*Adopted 2 objects"
      When I run agentcloud-infra plan --json
      Then the result counts exactly the changes {same: 9}

    Scenario: What was imported before a failure is in the program, and the next run does the rest
      Given the platform has "db" among the databases: {name: orders}
      And I run agentcloud-infra init --project-id prj_demo
      And the API takes 0.5 s to refuse the read of one of the databases with 403
      When I run agentcloud-infra adopt --yes, which fails with 1
      And I run agentcloud-infra plan --json
      Then the result counts exactly the changes {same: 2}
      When I run agentcloud-infra adopt --yes
      And I run agentcloud-infra plan --json
      Then the result counts exactly the changes {same: 3}

    @python
    Scenario: In Python
      Given the platform has one object of each type, made outside the stack
      And the file "Pulumi.yaml" holds "name: app\nruntime: python\n"
      And the file "__main__.py" holds "# The user's own."
      And the Python SDK is generated from the plugin, and installed
      And I run agentcloud-infra init --project-id prj_demo
      When I run agentcloud-infra adopt --yes
      Then the file "adopted.py" says "name="{{unique}}-db",*protect=True*role_id=project_role_{{unique}}_role.id"
      And the file "__main__.py" says "# The user's own.*import adopted"
      When I run agentcloud-infra plan --json
      Then the result counts every resource as unchanged
      And the platform holds exactly what the stack does

    @npm
    Scenario: In TypeScript, and then destroyed
      Given the platform has one object of each type, made outside the stack
      And the file "Pulumi.yaml" holds "name: app\nruntime: nodejs\n"
      And the file "index.ts" holds "export {};\n"
      And the file "tsconfig.json" holds "{\"compilerOptions\": {\"strict\": true, \"module\": \"nodenext\", \"skipLibCheck\": true, \"types\": []}}"
      And the first release is packed
      And I install it with npm --ignore-scripts
      And I run agentcloud-infra init --project-id prj_demo
      When I run agentcloud-infra adopt --yes
      And I run `tsc --noEmit`
      And I run agentcloud-infra plan --json
      Then the result counts every resource as unchanged
      And the platform holds exactly what the stack does
      When I run agentcloud-infra apply --yes
      Then no write is sent
      When I run agentcloud-infra destroy --yes, which fails with 1
      Then no write is sent
      When I run agentcloud-infra pulumi -- state unprotect --all --yes
      And I run agentcloud-infra destroy --yes

    Scenario: A language that it cannot write is refused before any import
      Given the file "Pulumi.yaml" holds "name: app\nruntime: go\n"
      And I run agentcloud-infra init --project-id prj_demo
      When I run agentcloud-infra adopt --yes, which fails with 1
      Then the output says "adopt writes YAML, TypeScript and Python, not go"
      And the stack holds 0 resources

    Scenario: A stack that has turned the default provider off is refused before any import
      Given I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra pulumi -- config set --path pulumi:disable-default-providers[0] agentcloud
      When I run agentcloud-infra adopt --yes, which fails with 1
      Then the output says "the default provider, which pulumi:disable-default-providers turns off"
      And the stack holds 0 resources

  @infra-adopt-choice
  Rule: adopt takes what was chosen, writes code to keep, and harms no other stack

    Background:
      Given the platform has "db" among the databases: {name: orders}
      And the platform has "role" among the roles: {name: reader, description: "Reads `all` ${jobs}.\n\n  Nothing \\ else: \"\"\"\n"}
      And the platform has "rule" among the rules: {role_id: "{{role}}", permission: job.read}
      And the platform has "binding" among the role-bindings: {role_id: "{{role}}", subject_type: job, subject_id: "{{odd}}"}
      And the platform has "nulls" among the jobs: {name: nulls, image_version_id: imgv_ba5eba5eba5eba5e, command: [run], input_schema: {default: null}}
      And the platform has "keys" among the jobs: {name: keys, image_version_id: imgv_ba5eba5eba5eba5e, command: [run], input_schema: {"fn::join": 1}}

    @both-engines
    Scenario: By name and by type, in YAML
      Given I run agentcloud-infra init --project-id prj_demo
      When I run agentcloud-infra adopt --yes --except order, which fails with 1
      Then the output says "order is not a type, and the project has no object with that name or ID"
      When at a terminal I run agentcloud-infra adopt --only reader,Job --except ProjectRoleBinding:
        | y/N | y |
      Then the output says "left out: Job nulls: in its inputSchema, YAML drops the null at default*left out: Job keys*fn::join"
      And the output says "reader job.read  as rule_reader_job_read*cannot see what other stacks hold*Import 3 objects"
      And the file "Pulumi.yaml" says "description: |*Reads `all` $${jobs}."
      When I run agentcloud-infra plan --json
      Then the result counts exactly the changes {same: 4}

    Scenario: A YAML program that another stack runs too is left alone
      Given I run agentcloud-infra init --project-id prj_demo --stack staging
      And I copy "Pulumi.staging.yaml" to "Pulumi.prod.yaml"
      And I copy "Pulumi.yaml" to "before.yaml"
      When I run agentcloud-infra adopt --yes --stack staging, which fails with 1
      Then the output says "also serves prod*move Pulumi.staging.yaml there"
      And "Pulumi.yaml" is the same as "before.yaml"

    @python
    Scenario: Beside another stack, in Python, which has to be told of the SDK
      Given the file "Pulumi.yaml" holds "name: app\nruntime: python\n"
      And the file "__main__.py" holds "# The user's own."
      And I run agentcloud-infra init --project-id prj_other
      And I run agentcloud-infra init --project-id prj_demo --stack staging
      When I run agentcloud-infra adopt --yes --stack staging, which fails with 1
      Then the output says "imports pulumi_agentcloud*gen-sdk ./pulumi-resource-agentcloud*pip install"
      And the output says "the objects were adopted, but a preview of the program with the new code fails"
      And the file "adopted_staging.py" says "binding_reader_job_1_class = "
      Given the Python SDK is generated from the plugin, and installed
      When I run agentcloud-infra plan --json --stack prod
      Then the result has {steps: []}
      When I run agentcloud-infra plan --json --stack staging
      Then the result counts exactly the changes {same: 8}

    @npm
    Scenario: Beside another stack, in TypeScript
      Given the file "Pulumi.yaml" holds "name: app\nruntime: nodejs\n"
      And the file "index.ts" holds "export {};\n"
      And the first release is packed
      And I install it with npm --ignore-scripts
      And I run agentcloud-infra init --project-id prj_other
      And I run agentcloud-infra init --project-id prj_demo --stack staging
      When I run agentcloud-infra adopt --yes --stack staging
      Then the file "adopted_staging.ts" says "const projectRoleReader = *roleId: projectRoleReader.id,"
      When I run `tsc --noEmit --strict --skipLibCheck --module nodenext --types node index.ts`
      And I run agentcloud-infra plan --json --stack prod
      Then the result has {steps: []}
      When I run agentcloud-infra plan --json --stack staging
      Then the result counts exactly the changes {same: 8}

    Scenario: Killed while Pulumi imports, it is finished by the next run
      Given I run agentcloud-infra init --project-id prj_demo
      And the environment has {AC_REQUEST_TIMEOUT_SECONDS: 600}
      And the reply to the read of one of the databases is held back
      When I start agentcloud-infra adopt --yes --only orders,reader
      And the API has received "GET databases/*"
      And the command is killed
      Then the command ends, which fails
      When the API sends the replies that it held back
      Then soon the command has left nothing behind
      When I run agentcloud-infra adopt --yes --only orders,reader
      Then the output says "Adopted 4 objects"
      And ".agentcloud-adopt.prod.json" does not exist
      When I run agentcloud-infra plan --json
      Then the result counts exactly the changes {same: 5}

    Scenario: A second adopt is refused, and jobs that Pulumi cannot carry are left out
      Given the platform has "huge" among the jobs: {name: huge, image_version_id: imgv_ba5eba5eba5eba5e, command: [run], input_schema: {a: "{{2200000 letters}}"}}
      And the platform has "deep" among the jobs: {name: deep, image_version_id: imgv_ba5eba5eba5eba5e, command: [run], input_schema: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: {a: 1}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}}
      And the platform has "long" among the jobs: {name: long, image_version_id: imgv_ba5eba5eba5eba5e, command: [run], input_schema: {? "{{1200 letters}}": [{? "{{1200 letters}}": 1}]}}
      And I run agentcloud-infra init --project-id prj_demo
      When at a terminal I start agentcloud-infra adopt --only huge,deep,long, and it asks "y/N"
      And I run agentcloud-infra adopt --yes, which fails with 1
      Then the output says "another adopt is running"
      When I answer "y"
      Then the command ends
      And the output says "left out: Job huge: it is too large*left out: Job deep: it is nested deeper than 30 levels"
      When I run agentcloud-infra plan --json
      Then the result counts exactly the changes {same: 2}
