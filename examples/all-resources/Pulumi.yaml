name: all-resources
description: A shop with one of each agentcloud resource. `cargo demo` runs it.
runtime: yaml

config:
  commit: {type: string, default: first}
  paymentKey: {type: string, secret: true}
  slackBotToken: {type: string, secret: true}
  slackSigningSecret: {type: string, secret: true}

resources:
  orders:
    type: agentcloud:Database
    properties:
      name: orders
    options:
      protect: true

  paymentSecret:
    type: agentcloud:Secret
    properties:
      key: PAYMENT_KEY
      value: ${paymentKey}

  image:
    type: agentcloud:Image
    properties:
      name: shop
      sourceType: dockerfile
      dockerfilePath: Dockerfile
      contextPath: .
      triggers:
        commit: ${commit}

  web:
    type: agentcloud:Service
    properties:
      name: web
      type: web
      port: 3000
      healthcheckPath: /health
    options:
      dependsOn:
        - ${image}

  release:
    type: agentcloud:ServiceDeploymentResource
    properties:
      serviceId: ${web.id}
      imageVersionId: ${image.latestVersionId}

  webRole:
    type: agentcloud:ProjectRole
    properties:
      name: web
      description: What the web service may do

  writeOrders:
    type: agentcloud:ProjectRoleRule
    properties:
      roleId: ${webRole.id}
      permission: database.write
      scope: resource
      resourceType: database
      resourceId: ${orders.id}

  webBinding:
    type: agentcloud:ProjectRoleBinding
    properties:
      subjectType: service
      subjectId: ${web.id}
      roleId: ${webRole.id}

  nightlyReport:
    type: agentcloud:Job
    properties:
      name: nightly-report
      imageVersionId: ${image.latestVersionId}
      command: [bin/report, --since, yesterday]
      timeoutSeconds: 900

  workbench:
    type: agentcloud:Machine
    properties:
      name: workbench
      imageVersionId: ${image.latestVersionId}
      size: medium

  support:
    type: agentcloud:AgentConfiguration
    properties:
      name: support
      provider: claude
      imageVersionId: ${image.latestVersionId}
      instructions: Answer questions about orders. Never issue a refund.

  supportChannel:
    type: agentcloud:SlackConnection
    properties:
      name: support
      agentConfigurationId: ${support.id}
      botToken: ${slackBotToken}
      signingSecret: ${slackSigningSecret}

outputs:
  url: ${web.serviceUrl}
