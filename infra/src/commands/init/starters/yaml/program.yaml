resources:
  image:
    type: agentcloud:Image
    # To ship, name another image here, and apply.
    properties: {name: web, sourceType: registry, registryRef: "nginx:stable"}

  web:
    type: agentcloud:Service
    properties: {name: web, type: web, port: 80}
    # An image cannot be deleted while a service runs it.
    options: {dependsOn: ["${image}"]}

  release:
    type: agentcloud:ServiceDeploymentResource
    properties: {serviceId: "${web.id}", imageVersionId: "${image.latestVersionId}"}

outputs:
  url: ${release.serviceUrl}
