// To run it: npm install path/to/sl-testing-ac-pulumi-1.2.3.tgz @pulumi/pulumi typescript@5 @types/node
import * as pulumi from "@pulumi/pulumi";
import * as agentcloud from "@sl-testing/ac-pulumi";
import { image, orders, release, web } from "./service";

const config = new pulumi.Config();

const role = new agentcloud.ProjectRole("webRole", { description: "What the web service may do" });
new agentcloud.ProjectRoleRule("writeOrders", {
  roleId: role.id,
  permission: "database.write",
  scope: "resource",
  resourceType: agentcloud.ResourceType.Database,
  resourceId: orders.id,
});
new agentcloud.ProjectRoleBinding("webBinding", { roleId: role.id, subjectType: "service", subjectId: web.id });

new agentcloud.Machine("workbench", { size: "medium", imageVersionId: image.latestVersionId });
const report = new agentcloud.Job("report", {
  imageVersionId: image.latestVersionId,
  command: ["bin/report"],
  inputSchema: { type: "object", properties: { days: { type: "integer" } } },
});
const support = new agentcloud.AgentConfiguration("support", { provider: "claude", instructions: "Never refund." });
new agentcloud.SlackConnection("supportChannel", {
  agentConfigurationId: support.id,
  botToken: config.requireSecret("slackBotToken"),
});

export const url = web.serviceUrl;

// Functions take typed IDs, which are unknown in a first preview, so it does not call them.
const { agentConfigurationId } = support;
const lastRun = agentcloud.agentRunsOutput({ agentConfigurationId, limit: 1 }).apply(({ items }) => items.at(0));
export const lastMessages = lastRun.apply((run) => run && agentcloud.messages({ runId: run.runId, limit: 5 }));
export const reportRuns = agentcloud.jobRunsOutput({ jobId: report.jobId }).items;
export const versions = agentcloud.imageVersionsByImageOutput({ imageId: image.imageId }).items;
export const deployments = agentcloud.serviceDeploymentsOutput(
  { serviceId: web.serviceId },
  { dependsOn: release },
).items;
export const log = agentcloud.logsOutput({ resourceType: "service", resourceId: web.serviceId, limit: 10 }).items;
export const hasManyVersions = agentcloud.imageVersions({ limit: 50 }).then(({ truncated }) => truncated);
export const permissionCount = agentcloud.permissionCatalog().then(({ items }) => items.length);
