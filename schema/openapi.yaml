openapi: 3.1.0
info:
  title: agentcloud API, as this project assumes it
  version: '1'
  description: |
    The platform's API is not public. What its specification fixes is marked
    `x-fixed-by-specification`. Every other route and name here is an assumption.

    In a PATCH, `null` clears. Statuses, sizes, models, scopes and permissions are open sets.
    The conformance suite holds every request and reply against this file.

    A caller can count on little beyond the shapes:

    - Work may go on after a write is answered: a build, a provisioning, a deployment or a deletion.
      It may end in `failed`, or in another word such as `canceled`, with a `failure_reason`.
    - A write may answer 204 with no body. Soon after it, another write to the same object may get
      a 409 with the `error_code` `busy`.
    - A new object may be missing from reads for a while, and a changed one may show its old values.
    - Lists come newest first, but deployments and image versions may come oldest first: `created_at`
      decides. Every filter but `since` matches exactly, unless the list ignores it.
    - A value may be stored in the platform's own spelling: text trimmed, empty text as null, `cpu`
      rounded, `memory_mb` clamped. A reply may spell a whole number as `80.0`.
    - Any request may get a 429 with the `error_code` `rate_limited`, and has then done nothing.
    - Any reply may have an `x-request-id` header.
security: [{bearer: []}, {session: []}]
paths:
  /v1/runtime-auth/exchange:
    post:
      operationId: exchangeBootstrapToken
      summary: Trade the bootstrap token, sent as the bearer, for an access token. It can be traded again.
      x-fixed-by-specification: method and path
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/AccessToken'}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/secrets:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: listSecrets
      summary: List secrets.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      - {name: key, in: query, schema: {type: string}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/SecretPage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/secrets/{id}:
    parameters: [{$ref: '#/components/parameters/projectId'}, {$ref: '#/components/parameters/id'}]
    get:
      operationId: getSecret
      summary: Read a secret, without its value.
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Secret'}}}}
        default: {$ref: '#/components/responses/Error'}
    put:
      operationId: putSecret
      summary: Create a secret, or overwrite its value.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/SecretValue'}}}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Secret'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteSecret
      summary: Delete a secret.
      responses:
        '202': {$ref: '#/components/responses/Deleting'}
        '204': {description: Done.}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/roles:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: listRoles
      summary: List roles.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      - {name: name, in: query, schema: {type: string}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/RolePage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createRole
      summary: Create a role. A 409 if the name is taken.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewRole'}}}}
      responses:
        '201': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Role'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/roles/{id}:
    parameters: [{$ref: '#/components/parameters/projectId'}, {$ref: '#/components/parameters/id'}]
    get:
      operationId: getRole
      summary: Read a role.
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Role'}}}}
        default: {$ref: '#/components/responses/Error'}
    patch:
      operationId: updateRole
      summary: Change a role.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/RolePatch'}}}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Role'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteRole
      summary: Delete a role. Its rules and bindings go with it.
      responses:
        '202': {$ref: '#/components/responses/Deleting'}
        '204': {description: Done.}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/roles/{roleId}/rules:
    parameters: [{$ref: '#/components/parameters/projectId'}, {$ref: '#/components/parameters/roleId'}]
    get:
      operationId: listRules
      summary: List rules.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      - {name: permission, in: query, schema: {type: string}}
      - {name: scope, in: query, schema: {type: string}}
      - {name: resource_type, in: query, schema: {type: string}}
      - {name: resource_id, in: query, schema: {type: string}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/RulePage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createRule
      summary: Create a rule. A 409 if it exists already.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewRule'}}}}
      responses:
        '201': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Rule'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/roles/{roleId}/rules/{id}:
    parameters: [{$ref: '#/components/parameters/projectId'}, {$ref: '#/components/parameters/roleId'}, {$ref: '#/components/parameters/id'}]
    delete:
      operationId: deleteRule
      summary: Delete a rule.
      responses:
        '202': {$ref: '#/components/responses/Deleting'}
        '204': {description: Done.}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/role-bindings:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: listBindings
      summary: List bindings.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      - {name: subject_type, in: query, schema: {type: string}}
      - {name: subject_id, in: query, schema: {type: string}}
      - {name: role_id, in: query, schema: {type: string}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/BindingPage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createBinding
      summary: Create a binding. A 409 if it exists already.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewBinding'}}}}
      responses:
        '201': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Binding'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/role-bindings/{id}:
    parameters: [{$ref: '#/components/parameters/projectId'}, {$ref: '#/components/parameters/id'}]
    delete:
      operationId: deleteBinding
      summary: Delete a binding.
      responses:
        '202': {$ref: '#/components/responses/Deleting'}
        '204': {description: Done.}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/databases:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: listDatabases
      summary: List databases.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      - {name: name, in: query, schema: {type: string}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/DatabasePage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createDatabase
      summary: Create a database. A 409 if the name is taken.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewDatabase'}}}}
      responses:
        '201': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Database'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/databases/{id}:
    parameters: [{$ref: '#/components/parameters/projectId'}, {$ref: '#/components/parameters/id'}]
    get:
      operationId: getDatabase
      summary: Read a database.
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Database'}}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteDatabase
      summary: Delete a database.
      responses:
        '202': {$ref: '#/components/responses/Deleting'}
        '204': {description: Done.}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/images:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: listImages
      summary: List images.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      - {name: name, in: query, schema: {type: string}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/ImagePage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createImage
      summary: Create an image, which may start a build. A 409 if the name is taken.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewImage'}}}}
      responses:
        '201': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Image'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/images/{id}:
    parameters: [{$ref: '#/components/parameters/projectId'}, {$ref: '#/components/parameters/id'}]
    get:
      operationId: getImage
      summary: Read an image.
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Image'}}}}
        default: {$ref: '#/components/responses/Error'}
    patch:
      operationId: updateImage
      summary: Change an image. Each PATCH may start a build, even one that changes nothing.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/ImagePatch'}}}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Image'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteImage
      summary: Delete an image. A 409 while one of its versions is in use.
      responses:
        '202': {$ref: '#/components/responses/Deleting'}
        '204': {description: Done.}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/image-versions:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: listImageVersions
      summary: List image versions.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      - {name: image_id, in: query, schema: {type: string}}
      - {name: status, in: query, schema: {type: string}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/ImageVersionPage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/machines:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: listMachines
      summary: List machines.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      - {name: name, in: query, schema: {type: string}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/MachinePage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createMachine
      summary: Create a machine. A 409 if the name is taken.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewMachine'}}}}
      responses:
        '201': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Machine'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/machines/{id}:
    parameters: [{$ref: '#/components/parameters/projectId'}, {$ref: '#/components/parameters/id'}]
    get:
      operationId: getMachine
      summary: Read a machine.
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Machine'}}}}
        default: {$ref: '#/components/responses/Error'}
    patch:
      operationId: updateMachine
      summary: Change a machine.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/MachinePatch'}}}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Machine'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteMachine
      summary: Delete a machine.
      responses:
        '202': {$ref: '#/components/responses/Deleting'}
        '204': {description: Done.}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/agent-configurations:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: listAgentConfigurations
      summary: List agent configurations.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      - {name: name, in: query, schema: {type: string}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/AgentConfigurationPage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createAgentConfiguration
      summary: Create an agent configuration. A 409 if the name is taken.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewAgentConfiguration'}}}}
      responses:
        '201': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/AgentConfiguration'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/agent-configurations/{id}:
    parameters: [{$ref: '#/components/parameters/projectId'}, {$ref: '#/components/parameters/id'}]
    get:
      operationId: getAgentConfiguration
      summary: Read an agent configuration.
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/AgentConfiguration'}}}}
        default: {$ref: '#/components/responses/Error'}
    patch:
      operationId: updateAgentConfiguration
      summary: Change an agent configuration.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/AgentConfigurationPatch'}}}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/AgentConfiguration'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteAgentConfiguration
      summary: Delete an agent configuration.
      responses:
        '202': {$ref: '#/components/responses/Deleting'}
        '204': {description: Done.}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/jobs:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: listJobs
      summary: List jobs.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      - {name: name, in: query, schema: {type: string}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/JobPage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createJob
      summary: Create a job. A 409 if the name is taken.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewJob'}}}}
      responses:
        '201': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/jobs/{id}:
    parameters: [{$ref: '#/components/parameters/projectId'}, {$ref: '#/components/parameters/id'}]
    get:
      operationId: getJob
      summary: Read a job.
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}}
        default: {$ref: '#/components/responses/Error'}
    patch:
      operationId: updateJob
      summary: Change a job.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/JobPatch'}}}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteJob
      summary: Delete a job.
      responses:
        '202': {$ref: '#/components/responses/Deleting'}
        '204': {description: Done.}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/services:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: listServices
      summary: List services.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      - {name: name, in: query, schema: {type: string}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/ServicePage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createService
      summary: Create a service. A 409 if the name is taken.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewService'}}}}
      responses:
        '201': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Service'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/services/{id}:
    parameters: [{$ref: '#/components/parameters/projectId'}, {$ref: '#/components/parameters/id'}]
    get:
      operationId: getService
      summary: Read a service.
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Service'}}}}
        default: {$ref: '#/components/responses/Error'}
    patch:
      operationId: updateService
      summary: Change a service.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/ServicePatch'}}}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Service'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteService
      summary: Delete a service. Its deployments go with it.
      responses:
        '202': {$ref: '#/components/responses/Deleting'}
        '204': {description: Done.}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/slack-connections:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: listSlackConnections
      summary: List Slack connections.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      - {name: name, in: query, schema: {type: string}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/SlackConnectionPage'}}}}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: createSlackConnection
      summary: Create a Slack connection. A 409 if the name is taken.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewSlackConnection'}}}}
      responses:
        '201': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/SlackConnection'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/slack-connections/{id}:
    parameters: [{$ref: '#/components/parameters/projectId'}, {$ref: '#/components/parameters/id'}]
    get:
      operationId: getSlackConnection
      summary: Read a Slack connection.
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/SlackConnection'}}}}
        default: {$ref: '#/components/responses/Error'}
    patch:
      operationId: updateSlackConnection
      summary: Change a Slack connection.
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/SlackConnectionPatch'}}}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/SlackConnection'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: deleteSlackConnection
      summary: Delete a Slack connection.
      responses:
        '202': {$ref: '#/components/responses/Deleting'}
        '204': {description: Done.}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/services/{id}/deploy:
    parameters: [{$ref: '#/components/parameters/projectId'}, {$ref: '#/components/parameters/id'}]
    post:
      operationId: deployService
      summary: Start a deployment.
      x-fixed-by-specification: method and the last path segment
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/NewDeployment'}}}}
      responses:
        '202': {description: Started., content: {application/json: {schema: {$ref: '#/components/schemas/Deployment'}}}}
        '204': {$ref: '#/components/responses/Written'}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/service-deployments:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: listDeployments
      summary: List deployments.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      - {name: service_id, in: query, schema: {type: string}}
      - {name: image_version_id, in: query, schema: {type: string}}
      - {name: status, in: query, schema: {type: string}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/DeploymentPage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/service-deployments/{id}:
    parameters: [{$ref: '#/components/parameters/projectId'}, {$ref: '#/components/parameters/id'}]
    get:
      operationId: getDeployment
      summary: Read a deployment.
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Deployment'}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/agents:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: listAgents
      summary: List agents. This is needed only where runs or messages are kept below their agent.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/AgentPage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/agent-runs:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: listAgentRuns
      summary: List agent runs.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      - {name: agent_configuration_id, in: query, schema: {type: string}}
      - {name: agent_id, in: query, schema: {type: string}}
      - {name: status, in: query, schema: {type: string}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/AgentRunPage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/messages:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: listMessages
      summary: List messages.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      - {name: agent_id, in: query, schema: {type: string}}
      - {name: run_id, in: query, schema: {type: string}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/MessagePage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/job-runs:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: listJobRuns
      summary: List job runs.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      - {name: job_id, in: query, schema: {type: string}}
      - {name: status, in: query, schema: {type: string}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/JobRunPage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/logs:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: listLogLines
      summary: List log lines.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      - {name: resource_type, in: query, required: true, schema: {type: string}}
      - {name: resource_id, in: query, required: true, schema: {type: string}}
      - {name: since, in: query, schema: {type: string}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/LogLinePage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/permissions:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: listPermissions
      summary: List permissions.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/limit'}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/PermissionPage'}}}}
        default: {$ref: '#/components/responses/Error'}
  /v1/projects/{projectId}/infra/backend:
    parameters: [{$ref: '#/components/parameters/projectId'}]
    get:
      operationId: getBackend
      summary: Name a stack's Pulumi backend.
      parameters:
      - {name: stack, in: query, required: true, schema: {type: string}}
      responses:
        '200': {description: Done., content: {application/json: {schema: {$ref: '#/components/schemas/Backend'}}}}
        default: {$ref: '#/components/responses/Error'}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    session: {type: apiKey, in: header, name: Cookie}
  parameters:
    projectId: {name: projectId, in: path, required: true, schema: {type: string, minLength: 1}}
    roleId: {name: roleId, in: path, required: true, schema: {type: string, minLength: 1}}
    id: {name: id, in: path, required: true, schema: {type: string, minLength: 1}}
    cursor: {name: cursor, in: query, schema: {type: string}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100}}
  responses:
    Written: {description: 'Done or started, and the reply does not show the object.'}
    Deleting:
      description: >-
        Accepted. Until the object is gone, it can be read, has the status `deleting` if it has a status, and keeps
        its name and its hold on images. Another DELETE gets a 202, and any other write the 409 `busy`.
    Error:
      description: Refused or failed.
      headers:
        Retry-After: {description: 'Seconds to wait, which a 429 may give.', schema: {type: integer}}
        RateLimit-Reset: {description: 'The same, under another name.', schema: {type: integer}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}
  schemas:
    Error:
      type: object
      additionalProperties: false
      required: [error_code, message]
      properties:
        error_code: {type: string, x-fixed-by-specification: true}
        message: {type: string}
    AccessToken:
      type: object
      additionalProperties: false
      required: [access_token, expires_in]
      properties:
        access_token: {type: string}
        expires_in: {type: integer, description: Seconds.}
        expires_at: {type: string, description: A time. It serves where there is no expires_in.}
    Secret:
      description: The key is also the ID. No route returns the value.
      type: object
      additionalProperties: false
      required: [id, key, created_at]
      properties:
        id: {type: string}
        key: {type: string}
        created_at: {type: string}
        updated_at: {type: [string, 'null'], description: "When the value was last written. Without it, no such write shows."}
    SecretPage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Secret'}}
        next_cursor: {type: [string, 'null']}
    SecretValue:
      type: object
      additionalProperties: false
      required: [value]
      properties:
        value: {type: string, writeOnly: true}
    Role:
      type: object
      additionalProperties: false
      required: [id, name, description, created_at]
      properties:
        id: {type: string}
        name: {type: string}
        description: {type: [string, 'null']}
        created_at: {type: string}
    RolePage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Role'}}
        next_cursor: {type: [string, 'null']}
    NewRole:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string}
        description: {type: string}
    RolePatch:
      type: object
      additionalProperties: false
      properties:
        description: {type: [string, 'null']}
      minProperties: 1
    Rule:
      type: object
      additionalProperties: false
      required: [id, role_id, permission, scope, resource_type, resource_id, created_at]
      properties:
        id: {type: string}
        role_id: {type: string}
        permission: {type: string}
        scope: {type: string}
        resource_type: {type: [string, 'null']}
        resource_id: {type: [string, 'null']}
        created_at: {type: string}
    RulePage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Rule'}}
        next_cursor: {type: [string, 'null']}
    NewRule:
      type: object
      additionalProperties: false
      required: [permission]
      properties:
        permission: {type: string}
        scope: {type: string}
        resource_type: {type: string, enum: [secret, database, image, machine, agent_configuration, job, service, slack_connection], x-fixed-by-specification: true}
        resource_id: {type: string}
    Binding:
      type: object
      additionalProperties: false
      required: [id, subject_type, subject_id, role_id, created_at]
      properties:
        id: {type: string}
        subject_type: {type: string}
        subject_id: {type: [string, 'null']}
        role_id: {type: string}
        created_at: {type: string}
    BindingPage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Binding'}}
        next_cursor: {type: [string, 'null']}
    NewBinding:
      type: object
      additionalProperties: false
      required: [subject_type, role_id]
      properties:
        subject_type: {type: string, enum: [user, agent_configuration, job, service, public], x-fixed-by-specification: true}
        subject_id: {type: string}
        role_id: {type: string}
    Database:
      description: '`status` is `provisioning`, then `ready` or a word for failure.'
      type: object
      additionalProperties: false
      required: [id, name, status, created_at]
      properties:
        id: {type: string}
        name: {type: string}
        status: {type: string}
        failure_reason: {type: [string, 'null']}
        engine: {type: string}
        endpoint: {type: [string, 'null'], description: May be null until the database is ready.}
        size_class: {type: string}
        created_at: {type: string}
    DatabasePage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Database'}}
        next_cursor: {type: [string, 'null']}
    NewDatabase:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string}
    Image:
      description: '`latest_version_id` is the newest ready version. `registry_ref` may be left out, or come back pinned to a digest.'
      type: object
      additionalProperties: false
      required: [id, name, source_type, dockerfile_path, context_path, latest_version_id, created_at]
      properties:
        id: {type: string}
        name: {type: string}
        source_type: {type: string}
        dockerfile_path: {type: [string, 'null']}
        context_path: {type: [string, 'null']}
        registry_ref: {type: [string, 'null']}
        latest_version_id: {type: [string, 'null']}
        created_at: {type: string}
    ImagePage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Image'}}
        next_cursor: {type: [string, 'null']}
    NewImage:
      type: object
      additionalProperties: false
      required: [name, source_type]
      properties:
        name: {type: string}
        source_type: {type: string}
        dockerfile_path: {type: string}
        context_path: {type: string}
        registry_ref: {type: string}
    ImagePatch:
      description: It may be empty, which only starts a build.
      type: object
      additionalProperties: false
      properties:
        dockerfile_path: {type: [string, 'null']}
        context_path: {type: [string, 'null']}
        registry_ref: {type: [string, 'null']}
    Machine:
      description: >-
        After a create or a PATCH, `status` is `provisioning`, then `running` or a word for failure.
        A machine with the status `deleted` no longer exists, and its name is free.
      type: object
      additionalProperties: false
      required: [id, name, image_version_id, size, working_dir, status, created_at]
      properties:
        id: {type: string}
        name: {type: string}
        image_version_id: {type: string}
        size: {type: string}
        working_dir: {type: string}
        status: {type: string}
        failure_reason: {type: [string, 'null']}
        created_at: {type: string}
    MachinePage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Machine'}}
        next_cursor: {type: [string, 'null']}
    NewMachine:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string}
        image_version_id: {type: string}
        size: {type: string}
        working_dir: {type: string}
    MachinePatch:
      type: object
      additionalProperties: false
      properties:
        image_version_id: {type: string}
        size: {type: string}
        working_dir: {type: string}
      minProperties: 1
    AgentConfiguration:
      type: object
      additionalProperties: false
      required: [id, name, provider, image_version_id, size, working_dir, model, codex_thinking, instructions, idle_stop_seconds, idle_delete_seconds, created_at]
      properties:
        id: {type: string}
        name: {type: string}
        provider: {type: string}
        image_version_id: {type: string}
        size: {type: string}
        working_dir: {type: string}
        model: {type: string}
        codex_thinking: {type: string}
        instructions: {type: [string, 'null']}
        idle_stop_seconds: {type: integer}
        idle_delete_seconds: {type: integer}
        created_at: {type: string}
    AgentConfigurationPage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/AgentConfiguration'}}
        next_cursor: {type: [string, 'null']}
    NewAgentConfiguration:
      type: object
      additionalProperties: false
      required: [name, provider]
      properties:
        name: {type: string}
        provider: {type: string}
        image_version_id: {type: string}
        size: {type: string}
        working_dir: {type: string}
        model: {type: string}
        codex_thinking: {type: string}
        instructions: {type: string}
        idle_stop_seconds: {type: integer}
        idle_delete_seconds: {type: integer}
    AgentConfigurationPatch:
      type: object
      additionalProperties: false
      properties:
        image_version_id: {type: string}
        size: {type: string}
        working_dir: {type: string}
        model: {type: string}
        codex_thinking: {type: string}
        instructions: {type: [string, 'null']}
        idle_stop_seconds: {type: integer}
        idle_delete_seconds: {type: integer}
      minProperties: 1
    Job:
      type: object
      additionalProperties: false
      required: [id, name, image_version_id, command, input_schema, timeout_seconds, max_parallel_runs, created_at]
      properties:
        id: {type: string}
        name: {type: string}
        image_version_id: {type: string}
        command: {type: array, items: {type: string}}
        input_schema: {type: [object, 'null']}
        timeout_seconds: {type: integer}
        max_parallel_runs: {type: integer}
        created_at: {type: string}
    JobPage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Job'}}
        next_cursor: {type: [string, 'null']}
    NewJob:
      type: object
      additionalProperties: false
      required: [name, image_version_id, command]
      properties:
        name: {type: string}
        image_version_id: {type: string}
        command: {type: array, items: {type: string}}
        input_schema: {type: object}
        timeout_seconds: {type: integer}
        max_parallel_runs: {type: integer}
    JobPatch:
      type: object
      additionalProperties: false
      properties:
        image_version_id: {type: string}
        command: {type: array, items: {type: string}}
        input_schema: {type: [object, 'null']}
        timeout_seconds: {type: integer}
        max_parallel_runs: {type: integer}
      minProperties: 1
    Service:
      type: object
      additionalProperties: false
      required: [id, name, type, cpu, memory_mb, port, healthcheck_path, status, service_url, created_at]
      properties:
        id: {type: string}
        name: {type: string}
        type: {type: string}
        cpu: {type: number}
        memory_mb: {type: integer}
        port: {type: integer}
        healthcheck_path: {type: [string, 'null']}
        status: {type: string}
        service_url: {type: [string, 'null'], description: May be null until a deployment has been healthy.}
        created_at: {type: string}
    ServicePage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Service'}}
        next_cursor: {type: [string, 'null']}
    NewService:
      type: object
      additionalProperties: false
      required: [name, type]
      properties:
        name: {type: string}
        type: {type: string}
        cpu: {type: number}
        memory_mb: {type: integer}
        port: {type: integer}
        healthcheck_path: {type: string}
    ServicePatch:
      type: object
      additionalProperties: false
      properties:
        cpu: {type: number}
        memory_mb: {type: integer}
        port: {type: integer}
        healthcheck_path: {type: [string, 'null']}
      minProperties: 1
    SlackConnection:
      type: object
      additionalProperties: false
      required: [id, name, agent_configuration_id, status, created_at]
      properties:
        id: {type: string}
        name: {type: string}
        agent_configuration_id: {type: [string, 'null']}
        status: {type: string}
        created_at: {type: string}
    SlackConnectionPage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/SlackConnection'}}
        next_cursor: {type: [string, 'null']}
    NewSlackConnection:
      type: object
      additionalProperties: false
      required: [name, bot_token]
      properties:
        name: {type: string}
        agent_configuration_id: {type: string}
        bot_token: {type: string, writeOnly: true}
        signing_secret: {type: string, writeOnly: true}
    SlackConnectionPatch:
      type: object
      additionalProperties: false
      properties:
        agent_configuration_id: {type: [string, 'null']}
        bot_token: {type: string, writeOnly: true}
        signing_secret: {type: [string, 'null'], writeOnly: true}
      minProperties: 1
    Deployment:
      description: >-
        `status` moves from `pending` through `deploying` to `healthy` or a word for failure. A service's current
        deployment is its newest healthy one, by `created_at`. Older ones become `superseded`, or stay `healthy`.
      type: object
      additionalProperties: false
      required: [id, service_id, image_version_id, status, failure_reason, created_at]
      properties:
        id: {type: string}
        service_id: {type: string}
        image_version_id: {type: string}
        status: {type: string}
        failure_reason: {type: [string, 'null']}
        created_at: {type: string}
    DeploymentPage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Deployment'}}
        next_cursor: {type: [string, 'null']}
    NewDeployment:
      type: object
      additionalProperties: false
      required: [image_version_id]
      properties:
        image_version_id: {type: string}
    ImageVersion:
      description: '`status` is `building`, then `ready` or a word for failure.'
      type: object
      additionalProperties: false
      required: [id, image_id, status, created_at]
      properties:
        id: {type: string}
        image_id: {type: string}
        source: {type: [string, 'null'], description: 'What it was built from, in words. Only `agentcloud-infra show` reads it.'}
        status: {type: string}
        failure_reason: {type: [string, 'null']}
        created_at: {type: string}
    ImageVersionPage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/ImageVersion'}}
        next_cursor: {type: [string, 'null']}
    Agent:
      type: object
      additionalProperties: false
      required: [id, created_at]
      properties:
        id: {type: string}
        agent_configuration_id: {type: string}
        created_at: {type: string}
    AgentPage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Agent'}}
        next_cursor: {type: [string, 'null']}
    AgentRun:
      type: object
      additionalProperties: false
      required: [id, agent_configuration_id, agent_id, status, created_at]
      properties:
        id: {type: string}
        agent_configuration_id: {type: string}
        agent_id: {type: [string, 'null'], description: May be null until an agent takes the run.}
        status: {type: string}
        created_at: {type: string}
    AgentRunPage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/AgentRun'}}
        next_cursor: {type: [string, 'null']}
    Message:
      type: object
      additionalProperties: false
      required: [id, agent_id, run_id, role, content, created_at]
      properties:
        id: {type: string}
        agent_id: {type: string}
        run_id: {type: string}
        role: {type: string}
        content: {type: string}
        created_at: {type: string}
    MessagePage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Message'}}
        next_cursor: {type: [string, 'null']}
    JobRun:
      type: object
      additionalProperties: false
      required: [id, job_id, status, created_at]
      properties:
        id: {type: string}
        job_id: {type: string}
        status: {type: string}
        created_at: {type: string}
    JobRunPage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/JobRun'}}
        next_cursor: {type: [string, 'null']}
    LogLine:
      type: object
      additionalProperties: false
      required: [id, resource_type, resource_id, timestamp, message, created_at]
      properties:
        id: {type: string}
        resource_type: {type: string}
        resource_id: {type: string}
        timestamp: {type: string}
        message: {type: string}
        created_at: {type: string}
    LogLinePage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/LogLine'}}
        next_cursor: {type: [string, 'null']}
    Permission:
      type: object
      additionalProperties: false
      required: [name, description, resource_type]
      properties:
        name: {type: string}
        description: {type: string}
        resource_type: {type: string}
    PermissionPage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Permission'}}
        next_cursor: {type: [string, 'null']}
    Backend:
      type: object
      additionalProperties: false
      required: [url]
      properties:
        url: {type: [string, 'null']}
