name: functions
description: Reports on a project with each of the eight functions. It changes nothing.
runtime: yaml

config:
  serviceId: {type: string}
  imageId: {type: string}

variables:
  catalog:
    fn::invoke:
      function: agentcloud:permissionCatalog
      arguments: {}
  completedRuns:
    fn::invoke:
      function: agentcloud:agentRuns
      arguments: {status: completed}
  lastMessage:
    fn::invoke:
      function: agentcloud:messages
      arguments: {limit: 1}
  recentJobRuns:
    fn::invoke:
      function: agentcloud:jobRuns
      arguments: {limit: 10}
  deployments:
    fn::invoke:
      function: agentcloud:serviceDeployments
      arguments: {serviceId: "${serviceId}"}
  allVersions:
    fn::invoke:
      function: agentcloud:imageVersions
      arguments: {}
  readyVersions:
    fn::invoke:
      function: agentcloud:imageVersionsByImage
      arguments: {imageId: "${imageId}", status: ready}
  serviceLog:
    fn::invoke:
      function: agentcloud:logs
      arguments: {resourceType: service, resourceId: "${serviceId}", since: "2025-01-01T00:00:00Z"}

outputs:
  aPermission: ${catalog.items[0].name}
  completedRuns: ${completedRuns.items}
  lastMessage: ${lastMessage}
  recentJobRuns: ${recentJobRuns.items}
  deployments: ${deployments.items}
  allVersions: ${allVersions.items}
  newestReadyVersion: ${readyVersions.items[0].imageVersionId}
  serviceLog: ${serviceLog.items}
