# One of each resource, with every input set. A scenario fails if the schema has an input that is missing here.
secret:
  Secret: {key: "{{unique}}_KEY", value: hush-payment-key}
role:
  ProjectRole: {name: "{{unique}}-role", description: Reads orders}
rule:
  ProjectRoleRule: {roleId: "${role.id}", permission: database.read, scope: resource, resourceType: database, resourceId: "${db.databaseId}"}
binding:
  ProjectRoleBinding: {subjectType: job, subjectId: "${job.jobId}", roleId: "${role.id}"}
db:
  Database: {name: "{{unique}}-db"}
image:
  Image: {name: "{{unique}}-image", sourceType: dockerfile, dockerfilePath: Dockerfile, contextPath: app, registryRef: "registry.test/app:1"}
machine:
  Machine: {name: "{{unique}}-machine", imageVersionId: "${image.latestVersionId}", size: large, workingDir: /src}
agent:
  AgentConfiguration:
    name: "{{unique}}-agent"
    provider: codex
    imageVersionId: ${image.latestVersionId}
    size: large
    workingDir: /src
    model: big
    codexThinking: high
    instructions: Be brief.
    idleStopSeconds: 60
    idleDeleteSeconds: 600
job:
  Job:
    name: "{{unique}}-job"
    imageVersionId: ${image.latestVersionId}
    command: [report, --daily]
    inputSchema: {type: object, properties: {days: {type: integer, minimum: 1}}, required: [days]}
    timeoutSeconds: 60
    maxParallelRuns: 2
service:
  Service: {name: "{{unique}}-service", type: web, cpu: 0.5, memoryMb: 256, port: 3000, healthcheckPath: /health}
  options: {dependsOn: ["${image}"]}
deployment:
  ServiceDeploymentResource: {serviceId: "${service.id}", imageVersionId: "${image.latestVersionId}"}
slack:
  SlackConnection: {name: "{{unique}}-slack", agentConfigurationId: "${agent.id}", botToken: hush-bot-token, signingSecret: hush-signing}
