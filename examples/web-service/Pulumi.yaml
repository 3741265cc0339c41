name: web-service
description: A web service with a database, a secret and no more rights than it needs.
runtime: yaml

config:
  # To ship, set a new tag. To roll back, set the old one again.
  imageRef: {type: string}
  paymentKey: {type: string, secret: true}

resources:
  orders:
    type: agentcloud:Database
    properties: {name: orders}
    options: {protect: true}

  paymentSecret:
    type: agentcloud:Secret
    properties: {key: PAYMENT_KEY, value: "${paymentKey}"}

  image:
    type: agentcloud:Image
    properties: {name: shop, sourceType: registry, registryRef: "${imageRef}"}

  web:
    type: agentcloud:Service
    properties: {name: web, type: web, memoryMb: 1024, port: 3000, healthcheckPath: /health}
    # An image cannot be deleted while a service runs it.
    options: {dependsOn: ["${image}"]}

  role:
    type: agentcloud:ProjectRole
    properties: {name: web, description: What the web service may do}

  writeOrders:
    type: agentcloud:ProjectRoleRule
    properties:
      roleId: ${role.id}
      permission: database.write
      scope: resource
      resourceType: database
      resourceId: ${orders.id}

  readPaymentKey:
    type: agentcloud:ProjectRoleRule
    properties:
      roleId: ${role.id}
      permission: secret.read
      scope: resource
      resourceType: secret
      resourceId: ${paymentSecret.id}

  binding:
    type: agentcloud:ProjectRoleBinding
    properties: {subjectType: service, subjectId: "${web.id}", roleId: "${role.id}"}

  release:
    type: agentcloud:ServiceDeploymentResource
    properties: {serviceId: "${web.id}", imageVersionId: "${image.latestVersionId}"}
    # The service has to have its rights before it can become healthy.
    options: {dependsOn: ["${binding}", "${writeOrders}", "${readPaymentKey}"]}

outputs:
  url: ${web.serviceUrl}
