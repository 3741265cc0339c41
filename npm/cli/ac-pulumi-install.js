#!/usr/bin/env node
const { parseArgs } = require("node:util");
const { install, packageVersion, versionsInState } = require("../lib/plugin.js");

const HELP = `Installs the bundled agentcloud plugin into Pulumi's plugin cache.

Usage: ac-pulumi-install [--for-state] [--stack NAME]

  --for-state   Also install it under each version that the stack's state names. Use this after
                an upgrade, on a machine that does not have the earlier plugin.
  --stack NAME  The stack for --for-state, if not the selected one.`;

try {
  const { values } = parseArgs({
    options: { "for-state": { type: "boolean" }, stack: { type: "string" }, help: { type: "boolean", short: "h" } },
  });
  if (values.help) {
    console.log(HELP);
  } else {
    const inState = values["for-state"] || values.stack ? versionsInState(values.stack) : [];
    for (const version of new Set([packageVersion, ...inState])) {
      install(version);
      console.log(
        `Installed the agentcloud plugin ${packageVersion}${version === packageVersion ? "" : ` for ${version}`}.`,
      );
    }
  }
} catch (error) {
  console.error(`ac-pulumi-install: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 1;
}
