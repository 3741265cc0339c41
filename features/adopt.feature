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
      And I set "rule.scope" to project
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
