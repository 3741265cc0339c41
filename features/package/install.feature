@npm @own-build
Feature: Installing the npm package

  Background:
    Given the first release is packed

  @postinstall
  Rule: The installed plugin serves a TypeScript program, and is installed again only if it has to be

    @release-gate @both-platforms
    Scenario: From an empty folder to a destroyed stack, with no plugin on PATH
      Given the example "typescript"
      When I install it with npm
      And I run pulumi plugin ls --json
      Then the result has [{name: agentcloud, kind: resource, version: "{{version}}"}]
      When I run `tsc --noEmit`
      And I run pulumi config set-all --secret paymentKey=hush-key --secret slackBotToken=hush-token
      And I run pulumi preview
      Then one resource of each type has the step "create"
      When I run pulumi up
      Then the stack's outputs have {permissionCount: 16, hasManyVersions: false, deployments: [{status: healthy}], versions: [{status: ready}]}
      And the stack's outputs have {lastMessages: {items: [{role: assistant}, {role: user}]}, reportRuns: [{status: completed}]}
      And some request has {path: "*/logs"}
      When I run pulumi state unprotect --all --yes
      And I run pulumi destroy

    Scenario: Only when the cached plugin is missing, unfinished or different
      Given I install it with npm
      And I note "../pulumi-home/plugins/resource-agentcloud-v{{version}}" as "cached"
      And `pulumi` fails, saying "broken"
      When I run `node node_modules/@sl-testing/ac-pulumi/postinstall.js`
      Then the output does not say "broken"
      When the file "{{cached}}.partial" holds ""
      And I run `node node_modules/@sl-testing/ac-pulumi/postinstall.js`
      Then the output says "`pulumi plugin install` failed: broken"
      When I delete "{{cached}}.partial"
      And the file "{{cached}}/pulumi-resource-agentcloud" holds "another build"
      And I run `node node_modules/@sl-testing/ac-pulumi/postinstall.js`
      Then the output says "`pulumi plugin install` failed: broken"

  @package-root
  Rule: The SDK is typed, and works under Pulumi's mocks

    Background:
      Given I install it with npm --ignore-scripts

    Scenario: A wrong property name or type is a compile error
      Given the file "wrong.ts" holds:
        """
        import { Service } from "@sl-testing/ac-pulumi";
        new Service("a", { type: "web", memory: 512 });
        new Service("b", { type: "web", port: "80" });
        """
      When I run `tsc --noEmit --strict --skipLibCheck --module nodenext --types node wrong.ts`, which fails
      Then the output says "wrong.ts(2,*'memory' does not exist in type 'ServiceArgs'*wrong.ts(3,*is not assignable"

    @release-gate
    Scenario: publint and arethetypeswrong find nothing
      When I run `publint run --strict {{tarball}}`
      Then the output does not say "Errors"
      When I run `attw --no-definitely-typed {{tarball}}`
      Then the output says "No problems found"

    Scenario: A unit test with mocks needs no plugin
      Given `pulumi` is missing
      And the file "mocked.js" holds:
        """
        const pulumi = require("@pulumi/pulumi");
        pulumi.runtime.setMocks({ newResource: ({ inputs }) => ({ id: "1", state: inputs }), call: () => ({}) }).then(() => {
          new (require("@sl-testing/ac-pulumi").Database)("db", { name: "orders" }).name.apply(console.log);
        });
        """
      When I run `node mocked.js`
      Then the output says "orders"
      And the output does not say "plugin"

  @bundled-binaries
  Rule: A release for one platform cannot be published, but can be installed

    Scenario: A host-only release is private, fails the gate, and has an archive that Pulumi installs
      Given I install it with npm --ignore-scripts
      Then the file "node_modules/@sl-testing/ac-pulumi/package.json" has {private: true, pulumi: {server: "https://downloads.agentcloud.test"}}
      When I run `shasum -a 256 --check SHA256SUMS` in "{{release}}"
      Then the output says "pulumi-resource-agentcloud-v{{version}}-*64.tar.gz: OK*.tgz: OK"
      When I run pulumi plugin install resource agentcloud {{version}} --file {{archive}}
      And I run `../pulumi-home/plugins/resource-agentcloud-v{{version}}/pulumi-resource-agentcloud --version`
      Then the output is "{{version}}"
      When I run the packaging with gate --no-build --version {{version}} --out {{release}}, which fails
      Then the output is "Error: the package is private"

  @postinstall-soft
  Rule: The install also outlasts a hanging Pulumi, a read-only home and an unknown platform

    Scenario: A hanging Pulumi
      Given `pulumi` hangs
      And the environment has {AC_INSTALL_TIMEOUT_SECONDS: 1}
      When I install it with npm
      Then the output says "did not finish in time*To install it later, run: npx --no-install ac-pulumi-install"

    Scenario: A home that cannot be written
      Given the environment has {PULUMI_HOME: /dev/null/pulumi}
      When I install it with npm
      Then the output says "failed: *To install it later, run: npx --no-install ac-pulumi-install"

    Scenario: An unsupported platform
      Given I install it with npm --ignore-scripts
      And the file "other-platform.js" holds "Object.defineProperty(process, 'platform', { value: 'sunos' });"
      When I run `node --require ./other-platform.js node_modules/@sl-testing/ac-pulumi/postinstall.js`
      Then the output says "has no pulumi-resource-agentcloud for sunos-*`cargo install`"

    Scenario: Binaries that lost their run bit
      Given I install it with npm --ignore-scripts
      And the installed plugin and command have lost their run bit
      When I run `npm rebuild --foreground-scripts`
      And I run agentcloud-infra --version
      And I run pulumi plugin ls --json
      Then the result has [{name: agentcloud}]

  @install-without-scripts
  Rule: Where install scripts are skipped, the plugin is installed on first use, or by hand

    Background:
      Given a Node program that makes a database

    @both-engines
    Scenario: On first use, which is too late for a refresh
      When I install it with npm --ignore-scripts
      And I run pulumi plugin ls --json
      Then the result has []
      When I run pulumi up
      Then the platform holds 1 of its databases
      When I delete "../pulumi-home/plugins"
      And I run pulumi up --refresh, which fails
      Then the output says "no resource plugin 'pulumi-resource-agentcloud' found"
      When I run pulumi preview
      Then nothing changes

    Scenario: By hand
      Given I install it with npm --ignore-scripts
      When I run `npx ac-pulumi-install`
      And I run pulumi plugin ls --json
      Then the result has [{name: agentcloud, version: "{{version}}"}]
      Given `pulumi` is missing
      And I delete "../pulumi-home/plugins"
      When I run `npx ac-pulumi-install`, which fails
      Then the output says "`pulumi` is not on PATH"

  @replace-order
  Rule: replacementTrigger, which YAML programs lack, skips Diff

    Scenario: A named object needs deleteBeforeReplace
      Given a Node program that makes a database
      And I replace ""db"" with ""db", { name: "orders" }, { replacementTrigger: "one" }" in "index.js"
      And I install it with npm
      And I run pulumi up
      When I replace ""one"" with ""two"" in "index.js"
      And I run pulumi up, which fails
      Then the output says "already exists*`replacementTrigger`*`deleteBeforeReplace`"
      When I replace ""two"" with ""two", deleteBeforeReplace: true" in "index.js"
      And I run pulumi up
      Then the writes are [DELETE databases/*, POST databases]
