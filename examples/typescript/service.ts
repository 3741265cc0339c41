import * as pulumi from "@pulumi/pulumi";
import * as agentcloud from "@sl-testing/ac-pulumi";

const config = new pulumi.Config();

export const orders = new agentcloud.Database("orders", { name: "orders" }, { protect: true });
new agentcloud.Secret("paymentKey", { key: "PAYMENT_KEY", value: config.requireSecret("paymentKey") });

export const image = new agentcloud.Image("shop", { sourceType: "dockerfile", dockerfilePath: "Dockerfile" });
export const web = new agentcloud.Service("web", { type: "web", port: 3000 }, { dependsOn: image });
export const release = new agentcloud.ServiceDeploymentResource("release", {
  serviceId: web.id,
  imageVersionId: image.latestVersionId,
});
