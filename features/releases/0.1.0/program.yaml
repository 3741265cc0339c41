agent:
  AgentConfiguration:
    codexThinking: high
    idleDeleteSeconds: 600
    idleStopSeconds: 60
    imageVersionId: ${image.latestVersionId}
    instructions: Be brief.
    model: big
    name: tef405c1b-agent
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
image:
  Image:
    contextPath: app
    dockerfilePath: Dockerfile
    name: tef405c1b-image
    registryRef: registry.test/app:1
    sourceType: dockerfile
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
    name: tef405c1b-job
    timeoutSeconds: 60
machine:
  Machine:
    imageVersionId: ${image.latestVersionId}
    name: tef405c1b-machine
    size: large
    workingDir: /src
role:
  ProjectRole:
    description: Reads orders
    name: tef405c1b-role
rule:
  ProjectRoleRule:
    permission: database.read
    resourceId: ${db.databaseId}
    resourceType: database
    roleId: ${role.id}
    scope: resource
secret:
  Secret:
    key: tef405c1b_KEY
    value: hush-payment-key
service:
  Service:
    cpu: 0.5
    healthcheckPath: /health
    memoryMb: 256
    name: tef405c1b-service
    port: 3000
    type: web
  options:
    dependsOn:
    - ${image}
slack:
  SlackConnection:
    agentConfigurationId: ${agent.id}
    botToken: hush-bot-token
    name: tef405c1b-slack
    signingSecret: hush-signing
