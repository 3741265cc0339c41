db:
  Database:
    name: orders
release:
  ServiceDeploymentResource:
    imageVersionId: ${v1.latestVersionId}
    serviceId: ${web.id}
    triggers:
      token: ${token.value}
role:
  ProjectRole:
    name: readers
rule:
  ProjectRoleRule:
    permission: database.read
    resourceId: ${db.id}
    resourceType: database
    roleId: ${role.id}
    scope: resource
token:
  Secret:
    key: TOKEN
    value: hush-old
tool:
  Image:
    name: tool
    registryRef: registry.test/tool:1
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
