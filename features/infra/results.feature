@own-build
Feature: agentcloud-infra reports drift, outputs and results

  Background:
    Given the platform names a file backend
    And a program:
      """
      db: {Database: {name: orders}}
      box: {Machine: {name: box, size: small}}
      """

  @infra-drift
  Rule: drift lists what differs, and changes nothing

    @both-engines
    Scenario: None, some, and an error
      Given a program with the sample "deployment"
      And I run agentcloud-infra init --project-id prj_demo
      And I run agentcloud-infra apply --yes
      When I run agentcloud-infra drift
      Then the output says "No drift."
      When someone changes "box" to have {size: large}
      And someone deletes "db"
      And I copy "../backend/.pulumi/stacks" to "../before"
      And I run agentcloud-infra drift --json, which fails with 2
      Then the result has {exitStatus: 2, drift: [{urn: "*::db", deleted: true}, {urn: "*::box", deleted: false, properties: [size]}]}
      And no write is sent
      When I run agentcloud-infra drift, which fails with 2
      Then the output says "deleted outside: Database db*changed outside: Machine box*size: "small" → "large""
      And "../backend/.pulumi/stacks" is the same as "../before"
      When the API refuses the read of the machines with 403
      And I run agentcloud-infra drift, which fails with 1

  @infra-outputs
  Rule: Secrets are redacted unless they are asked for

    @both-engines
    Scenario: In plan, apply and outputs
      Given the program also has:
        """
        outputs: {name: "${db.name}", hidden: hush-output, nested: {inner: hush-inner}}
        """
      And I run agentcloud-infra init --project-id prj_demo
      When I run agentcloud-infra plan --json
      Then the result has {outputs: {name: orders, hidden: "[secret]"}}
      When I run agentcloud-infra apply --yes --json
      Then the result has {outputs: {name: orders, hidden: "[secret]"}}
      When I run agentcloud-infra outputs
      Then the output says "hidden = [secret]*name = orders"
      When I run agentcloud-infra outputs --json
      Then the result has {outputs: {hidden: "[secret]"}}
      When I run agentcloud-infra outputs --show-secrets --json
      Then the result has {outputs: {hidden: hush-output, nested: {inner: hush-inner}}}

  @infra-result
  Rule: With --json there is one result, under 1 MiB

    Background:
      Given I run agentcloud-infra init --project-id prj_demo

    Scenario: Counts, and the diagnostics of a failure
      When I run agentcloud-infra plan --json
      Then the result has {command: plan, exitStatus: 0, error: null, conflicts: [], truncated: false}
      And the result counts exactly the changes {create: 3}
      When the API refuses the create of the databases with 403
      And I run agentcloud-infra apply --yes --json, which fails with 1
      Then the result has {exitStatus: 1, error: "*403 injected_403*"}
      And the result has the diagnostic {severity: error, urn: "*::db", message: "*cannot create Database*"}

    Scenario: Too many diagnostics are cut
      Given a program with 70 copies of:
        """
        r{{n}}: {Database: {? "{{9000 letters}}{{n}}": 1}}
        """
      When I run agentcloud-infra plan --json, which fails with 1
      Then the result has {exitStatus: 1, truncated: true}
      And the result has the diagnostic {message: "*Property xxx*"}
      And the result is under 1 MiB

    Scenario: Outputs that are too large are an error, never cut
      Given the program also has:
        """
        outputs: {small: ok, huge: {"fn::readFile": ./huge.txt}}
        """
      And the file "huge.txt" holds "{{1100000 letters}}"
      When I run agentcloud-infra apply --yes --json, which fails with 1
      Then the result has {error: "the outputs do not fit*huge (1100002 bytes)*apply itself succeeded", outputs: {small: null, huge: null}}
      And the result is under 1 MiB
