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
      Then the output says "Wrote Pulumi.yaml, index.ts.*Next:*npx --no-install agentcloud-infra apply"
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
    Scenario: In YAML
      When I run agentcloud-infra init --cwd shop --language yaml --project-id prj_demo
      Then the output says "Next:*agentcloud-infra --cwd shop apply"
      When I run agentcloud-infra apply --cwd shop --yes --json
      Then the result has {outputs: {url: "https://svc-*.agentcloud.test"}}
      And "web" runs what was built from {registry_ref: "nginx:stable"}

    @python
    Scenario: In Python
      When I run agentcloud-infra init --cwd shop --language python --project-id prj_demo
      Then the output says "Next:*pip install*agentcloud-infra --cwd shop apply"
      Given the Python SDK is generated from the plugin, and installed
      When I run agentcloud-infra apply --cwd shop --yes --json
      Then the result has {outputs: {url: "https://svc-*.agentcloud.test"}}

    Scenario: One that fails only once Pulumi makes the stack
      When I run agentcloud-infra init --cwd new/shop --language yaml --project-id prj_demo --secrets-provider none, which fails with 1
      Then the output says "unknown secrets provider"
      And "new" does not exist
      And "../backend/.pulumi/stacks/shop/prod.json" does not exist
