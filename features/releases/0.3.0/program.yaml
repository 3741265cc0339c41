agent:
  AgentConfiguration:
    codexThinking: high
    idleDeleteSeconds: 600
    idleStopSeconds: 60
    imageVersionId: ${image.latestVersionId}
    instructions: Be brief.
    model: big
    name: t01689c18-agent
    provider: codex
    size: large
    workingDir: /src
binding:
  ProjectRoleBinding:
    roleId: ${role.id}
    subjectId: ${job.jobId}
    subjectType: job
db:
  Database: {}
deployment:
  ServiceDeploymentResource:
    imageVersionId: ${image.latestVersionId}
    serviceId: ${service.id}
    triggers:
      round: 1
image:
  Image:
    contextPath: app
    dockerfilePath: Dockerfile
    name: t01689c18-image
    registryRef: registry.test/app:1
    sourceType: dockerfile
    triggers:
      commit: abc
job:
  Job:
    command:
    - report
    - --daily
    imageVersionId: ${image.latestVersionId}
    inputSchema:
      properties:
        days:
          minimum: 1
          type: integer
      required:
      - days
      type: object
    maxParallelRuns: 2
    name: t01689c18-job
    timeoutSeconds: 60
machine:
  Machine:
    imageVersionId: ${image.latestVersionId}
    name: t01689c18-machine
    size: large
    workingDir: /src
role:
  ProjectRole:
    description: Reads orders
    name: t01689c18-role
rule:
  ProjectRoleRule:
    permission: database.read
    resourceId: ${db.databaseId}
    resourceType: database
    roleId: ${role.id}
    scope: resource
secret:
  Secret:
    key: t01689c18_KEY
    value: hush-payment-key
service:
  Service:
    cpu: 0.5
    healthcheckPath: /health
    memoryMb: 256
    name: t01689c18-service
    port: 3000
    type: web
  options:
    dependsOn:
    - ${image}
slack:
  SlackConnection:
    agentConfigurationId: ${agent.id}
    botToken: hush-bot-token
    name: t01689c18-slack
    signingSecret: hush-signing
