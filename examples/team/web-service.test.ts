import assert from "node:assert/strict";
import { test } from "node:test";
import * as pulumi from "@pulumi/pulumi";
import * as agentcloud from "@sl-testing/ac-pulumi";
import { WebService } from "./web-service";

test("the service may read its own secret, and nothing else", async () => {
  const rules: object[] = [];
  await pulumi.runtime.setMocks({
    newResource: ({ type, name, inputs }) => {
      if (type === "agentcloud:index:ProjectRoleRule") rules.push(inputs);
      return { id: `${name}-id`, state: { latestVersionId: "imgv_1", ...inputs } };
    },
    call: () => ({}),
  });

  const key = new agentcloud.Secret("key", { key: "KEY", value: "made up" });
  const shop = new WebService("shop", { imageRef: "shop:1", readsSecrets: { key }, writesDatabases: {} });

  // The deployment comes last, so by then every rule has been declared.
  assert.equal(await new Promise((resolve) => shop.version.apply(resolve)), "imgv_1");
  const rule = { permission: "secret.read", scope: "resource", resourceType: "secret", resourceId: "key-id" };
  assert.deepEqual(rules, [{ ...rule, roleId: "shop-role-id" }]);
});
