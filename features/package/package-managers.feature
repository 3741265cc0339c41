@own-build
Feature: The whole team can install it, whatever they use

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
      And the loader that the installed programs ask for is missing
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

  @packaged-fake @npm
  Rule: The package has the fake API, so a rehearsal needs no Rust

    @release-gate
    Scenario: A rehearsal with plain Pulumi
      Given the first release is packed
      And a program with the sample "db"
      And I install it with npm
      And the environment has {AC_TOKEN: fake-token}
      When I start `node_modules/.bin/agentcloud-fake-api`, and take the URL that it prints as AC_API_URL
      And I run pulumi up
      Then the changes are {db: create}
      And no request is sent
      When I press Ctrl-C
      Then the command ends, which fails
      When I run pulumi refresh, which fails
      Then the output says "Connection refused"

  @typed-sdk
  Rule: The SDK has enums that still take a string, and an example of each resource

    @npm
    Scenario: In TypeScript, as an editor sees it
      Given the first release is packed
      And I install it with npm --ignore-scripts
      And the file "typed.ts" holds:
        """
        import { Image, Job, ProjectRoleBinding, ProjectRoleRule, ResourceType, SubjectType } from "@sl-testing/ac-pulumi";
        declare const fromConfig: string;
        const spelled: ["agent_configuration", "slack_connection"] = [SubjectType.AgentConfiguration, ResourceType.SlackConnection];
        for (const subjectType of [SubjectType.Public, "public", fromConfig]) new ProjectRoleBinding("b", { roleId: "r", subjectType });
        for (const resourceType of [ResourceType.Job, "job", fromConfig]) new ProjectRoleRule("r", { roleId: "r", permission: "p", resourceType });
        new Job("j", { command: [], imageVersionId: new Image("i", { sourceType: "registry" }).latestVersionId });
        """
      And the file "examples.js" holds:
        """
        const [assert, fs] = [require("node:assert"), require("node:fs")];
        const folder = "./node_modules/@sl-testing/ac-pulumi";
        for (const token of Object.keys(require(`${folder}/schema.json`).resources)) {
          const name = token.split(":")[2];
          const types = fs.readFileSync(`${folder}/dist/${name[0].toLowerCase()}${name.slice(1)}.d.ts`, "utf8");
          const [, example] = types.replace(/^ \* ?/gm, "").match(/```typescript\n(.*?)```/s);
          assert(example.includes(`new agentcloud.${name}(`) && !/```(python|yaml)|% example/.test(types), name);
          fs.writeFileSync(`${name}.ts`, example);
        }
        """
      And the file "tsconfig.json" holds "{\"compilerOptions\": {\"strict\": true, \"skipLibCheck\": true, \"module\": \"nodenext\", \"types\": [\"node\"]}}"
      When I run `node examples.js`
      And I run `tsc --noEmit --listFiles`
      Then the output says "/Database.ts*/SlackConnection.ts*/typed.ts"

    Scenario: In the schema that the plugin gives
      When I run pulumi package get-schema {{plugin}}
      Then each resource's description has an example of it in TypeScript, Python and YAML
      And the result has {types: {"agentcloud:index:SubjectType": {enum: [{value: user}, {value: agent_configuration}, {value: job}, {value: service}, {value: public}]}}}

  @other-languages @npm
  Rule: A release's schema serves every language, and Pulumi's registry

    Background:
      Given the first release is packed

    Scenario: What its plugin says, which is also the package's schema.json
      Given I install it with npm --ignore-scripts
      When I run `npx ac-pulumi-install --print-path`
      Then the output is "{{folder}}/pulumi-home/plugins/resource-agentcloud-v{{version}}/pulumi-resource-agentcloud"
      When I note "{version: "{{version}}", pluginDownloadURL: "https://downloads.agentcloud.test", publisher: Test Publisher, repository: "https://source.agentcloud.test/provider"}" as "facts"
      And I run pulumi package get-schema {{folder}}/pulumi-home/plugins/resource-agentcloud-v{{version}}/pulumi-resource-agentcloud
      Then the result has {{facts}}
      And the file "node_modules/@sl-testing/ac-pulumi/schema.json" has {{facts}}
      And the result has {displayName: agentcloud, description: "*agentcloud*", keywords: [pulumi, agentcloud, category/cloud, kind/native]}
      And the result has {language: {nodejs: {packageName: "*"}, python: {pyproject: {enabled: true}}, go: {importBasePath: "*"}, csharp: {namespaces: {agentcloud: "*"}}, java: {basePackage: "*"}}}
      And the file "node_modules/@sl-testing/ac-pulumi/package.json" has {repository: {url: "git+https://source.agentcloud.test/provider.git"}}

    @python @release-gate
    Scenario: Every resource in Python, from the release's wheel and the plugin's archive
      Given the example "python"
      And the release's wheel is installed
      And I run `python -c "from pulumi_agentcloud import ResourceType; assert ResourceType.SLACK_CONNECTION == 'slack_connection'"`
      And I run pulumi plugin install resource agentcloud {{version}} --file {{archive}}
      And I run pulumi config set-all --secret paymentKey=hush-key --secret slackBotToken=hush-token --secret slackSigningSecret=hush-signing
      When I run pulumi up
      Then the stack holds one resource of each type
      And the file "../backend/.pulumi/stacks/python/dev.json" says ""version":*"{{version}}""
      When I run pulumi state unprotect --all --yes
      And I run pulumi destroy

    @go
    Scenario: A web service in Go
      Given the example "go"
      And I install it with npm
      And the Go SDK is generated from "node_modules/@sl-testing/ac-pulumi/schema.json", and the program is built on it
      When I run the Go program through the Automation API, and its next preview is empty
      Then the platform holds exactly what the stack does
      And the platform's "writeOrders" has {resource_type: database, resource_id: "{{orders}}"}
      And the platform's "release" has {status: healthy, image_version_id: "{{shop.latestVersionId}}"}
      When I run pulumi state unprotect --all --yes
      And I run pulumi destroy

    @python
    Scenario: Pulumi generates an SDK from the copy in its cache
      Given I install it with npm
      When I run pulumi package gen-sdk {{folder}}/pulumi-home/plugins/resource-agentcloud-v{{version}}/pulumi-resource-agentcloud --language python
      Then the file "sdk/python/pulumi_agentcloud/pulumi-plugin.json" has {version: "{{version}}", server: "https://downloads.agentcloud.test"}

    Scenario: agentcloud-infra runs a project that names the verified version, as pulumi package add writes it
      Given the platform names a file backend
      And I install it with npm --ignore-scripts
      And the file "Pulumi.yaml" holds:
        """
        name: app
        runtime: yaml
        packages:
          agentcloud: agentcloud@{{version}}
        resources:
          db: {type: "agentcloud:Database"}
        """
      And I run agentcloud-infra init --project-id prj_demo
      When I run agentcloud-infra apply --yes
      Then some request has {method: POST, user_agent: "pulumi-resource-agentcloud/{{version}}"}
      When I replace "{{version}}" with "0.0.1" in "Pulumi.yaml"
      And I run agentcloud-infra plan, which fails with 1
      Then the output says "is not the verified one*`agentcloud: agentcloud@{{version}}`"
