@own-build
Feature: Package managers and systems

  @package-managers @npm
  Rule: Each package manager gives a working plugin and working commands

    Background:
      Given the first release is packed

    Scenario Outline: With <manager>
      Given a Node program that makes a database
      When I install it with <manager>
      And I run pulumi plugin ls --json
      Then the result has <plugins>
      When I run pulumi up
      Then the platform holds 1 of its databases
      When I run `<runner> agentcloud-infra status --allow-unsigned`
      Then the output says "version: {{version}}"
      When I run `<runner> agentcloud-fake-api --version`
      Then the output says "agentcloud-fake-api {{version}}"

      Examples:
        | manager | runner    | plugins              |
        | npm     | npx       | [{name: agentcloud}] |
        | pnpm    | pnpm exec | []                   |
        | Bun     | bun run   | []                   |
        | Yarn 1  | yarn run  | [{name: agentcloud}] |
        | Yarn 4  | yarn run  | []                   |

    Scenario: With Plug'n'Play, which keeps other packages in zip files
      Given a program with the sample "db"
      When I install it with Yarn 4 and Plug'n'Play
      And I run `yarn run ac-pulumi-install`
      And I run pulumi up
      Then the platform holds 1 of its databases
      When I run `yarn run agentcloud-infra status --allow-unsigned`
      Then the output says "version: {{version}}"

    @linux
    Scenario: On a system without glibc, such as Alpine
      Given I install it with npm --ignore-scripts
      And the installed plugin and command ask for a loader that is missing
      When I run `npm rebuild --foreground-scripts`
      Then the output says "not installed yet: pulumi-resource-agentcloud needs glibc*Alpine*a Debian image*`cargo install`"
      When I run `npx agentcloud-infra status`, which fails with 1
      Then the output says "agentcloud-infra needs glibc*Alpine*a Debian image*`cargo install`"

    Scenario: On Windows
      Given I install it with npm --ignore-scripts
      And the file "windows.js" holds "Object.defineProperty(process, 'platform', { value: 'win32' });"
      When I run `node --require ./windows.js node_modules/@sl-testing/ac-pulumi/postinstall.js`
      Then the output says "has no pulumi-resource-agentcloud for win32-*; on Windows, run Node and Pulumi inside WSL"
      When I run `node --require ./windows.js node_modules/.bin/agentcloud-infra status`, which fails with 1
      Then the output says "has no agentcloud-infra for win32-*; on Windows, run Node and Pulumi inside WSL"

    Scenario: Installing a version that is there already leaves its files alone, for a Pulumi that is running
      Given I install it with npm
      And I note "../pulumi-home/plugins/resource-agentcloud-v{{version}}/witness" as "witness"
      And the file "{{witness}}" holds "A new install would delete this."
      When I run `npm rebuild --foreground-scripts`
      And I run `npx ac-pulumi-install`
      Then the file "{{witness}}" says "A new install would delete this."
