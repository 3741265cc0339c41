@own-build @passphrase
Feature: From an empty folder to a running service

  @rehearsal @npm
  Rule: The fake names a backend of its own, and keeps its objects across restarts

    Scenario: The README's commands, as they are typed, lead to a URL that outlasts the fake
      Given the first release is packed
      And I am a new user, in an empty folder
      When I type block 1 of the README
      And I type block 2 of the README in a second terminal
      And I type block 3 of the README
      Then the output says "Wrote Pulumi.yaml, index.ts, tsconfig.json, .gitignore.*Next:*npx --no-install agentcloud-infra apply"
      And the output says "url = https://svc-*.agentcloud.test*healthy  yes*nginx:stable"
      When I press Ctrl-C
      Then the command ends, which fails with 130
      When I type block 2 of the README in a second terminal
      And I run agentcloud-infra drift --json
      Then the result has {drift: [], outputs: {url: "https://svc-*"}}
      When I press Ctrl-C
      Then the command ends, which fails with 130

  @infra-starter
  Rule: init writes a program that ships a service, or leaves nothing behind

    Background:
      Given the platform names a file backend

    @realistic-platform
    Scenario: In YAML, in a folder that has the provider's name
      When I run agentcloud-infra init --cwd agentcloud --language yaml --project-id prj_demo
      Then the file "agentcloud/Pulumi.yaml" has {name: agentcloud-project}
      When I type the steps that it printed, and agree to the plan
      Then the output says "healthy  yes*nginx:stable"
      And "web" runs what was built from {registry_ref: "nginx:stable"}

    @npm
    Scenario: In TypeScript, which then takes current syntax and checks its types
      Given the first release is packed
      And npm has a registry, and nothing is installed yet
      When I type block 1 of the README
      And I run `npx --no-install agentcloud-infra init --language typescript --project-id prj_demo`
      And I replace "port: 80 }" with "port: 80 } satisfies agentcloud.ServiceArgs" in "index.ts"
      And I type the steps that it printed, and agree to the plan
      Then the output says "healthy  yes*nginx:stable"
      And the file ".gitignore" says "node_modules/"
      When I replace "port: 80" with "port: true" in "index.ts"
      And I run agentcloud-infra plan, which fails with 1
      Then the output says "index.ts*is not assignable to type"

    @npm @python @pip
    Scenario: In Python, in a folder below another project's uv.lock
      Given the first release is packed
      And I install it with npm --ignore-scripts
      And pip has an index with Pulumi's SDK, but not with ours
      And the file "uv.lock" holds "version = 1"
      When I run `npx --no-install agentcloud-infra init --cwd "my shop" --language python --project-id prj_demo`
      And I type the steps that it printed, and agree to the plan
      Then the output says "healthy  yes*nginx:stable"
      And the file "my shop/Pulumi.yaml" has {runtime: {options: {toolchain: pip, virtualenv: venv}}}

    @python
    Scenario: One that fails only once Pulumi makes the stack
      When I run agentcloud-infra init --cwd new/shop --language python --project-id prj_demo --secrets-provider none, which fails with 1
      Then the output says "unknown secrets provider"
      And "new" does not exist
      And "../backend/.pulumi/stacks/shop/prod.json" does not exist
