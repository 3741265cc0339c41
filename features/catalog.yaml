# Every resource type as the suite expects it, written apart from the provider's own declarations.
#   id_type     the middle part of its Pulumi ID
#   collection  where the fake keeps it
#   id_output   the output that holds the platform's ID
#   sample      the logical name of its sample, which scenarios use
#   inputs      the sample's inputs. A scenario fails if the schema has an input that is missing here.
#   changes     for each input: another value, the effect of changing to it, and that of removing an optional input.
#               `without` names an input that the sample has to lack for that.
#   guesses     how many wrong guesses about the type the sweep in evidence.feature has to find

- name: Secret
  id_type: secret
  collection: secrets
  id_output: key
  sample: secret
  inputs: {key: "{{unique}}_KEY", value: hush-payment-key}
  changes:
    key: {to: OTHER_KEY, effect: replace}
    value: {to: hush-rotated, effect: update, removed: stands}
  guesses: 15

- name: ProjectRole
  id_type: project_role
  collection: roles
  id_output: roleId
  sample: role
  inputs: {name: "{{unique}}-role", description: Reads orders}
  changes:
    name: {to: renamed, effect: replace, removed: stands}
    description: {to: Something else, effect: update, removed: clears}
  guesses: 15

- name: ProjectRoleRule
  id_type: project_role_rule
  collection: rules
  id_output: ruleId
  sample: rule
  inputs: {roleId: "${role.id}", permission: database.read, scope: resource, resourceType: database, resourceId: "${db.databaseId}"}
  changes:
    roleId: {to: "${role2.id}", effect: replace}
    permission: {to: database.write, effect: replace}
    scope: {to: project, effect: update, removed: becomes project, without: resourceId}
    resourceType: {to: job, effect: update, removed: is refused}
    resourceId: {to: "${db2.id}", effect: update, removed: clears}
  guesses: 25

- name: ProjectRoleBinding
  id_type: project_role_binding
  collection: role-bindings
  id_output: bindingId
  sample: binding
  inputs: {subjectType: job, subjectId: "${job.jobId}", roleId: "${role.id}"}
  changes:
    subjectType: {to: user, effect: delete-first replace}
    subjectId: {to: job_0123456789abcdef, effect: delete-first replace, removed: is refused}
    roleId: {to: "${role2.id}", effect: delete-first replace}
  guesses: 19

- name: Database
  id_type: database
  collection: databases
  id_output: databaseId
  sample: db
  inputs: {name: "{{unique}}-db"}
  changes:
    name: {to: renamed, effect: replace, removed: stands}
  guesses: 16

- name: Image
  id_type: image
  collection: images
  id_output: imageId
  sample: image
  inputs: {name: "{{unique}}-image", sourceType: dockerfile, dockerfilePath: Dockerfile, contextPath: app, registryRef: "registry.test/app:1", triggers: {commit: abc}}
  changes:
    name: {to: renamed, effect: replace, removed: stands}
    sourceType: {to: registry, effect: delete-first replace}
    dockerfilePath: {to: Other.Dockerfile, effect: update, removed: clears}
    contextPath: {to: other, effect: update, removed: clears}
    registryRef: {to: "registry.test/app:2", effect: update, removed: clears}
    triggers: {to: {commit: def}, effect: update, removed: clears}
  guesses: 37

- name: Machine
  id_type: machine
  collection: machines
  id_output: machineId
  sample: machine
  inputs: {name: "{{unique}}-machine", imageVersionId: "${image.latestVersionId}", size: large, workingDir: /src}
  changes:
    name: {to: renamed, effect: replace, removed: stands}
    imageVersionId: {to: "${image2.latestVersionId}", effect: update, removed: stands}
    size: {to: small, effect: update, removed: stands}
    workingDir: {to: /other, effect: update, removed: stands}
  guesses: 25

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
  changes:
    name: {to: renamed, effect: replace, removed: stands}
    provider: {to: claude, effect: delete-first replace}
    imageVersionId: {to: "${image2.latestVersionId}", effect: update, removed: stands}
    size: {to: small, effect: update, removed: stands}
    workingDir: {to: /other, effect: update, removed: stands}
    model: {to: small, effect: update, removed: stands}
    codexThinking: {to: low, effect: update, removed: stands}
    instructions: {to: Be thorough., effect: update, removed: clears}
    idleStopSeconds: {to: 0, effect: update, removed: stands}
    idleDeleteSeconds: {to: 1200, effect: update, removed: stands}
  guesses: 39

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
  changes:
    name: {to: renamed, effect: replace, removed: stands}
    imageVersionId: {to: "${image2.latestVersionId}", effect: update}
    command: {to: [report, --weekly], effect: update}
    inputSchema: {to: {type: object, maximum: 1.5}, effect: update, removed: clears}
    timeoutSeconds: {to: 120, effect: update, removed: stands}
    maxParallelRuns: {to: 3, effect: update, removed: stands}
  guesses: 27

- name: Service
  id_type: service
  collection: services
  id_output: serviceId
  sample: service
  inputs: {name: "{{unique}}-service", type: web, cpu: 0.5, memoryMb: 256, port: 3000, healthcheckPath: /health}
  options: {dependsOn: ["${image}"]}
  changes:
    name: {to: renamed, effect: replace, removed: stands}
    type: {to: function, effect: delete-first replace}
    cpu: {to: 2, effect: update, removed: stands}
    memoryMb: {to: 2048, effect: update, removed: stands}
    port: {to: 8000, effect: update, removed: stands}
    healthcheckPath: {to: /ready, effect: update, removed: clears}
  guesses: 31

- name: ServiceDeploymentResource
  id_type: service_deployment
  collection: service-deployments
  id_output: deploymentId
  sample: deployment
  inputs: {serviceId: "${service.id}", imageVersionId: "${image.latestVersionId}", triggers: {round: 1}}
  changes:
    serviceId: {to: "${service2.id}", effect: replace}
    imageVersionId: {to: "${image2.latestVersionId}", effect: replace}
    triggers: {to: {round: 2}, effect: update, removed: clears}
  guesses: 23

- name: SlackConnection
  id_type: slack_connection
  collection: slack-connections
  id_output: slackConnectionId
  sample: slack
  inputs: {name: "{{unique}}-slack", agentConfigurationId: "${agent.id}", botToken: hush-bot-token, signingSecret: hush-signing}
  changes:
    name: {to: renamed, effect: replace, removed: stands}
    agentConfigurationId: {to: "${agent2.id}", effect: update, removed: clears}
    botToken: {to: hush-other-token, effect: update, removed: stands}
    signingSecret: {to: hush-other-signing, effect: update, removed: clears}
  guesses: 19
