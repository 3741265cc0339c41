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

    Scenario: A project that names a plugin of its own is refused
      Given I have run agentcloud-infra init --project-id prj_demo
      And I have run `echo 'plugins: {providers: [{name: agentcloud, path: .}]}' >>Pulumi.yaml`
      When I run `agentcloud-infra plan`, which fails with 1
      Then the output says "names an agentcloud plugin of its own"

  @infra-verified-plugin @npm
  Rule: The command in the npm package checks the plugin beside it

    Background:
      Given the first release is packed
      And it is installed with npm --ignore-scripts

    @release-gate
    Scenario: From init to destroy, past other plugins that Pulumi would prefer
      Given the file "decoy/pulumi-resource-agentcloud" holds "#!/bin/sh\nexit 1\n"
      And I have run `chmod +x decoy/* && pulumi plugin install resource agentcloud 9.9.9 --file decoy/pulumi-resource-agentcloud`
      And the environment has {PULUMI_IGNORE_AMBIENT_PLUGINS: "true", PULUMI_DEBUG_PROVIDERS: "agentcloud:{{closed_port}}"}
      When I run agentcloud-infra init --project-id prj_demo
      And I run `PATH="$PWD/decoy:$PATH" npx agentcloud-infra plan`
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
      When I run `npx agentcloud-infra status | grep "$(shasum -a 256 <{{bundled}}/pulumi-resource-agentcloud | cut -c1-64)"`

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
        | change                                 | first                  | second                                         |
        | has a changed byte                     | the plugin's SHA-256   | the plugin's signature is not valid            |
        | is signed by someone else              | signature is not valid | the plugin's signature is not valid            |
        | is the next release's, with its bundle | the plugin's SHA-256   | reports the version 1.3.0-rc.1, and 1.2.3 is   |

    @cosign
    Scenario: A plugin that fails the check never runs, and neither does one with a file missing
      Given I have run `cp -r {{bundled}} intact && printf '#!/bin/sh\ntouch {{folder}}/ran\n' >{{bundled}}/pulumi-resource-agentcloud`
      And the lockfile is changed to match it
      When I run agentcloud-infra status, which fails with 1
      And I run `test ! -e {{folder}}/ran && cp intact/* {{bundled}} && rm {{bundled}}/*.sigstore.json`
      And I run agentcloud-infra status, which fails with 1
      Then the output says "cannot read pulumi-resource-agentcloud.sigstore.json"
      When I run `cp intact/* {{bundled}} && sed 's/{{version}}/1.0.0/' intact/*.lock >{{bundled}}/agentcloud.providers.lock`
      And I run agentcloud-infra status, which fails with 1
      Then the output says "is for the version "1.0.0", and this command is {{version}}"
      When I run `rm {{bundled}}/*.lock`
      And I run agentcloud-infra status, which fails with 1
      Then the output says "cannot read agentcloud.providers.lock"
