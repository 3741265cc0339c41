db:
  Database:
    name: orders
release:
  ServiceDeploymentResource:
    imageVersionId: ${v2.latestVersionId}
    serviceId: ${web.id}
    triggers:
      token: ${token.value}
role:
  ProjectRole:
    name: readers
rule:
  ProjectRoleRule:
    permission: database.read
    resourceType: database
    roleId: ${role.id}
    scope: project
token:
  Secret:
    key: TOKEN
    value: hush-new
tool:
  Image:
    name: tool
    registryRef: registry.test/tool:2
    sourceType: registry
v1:
  Image:
    name: v1
    registryRef: registry.test/app:1
    sourceType: registry
v2:
  Image:
    name: v2
    registryRef: registry.test/app:2
    sourceType: registry
web:
  Service:
    name: web
    type: web
  options:
    dependsOn:
    - ${v1}
    - ${v2}
