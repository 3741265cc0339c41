agent:
  AgentConfiguration:
    name: helper
    provider: codex
api:
  Service:
    name: api
    type: web
  options:
    dependsOn:
    - ${app}
app:
  Image:
    name: app
    registryRef: registry.test/app:1
    sourceType: registry
db:
  Database:
    name: green
release:
  ServiceDeploymentResource:
    imageVersionId: ${app.latestVersionId}
    serviceId: ${web.id}
    triggers:
      round: 2
role:
  ProjectRole:
    name: writers
rollout:
  ServiceDeploymentResource:
    imageVersionId: ${app.latestVersionId}
    serviceId: ${api.id}
web:
  Service:
    name: web
    type: web
  options:
    dependsOn:
    - ${app}
