import * as agentcloud from "@sl-testing/ac-pulumi";

// To ship, name another image here, and apply.
const image = new agentcloud.Image("image", { name: "web", sourceType: "registry", registryRef: "nginx:stable" });

// An image cannot be deleted while a service runs it.
const web = new agentcloud.Service("web", { name: "web", type: "web", port: 80 }, { dependsOn: image });

const release = new agentcloud.ServiceDeploymentResource("release", {
  serviceId: web.id,
  imageVersionId: image.latestVersionId,
});

export const url = release.serviceUrl;
