@own-build
Feature: agentcloud-infra runs only the plugin that it has checked

  Background:
    Given the platform names a file backend
    And a program:
      """
      db: {Database: {name: orders}}
      """

  @infra-verified-plugin
  Rule: An unsigned build runs only when that is allowed

    Scenario: By the flag or the variable
      Given the environment has {AC_ALLOW_UNSIGNED: "0"}
      When I run agentcloud-infra init --project-id prj_demo, which fails with 1
      Then the output says "no signer compiled in*--allow-unsigned"
      And no request is sent
      When I run agentcloud-infra status --allow-unsigned
      Then the output says "version: *sha256: *mode:    unsigned"

  @infra-verified-plugin @npm
  Rule: The command in the npm package checks the plugin beside it

    Background:
      Given the first release is packed
      And I install it with npm --ignore-scripts

    @release-gate
    Scenario: From init to destroy, past other plugins that Pulumi would prefer
      Given a broken plugin is first on PATH, and the newest in Pulumi's cache
      And the environment has {PULUMI_IGNORE_AMBIENT_PLUGINS: "true", PULUMI_DEBUG_PROVIDERS: "agentcloud:{{closed_port}}"}
      When I run agentcloud-infra init --project-id prj_demo
      And I run `npx agentcloud-infra plan`
      And I run agentcloud-infra apply --yes
      Then some request has {method: POST, user_agent: "pulumi-resource-agentcloud/{{version}}"}
      When I run agentcloud-infra drift
      And I run agentcloud-infra destroy --yes
      Then the platform holds 0 of its databases

    @cosign
    Scenario: status shows that it is verified
      Given the environment has {AC_ALLOW_UNSIGNED: null}
      When I run agentcloud-infra status --json
      Then the result has {plugin: {mode: verified, version: "{{version}}"}}
      When I run agentcloud-infra status
      Then the output says "sha256: *{{sha256}}"

    @cosign
    Scenario Outline: The plugin <change>
      Given the installed plugin <change>
      When I run agentcloud-infra init --project-id prj_demo --allow-unsigned, which fails with 1
      Then the output says "<first>"
      Given the lockfile is changed to match it
      When I run agentcloud-infra init --project-id prj_demo --allow-unsigned, which fails with 1
      Then the output says "<second>"
      And no request is sent

      Examples:
        | change                                 | first                  | second                                       |
        | has a changed byte                     | the plugin's SHA-256   | the plugin's signature is not valid          |
        | is signed by someone else              | signature is not valid | the plugin's signature is not valid          |
        | is the next release's, with its bundle | the plugin's SHA-256   | reports the version 1.3.0-rc.1, and 1.2.3 is |

    @cosign
    Scenario: A plugin that fails the check never runs, and neither does one with a file missing
      Given I copy "{{bundled}}" to "intact"
      And the installed plugin is a script that leaves the file "ran"
      And the lockfile is changed to match it
      When I run agentcloud-infra status, which fails with 1
      Then "ran" does not exist
      When I copy "intact" to "{{bundled}}"
      And I delete "{{bundled}}/pulumi-resource-agentcloud.sigstore.json"
      And I run agentcloud-infra status, which fails with 1
      Then the output says "cannot read pulumi-resource-agentcloud.sigstore.json"
      When I copy "intact" to "{{bundled}}"
      And I replace "{{version}}" with "1.0.0" in "{{bundled}}/agentcloud.providers.lock"
      And I run agentcloud-infra status, which fails with 1
      Then the output says "is for the version "1.0.0", and this command is {{version}}"
      When I delete "{{bundled}}/agentcloud.providers.lock"
      And I run agentcloud-infra status, which fails with 1
      Then the output says "cannot read agentcloud.providers.lock"
