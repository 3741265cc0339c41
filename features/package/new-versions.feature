@npm @own-build
Feature: A new version of the package

  Background:
    Given the first release is packed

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
