Feature: The examples work

  Background:
    Given the environment has {PULUMI_EXPERIMENTAL: "true"}

  @examples
  Rule: An example previews before anything exists, and ships, rotates and rolls back from saved plans

    @both-platforms
    Scenario: A web service, in YAML
      Given the example "web-service"
      And the config has {"web-service:imageRef": "registry.test/shop:1"}
      And I run pulumi config set --secret paymentKey hush-one
      When I run pulumi preview --save-plan plan.json
      Then all 9 resources have the step "create"
      When I run pulumi up --plan plan.json
      And I run pulumi refresh

      When the config has {"web-service:imageRef": "registry.test/shop:2"}
      And I run pulumi config set --secret paymentKey hush-two
      And I run pulumi preview --save-plan plan.json
      Then the changes are {image: update registryRef, paymentSecret: update value, release: replace imageVersionId}
      When I run pulumi up --plan plan.json
      Then the platform's "release" has {status: healthy, image_version_id: "{{image.latestVersionId}}"}
      And the stack's outputs have {url: "https://*"}
      And "web" runs what was built from {registry_ref: "registry.test/shop:2"}
      And the platform's "paymentSecret" has {value: hush-two}

      When the config has {"web-service:imageRef": "registry.test/shop:1"}
      And I run pulumi preview --save-plan plan.json
      Then the changes are {image: update registryRef, release: replace imageVersionId}
      When I run pulumi up --plan plan.json
      Then "web" runs what was built from {registry_ref: "registry.test/shop:1"}
      And the platform holds 3 of its service-deployments

      When I run pulumi destroy, which fails
      Then the platform holds 1 of its databases
      When I run pulumi state unprotect --all --yes
      And I run pulumi destroy

    @python @both-platforms
    Scenario: An agent in Slack, in Python
      Given the example "slack-agent"
      And the Python SDK is generated from the plugin, and installed
      And the config has {"slack-agent:imageRef": "registry.test/tools:1"}
      And I run pulumi config set --secret slackBotToken hush-one
      When I run pulumi preview --save-plan plan.json
      Then all 6 resources have the step "create"
      When I run pulumi up --plan plan.json
      And I note "{{release.imageVersionId}}" as "first"

      When the config has {"slack-agent:imageRef": "registry.test/tools:2"}
      And I run pulumi config set --secret slackBotToken hush-two
      And I run pulumi preview --save-plan plan.json
      Then the changes are:
        """
        image: update registryRef
        slack: update botToken
        agent: update imageVersionId
        digest: update imageVersionId
        release: replace imageVersionId
        """
      When I run pulumi up --plan plan.json
      Then "{{release.imageVersionId}}" differs from "{{first}}"

      When the config has {"slack-agent:rollBackTo": "{{first}}"}
      And I run pulumi preview --save-plan plan.json
      Then the changes are {release: replace imageVersionId}
      When I run pulumi up --plan plan.json
      Then the platform's "release" has {status: healthy, image_version_id: "{{first}}"}
      When I run pulumi destroy

    @both-platforms @emulated
    Scenario: Every resource, as the demo runs them
      Given the example "all-resources"
      And I run pulumi config set-all --secret paymentKey=hush-key --secret slackBotToken=hush-token --secret slackSigningSecret=hush-signing
      When I run pulumi up --preview
      Then the stack holds one resource of each type
