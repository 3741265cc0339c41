# Every resource type as the suite expects it, written apart from the provider's own declarations.
#   id_type     the middle part of its Pulumi ID
#   collection  where the fake keeps it
#   id_output   the output that holds the platform's ID
#   sample      the logical name of its sample, which scenarios use
#   inputs      the sample's inputs. A scenario fails if the schema has an input that is missing here.

- name: Secret
  id_type: secret
  collection: secrets
  id_output: key
  sample: secret
  inputs: {key: "{{unique}}_KEY", value: hush-payment-key}

- name: ProjectRole
  id_type: project_role
  collection: roles
  id_output: roleId
  sample: role
  inputs: {name: "{{unique}}-role", description: Reads orders}

- name: ProjectRoleRule
  id_type: project_role_rule
  collection: rules
  id_output: ruleId
  sample: rule
  inputs: {roleId: "${role.id}", permission: database.read, scope: resource, resourceType: database, resourceId: "${db.databaseId}"}

- name: ProjectRoleBinding
  id_type: project_role_binding
  collection: role-bindings
  id_output: bindingId
  sample: binding
  inputs: {subjectType: job, subjectId: "${job.jobId}", roleId: "${role.id}"}

- name: Database
  id_type: database
  collection: databases
  id_output: databaseId
  sample: db
  inputs: {name: "{{unique}}-db"}

- name: Image
  id_type: image
  collection: images
  id_output: imageId
  sample: image
  inputs: {name: "{{unique}}-image", sourceType: dockerfile, dockerfilePath: Dockerfile, contextPath: app, registryRef: "registry.test/app:1", triggers: {commit: abc}}

- name: Machine
  id_type: machine
  collection: machines
  id_output: machineId
  sample: machine
  inputs: {name: "{{unique}}-machine", imageVersionId: "${image.latestVersionId}", size: large, workingDir: /src}

- name: AgentConfiguration
  id_type: agent_configuration
  collection: agent-configurations
  id_output: agentConfigurationId
  sample: agent
  inputs:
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

- name: Job
  id_type: job
  collection: jobs
  id_output: jobId
  sample: job
  inputs:
    name: "{{unique}}-job"
    imageVersionId: ${image.latestVersionId}
    command: [report, --daily]
    inputSchema: {type: object, properties: {days: {type: integer, minimum: 1}}, required: [days]}
    timeoutSeconds: 60
    maxParallelRuns: 2

- name: Service
  id_type: service
  collection: services
  id_output: serviceId
  sample: service
  inputs: {name: "{{unique}}-service", type: web, cpu: 0.5, memoryMb: 256, port: 3000, healthcheckPath: /health}
  options: {dependsOn: ["${image}"]}

- name: ServiceDeploymentResource
  id_type: service_deployment
  collection: service-deployments
  id_output: deploymentId
  sample: deployment
  inputs: {serviceId: "${service.id}", imageVersionId: "${image.latestVersionId}", triggers: {round: 1}}

- name: SlackConnection
  id_type: slack_connection
  collection: slack-connections
  id_output: slackConnectionId
  sample: slack
  inputs: {name: "{{unique}}-slack", agentConfigurationId: "${agent.id}", botToken: hush-bot-token, signingSecret: hush-signing}
