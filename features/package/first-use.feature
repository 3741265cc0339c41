@npm @own-build
Feature: The SDK finds the plugin where Pulumi looks for it

  @install-without-scripts
  Rule: Projects that share a Pulumi home install the plugin once

    Scenario: Six projects use the SDK for the first time at once, and $HOME is not the user's home
      Given the first release is packed
      And I install it with npm --ignore-scripts
      And the file "first-use.js" holds:
        """
        const { execFile, execFileSync } = require("node:child_process");
        const { promisify } = require("node:util");
        const plugin = require("./node_modules/@sl-testing/ac-pulumi/lib/plugin.js");

        const cached = () => plugin.cachedPath(plugin.packageVersion);
        if (process.argv[2] === "project") {
          plugin.ensureInstalled();
          console.log(require("node:fs").statSync(cached()).ctimeMs);
        } else {
          const project = () => promisify(execFile)(process.execPath, [__filename, "project"]);
          Promise.all(Array.from({ length: 6 }, project)).then((runs) => {
            const home = execFileSync("sh", ["-c", 'eval "echo ~$(id -un)"']).toString().trim();
            delete process.env.PULUMI_HOME;
            const installs = new Set(runs.map(({ stdout }) => stdout)).size;
            console.log(JSON.stringify({ installs, isInUsersHome: cached().startsWith(`${home}/.pulumi/`) }));
          });
        }
        """
      When I run `node first-use.js`
      Then the result has {installs: 1, isInUsersHome: true}

    Scenario: The Automation API has a Pulumi home of its own, into which one command installs the plugin
      Given the first release is packed
      And I install it with npm --ignore-scripts
      And the file "automation.js" holds:
        """
        const { LocalWorkspace } = require("@pulumi/pulumi/automation");
        const { Database } = require("@sl-testing/ac-pulumi");

        const program = async () => ({ name: new Database("db", { name: "orders", projectId: "prj_demo" }).name });
        LocalWorkspace.createStack({ projectName: "app", stackName: "dev", program }, { pulumiHome: "{{folder}}/own-home" })
          .then((stack) => stack.up())
          .then(({ outputs }) => console.log(JSON.stringify(outputs)));
        """
      When I run `env PULUMI_HOME={{folder}}/own-home npx --no-install ac-pulumi-install`
      And I run `node automation.js`
      Then the result has {name: {value: orders}}
