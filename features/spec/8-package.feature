@npm @own-build
Feature: The npm package, and its install

  Background:
    Given the first release is packed

  @specified @bundled-binaries
  Rule: One npm package, @sl-testing/ac-pulumi, holds the provider, its Node SDK and the install script

    Scenario: All three are there after an install
      When I install it with npm --ignore-scripts
      Then the file "node_modules/@sl-testing/ac-pulumi/package.json" has {name: "@sl-testing/ac-pulumi", scripts: {postinstall: node postinstall.js}}
      And the file "node_modules/@sl-testing/ac-pulumi/postinstall.js" says "*"
      And the file "node_modules/@sl-testing/ac-pulumi/dist/database.js" says "agentcloud:index:Database"
      When I run `{{bundled}}/pulumi-resource-agentcloud --version`
      Then the output is "{{version}}"

  @specified @package-root
  Rule: A program imports everything from the package's root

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

  @specified @generated-sdk
  Rule: The SDK in npm/dist is generated, and never edited by hand

    Scenario: The package has the SDK that is checked in
      Given I install it with npm --ignore-scripts
      Then the package's dist is the checked-in one, and holds no version

    Scenario: Packaging refuses an SDK that was edited by hand
      Given packaging works on a copy of the checkout, in "checkout"
      And I replace "databaseId" with "dbId" in "checkout/npm/dist/database.js"
      When I run the packaging with package --host-only --debug --version 1.2.3 --out {{folder}}/out, which fails
      Then the output is "Error: npm/dist is stale: run `cargo generate`"
      And "../out" does not exist

  @specified @generated-sdk
  Rule: A change of the provider's schema is released only with an SDK that was generated from it

    Scenario: Packaging refuses an SDK that is older than the schema
      Given packaging works on a copy of the checkout, in "checkout"
      And I replace "memoryMb" with "memoryMib" in "checkout/schema/schema.json"
      When I run the packaging with package --host-only --debug --version 1.2.3 --out {{folder}}/out, which fails
      Then the output is "Error: npm/dist is stale: run `cargo generate`"
      And "../out" does not exist

  @specified @one-version
  Rule: package.json, Pulumi's metadata and the binaries all have the version that packaging was given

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

  @specified @postinstall
  Rule: Installing the package installs the plugin from the bundled binary

    Scenario: Pulumi has the plugin after npm install
      When I install it with npm
      And I run pulumi plugin ls --json
      Then the result has [{name: agentcloud, kind: resource, version: "{{version}}"}]

    Scenario: The exact command
      Given `pulumi` only writes its arguments to "called"
      When I install it with npm
      Then the file "called" says "plugin install resource agentcloud {{version}} --file {{bundled}}/pulumi-resource-agentcloud --reinstall"

  @specified @postinstall-soft
  Rule: npm install succeeds even if Pulumi is missing, or cannot install the plugin

    Scenario Outline: With <situation>, it says how to install the plugin later
      Given `pulumi` <behaves>
      When I install it with npm
      Then the output says "<reason>*To install it later, run: npx --no-install ac-pulumi-install"

      Examples:
        | situation        | behaves                | reason         |
        | no Pulumi        | is missing             | is not on PATH |
        | a failing Pulumi | fails, saying "broken" | failed: broken |

  @specified @bundled-binaries
  Rule: A release has binaries for darwin-arm64 and linux-x64

    It has them for darwin-x64 and linux-arm64 as well. The suite packs only its own platform, and such a package has
    to be private, so that npm refuses to publish it. The release gate runs this scenario on the real tarball.

    @release-gate
    Scenario: The tarball has every platform, or else it is private
      Given I install it with npm --ignore-scripts
      And the file "platforms.js" holds:
        """
        const fs = require("node:fs");
        const folder = "node_modules/@sl-testing/ac-pulumi/bin";
        const platforms = fs.readdirSync(folder);
        for (const program of ["pulumi-resource-agentcloud", "agentcloud-infra", "agentcloud-fake-api"]) {
          for (const platform of platforms) fs.accessSync(`${folder}/${platform}/${program}`, fs.constants.X_OK);
        }
        const isComplete = platforms.join() === "darwin-arm64,darwin-x64,linux-arm64,linux-x64";
        const isPrivate = Boolean(require("@sl-testing/ac-pulumi/package.json").private);
        console.log(JSON.stringify({ platforms: platforms.join(), isPrivateExactlyIfIncomplete: isPrivate !== isComplete }));
        """
      When I run `node platforms.js`
      Then the result has {platforms: "{{platforms}}", isPrivateExactlyIfIncomplete: true}

  @specified @postinstall
  Rule: A program previews and applies with nothing but the released package

    Scenario: A database is created by the package's plugin
      Given I install it with npm --ignore-scripts
      And I run `npx ac-pulumi-install`
      And a program:
        """
        db: {Database: {name: orders}}
        """
      When I run pulumi preview
      Then the changes are {db: create}
      When I run pulumi up
      Then some request has {method: POST, user_agent: "pulumi-resource-agentcloud/{{version}}"}
