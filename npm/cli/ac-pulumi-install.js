#!/usr/bin/env node
const { parseArgs } = require("node:util");
const { cachedPath, install, installUnless, isCached, packageVersion, versionsInState } = require("../lib/plugin.js");

const HELP = `Installs the bundled agentcloud plugin into Pulumi's plugin cache.

Usage: ac-pulumi-install [--for-state] [--stack NAME] [--print-path]

  --for-state   Also install it under each version that the stack's state names and the cache lacks.
                Use this after an upgrade, on a machine that does not have the earlier plugin.
  --stack NAME  The stack for --for-state, if not the selected one.
  --print-path  Print only the installed plugin's path, for \`pulumi package add\` and \`gen-sdk\`.`;

try {
  const { values } = parseArgs({
    options: {
      "for-state": { type: "boolean" },
      stack: { type: "string" },
      "print-path": { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) {
    console.log(HELP);
  } else {
    const say = values["print-path"] ? () => {} : console.log;
    const inState = values["for-state"] || values.stack ? versionsInState(values.stack) : [];
    install();
    say(`Installed the agentcloud plugin ${packageVersion}.`);
    for (const version of inState) {
      if (isCached(version)) continue;
      installUnless(() => isCached(version), version);
      say(`Installed the agentcloud plugin ${packageVersion} for ${version}.`);
    }
    if (values["print-path"]) console.log(cachedPath(packageVersion));
  }
} catch (error) {
  console.error(`ac-pulumi-install: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 1;
}
