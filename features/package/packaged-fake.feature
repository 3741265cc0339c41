@own-build
Feature: The fake API in the package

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
