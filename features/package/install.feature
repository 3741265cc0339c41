@npm @own-build
Feature: The npm package is all that a user needs

  Background:
    Given the first release is packed

  @postinstall @specified
  Rule: Installing the package installs the plugin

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

    Scenario: The exact command
      Given `pulumi` only writes its arguments to "called"
      When I install it with npm
      Then the file "called" says "plugin install resource agentcloud {{version}} --file {{bundled}}/pulumi-resource-agentcloud --reinstall"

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

  @package-root @specified
  Rule: Everything comes from the package's root, typed

    Background:
      Given I install it with npm --ignore-scripts

    Scenario: CommonJS and ES modules see every resource and function, and nothing deeper
      Given the file "check.mjs" holds:
        """
        import { createRequire } from "node:module";
        import * as imported from "@sl-testing/ac-pulumi";
        const require = createRequire(import.meta.url);
        const required = require("@sl-testing/ac-pulumi");
        const schema = require("./node_modules/@sl-testing/ac-pulumi/schema.json");
        const names = Object.keys({ ...schema.resources, ...schema.functions }).map((token) => token.split(":")[2]);
        const missing = names.filter((name) => typeof imported[name] !== "function" || imported[name] !== required[name]);
        const deep = await import("@sl-testing/ac-pulumi/dist/job.js").catch((error) => error.code);
        console.log(JSON.stringify({ first: names[0], missing, deep }));
        """
      When I run `node check.mjs`
      Then the result has {first: "*", missing: [], deep: ERR_PACKAGE_PATH_NOT_EXPORTED}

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

  @generated-sdk @specified
  Rule: The SDK is generated, and packaging fails if the checked-in one is stale

    Scenario: What was packed
      Given I install it with npm --ignore-scripts
      Then the package's dist is the checked-in one, and holds no version

    Scenario Outline: <what>
      Given packaging works on a copy of the checkout, in "checkout"
      And I replace "<old>" with "<new>" in "checkout/<file>"
      When I run the packaging with package --host-only --debug --version 1.2.3 --out {{folder}}/out, which fails
      Then the output is "Error: npm/dist is stale: run `cargo generate`"
      And "../out" does not exist

      Examples:
        | what                                   | file                 | old        | new       |
        | The SDK was edited by hand             | npm/dist/database.js | databaseId | dbId      |
        | The schema changed, and the SDK is old | schema/schema.json   | memoryMb   | memoryMib |

  @one-version @specified
  Rule: All parts report the version given at packaging

    @release-gate
    Scenario: The manifest, the schema and the binaries
      Given I install it with npm --ignore-scripts
      Then the file "node_modules/@sl-testing/ac-pulumi/package.json" has {version: "{{version}}", pulumi: {resource: true, name: agentcloud, version: "{{version}}"}}
      And the file "node_modules/@sl-testing/ac-pulumi/package.json" has {dependencies: null, peerDependencies: {"@pulumi/pulumi": ^3*}}
      And the file "node_modules/@sl-testing/ac-pulumi/schema.json" has {version: "{{version}}"}
      When I copy "{{bundled}}/pulumi-resource-agentcloud" to "pulumi-resource-agentcloud"
      And I run pulumi package get-schema ./pulumi-resource-agentcloud
      Then the result has {version: "{{version}}"}
      When I run `{{bundled}}/pulumi-resource-agentcloud --version`
      Then the output is "{{version}}"
      When I run `npx agentcloud-infra --version`
      Then the output is "{{version}}"
      When I run `npx agentcloud-fake-api --version`
      Then the output is "agentcloud-fake-api {{version}}"

  @bundled-binaries @specified
  Rule: The package carries its programs for four platforms, unless it is marked private

    @release-gate
    Scenario: What the tarball holds
      Given I install it with npm --ignore-scripts
      And the file "platforms.js" holds:
        """
        const [assert, fs] = [require("node:assert"), require("node:fs")];
        const folder = "node_modules/@sl-testing/ac-pulumi/bin";
        const platforms = fs.readdirSync(folder);
        assert.equal(platforms.join(), "{{platforms}}");
        const isComplete = platforms.join() === "darwin-arm64,darwin-x64,linux-arm64,linux-x64";
        assert.equal(!require("@sl-testing/ac-pulumi/package.json").private, isComplete);
        for (const program of ["pulumi-resource-agentcloud", "agentcloud-infra", "agentcloud-fake-api"]) {
          for (const platform of platforms) fs.accessSync(`${folder}/${platform}/${program}`, fs.constants.X_OK);
        }
        """
      When I run `node platforms.js`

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

  @postinstall-soft @specified
  Rule: The install succeeds whatever happens to the plugin's

    Scenario Outline: <situation>
      Given `pulumi` <behaves>
      And the environment has {AC_INSTALL_TIMEOUT_SECONDS: <seconds>}
      When I install it with npm
      Then the output says "<reason>*To install it later, run: npx --no-install ac-pulumi-install"

      Examples:
        | situation        | behaves                | seconds | reason                 |
        | No Pulumi        | is missing             | 60      | is not on PATH         |
        | A failing Pulumi | fails, saying "broken" | 60      | failed: broken         |
        | A hanging Pulumi | hangs                  | 1       | did not finish in time |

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

  @package-upgrade
  Rule: A stack outlives the plugin version that wrote it

    Scenario: On a machine with an empty plugin cache, after one command
      Given a Node program that makes a database
      And I install it with npm
      And I run pulumi up
      And I delete "../pulumi-home/plugins"
      And I copy "../backend" to "../before"
      When the next release is packed
      And I install it with npm
      And I run pulumi refresh, which fails
      And I run `npx ac-pulumi-install --for-state`
      And I run pulumi refresh
      And I run pulumi up
      Then nothing changes
      And the file "../backend/.pulumi/stacks/app/dev.json" says "{{version}}"
      When I copy "../before" to "../backend"
      And I run pulumi destroy

  @replace-order
  Rule: replacementTrigger, which YAML programs lack, skips Diff

    Scenario: So a named object needs deleteBeforeReplace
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

  @access-converges
  Rule: A grant survives a rename during an upgrade of the package

    Scenario: Its delete goes to the plugin of the old version
      Given a Node program that makes a database
      And the platform has "role" among the roles: {name: readers}
      And I replace "Database)("db")" with "ProjectRoleBinding)("old", { roleId: "{{role}}", subjectType: "public" })" in "index.js"
      And I install it with npm
      And I run pulumi up
      When the next release is packed
      And I install it with npm
      And I replace ""old"" with ""new"" in "index.js"
      And I run `npx ac-pulumi-install --for-state`
      Then the output is "Installed the agentcloud plugin {{version}}."
      When I run pulumi up
      Then the changes are {new: create, old: delete}
      And no write is sent
