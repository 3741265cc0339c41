// Runs a bundled binary as this command.
const { spawn } = require("node:child_process");
const fs = require("node:fs");
const { isRunnable, locate, withCause } = require("./bundle.js");

/** @param {string} name */
function launch(name) {
  /** @param {unknown} error */
  const fail = (error) => {
    console.error(`${name}: ${/** @type {Error} */ (error).message}`);
    process.exitCode = 1;
  };
  try {
    const binary = locate(name);
    if (!isRunnable(binary)) fs.chmodSync(binary, 0o755);
    const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
    // A terminal signals the child as well. It takes two signals that close together as one.
    for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
      process.on(signal, () => child.kill(signal));
    }
    child.on("error", (error) => fail(withCause(name, error)));
    child.on("exit", (status) => {
      process.exitCode = status ?? 1;
    });
  } catch (error) {
    fail(error);
  }
}

module.exports = { launch };
