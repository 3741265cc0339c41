// To run it: npm install path/to/sl-testing-ac-pulumi-1.2.3.tgz @pulumi/pulumi typescript@5 @types/node
import { readFileSync } from "node:fs";
import * as pulumi from "@pulumi/pulumi";
import * as agentcloud from "@sl-testing/ac-pulumi";
import { SlackAgent } from "./slack-agent";
import { WebService } from "./web-service";

const config = new pulumi.Config();

// Another team owns this database. The stack only reads it, and never deletes it.
const orders = agentcloud.Database.get("orders", "name=orders");

const paymentKey = new agentcloud.Secret("paymentKey", {
  key: "PAYMENT_KEY",
  value: config.requireSecret("paymentKey"),
});

const shop = new WebService("shop", {
  imageRef: config.require("imageRef"),
  rollBackTo: config.get("rollBackTo"),
  memoryMb: config.getNumber("memoryMb"),
  readsSecrets: { paymentKey },
  writesDatabases: { orders },
});

// The platform builds from source only when the image is written, so a new commit has to show as a change.
const tools = new agentcloud.Image("tools", {
  sourceType: "dockerfile",
  dockerfilePath: "tools/Dockerfile",
  triggers: { commit: config.require("toolsCommit") },
});
new agentcloud.Job("report", { imageVersionId: tools.latestVersionId, command: ["bin/report"] });

// The instructions are a file of their own, so a pull request shows each line that changes.
new SlackAgent("support", {
  instructions: readFileSync("support-agent.md", "utf8"),
  imageVersionId: tools.latestVersionId,
  botToken: config.requireSecret("slackBotToken"),
  readsDatabases: { orders },
});

export const url = shop.url;
export const version = shop.version;
export const runningRef = shop.runningRef;
