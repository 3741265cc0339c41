Feature: Upgrades

  @upgrade
  Rule: State from any release previews with no change, and destroys

    @both-engines
    Scenario Outline: State from <release>
      Given the state and the platform that release "<release>" left
      When I run pulumi preview
      Then every resource has the step "same"
      When I run pulumi preview --refresh
      Then nothing changes
      When I run pulumi destroy
      Then the platform holds exactly what the stack does

      Examples:
        | release |
        | 0.1.0   |

    @record-release
    Scenario: The state of this build
      Given a program with every resource
      And I remove "db.name"
      And it is deployed
      Then the stack can be kept as a release's fixture
