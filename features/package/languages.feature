@own-build
Feature: The SDKs for TypeScript, Python and Go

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
      When I run pulumi config set agentcloud:projectId prj_demo
      And I run `./inline up`
      And I run `./inline expect-no-changes`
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
