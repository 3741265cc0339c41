// Puts the bundled plugin into Pulumi's plugin cache.
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { version: packageVersion } = require("../package.json");
const { isRunnable, locate, withCause } = require("./bundle.js");
const { inTurn } = require("./turns.js");

const PLUGIN = "pulumi-resource-agentcloud";
const DEFAULT_TIMEOUT_SECONDS = 60;

/** @returns {number} how long one run of Pulumi may take */
function timeoutMs() {
  const seconds = Number(process.env.AC_INSTALL_TIMEOUT_SECONDS);
  return Math.ceil((seconds > 0 && Number.isFinite(seconds) ? seconds : DEFAULT_TIMEOUT_SECONDS) * 1000);
}

/**
 * @param {string[]} args
 * @returns {string} what Pulumi printed
 */
function pulumi(args) {
  const result = spawnSync("pulumi", args, {
    encoding: "utf8",
    env: { ...process.env, PULUMI_SKIP_UPDATE_CHECK: "true" },
    killSignal: "SIGKILL",
    maxBuffer: Number.POSITIVE_INFINITY,
    timeout: timeoutMs(),
  });
  const code = /** @type {NodeJS.ErrnoException | undefined} */ (result.error)?.code;
  if (code === "ENOENT") throw new Error("`pulumi` is not on PATH");
  if (code === "ETIMEDOUT") throw new Error("`pulumi` did not finish in time");
  if (result.error) throw result.error;
  if (result.status !== 0) throw new Error(`\`pulumi ${args[0]} ${args[1]}\` failed: ${result.stderr.trim()}`);
  return result.stdout;
}

/**
 * Pulumi goes by the user database, and by `$HOME` only for a user who is not in it.
 * @returns {string}
 */
function userHome() {
  try {
    return os.userInfo().homedir;
  } catch {
    return os.homedir();
  }
}

/**
 * Where Pulumi's cache keeps a version of the plugin.
 * @param {string} version
 * @returns {string}
 */
function cachedPath(version) {
  const home = process.env.PULUMI_HOME || path.join(userHome(), ".pulumi");
  return path.resolve(home, "plugins", `resource-agentcloud-v${version}`, PLUGIN);
}

/**
 * @param {string} version
 * @returns {boolean}
 */
function isCached(version) {
  const cached = cachedPath(version);
  // Pulumi leaves this mark beside an install that broke off, and does not use it.
  return isRunnable(cached) && !fs.existsSync(`${path.dirname(cached)}.partial`);
}

/**
 * @param {string} file a copy of the plugin that has its run bit
 * @param {string} version
 */
function installFile(file, version) {
  /** @type {NodeJS.ErrnoException | undefined} */
  const error = spawnSync(file, ["--version"]).error;
  // Other errors may be this folder's alone, such as a mount that runs no programs.
  if (error?.code === "ENOENT") throw withCause(PLUGIN, error);
  pulumi(["plugin", "install", "resource", "agentcloud", version, "--file", file, "--reinstall"]);
}

/** @param {string} version the version to file the bundled plugin under */
function installAs(version) {
  const bundled = locate(PLUGIN);
  if (isRunnable(bundled)) {
    installFile(bundled, version);
    return;
  }
  // Pulumi refuses a file without its run bit, and the package's own folder may be read-only.
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "ac-pulumi-"));
  try {
    const copy = path.join(folder, PLUGIN);
    fs.copyFileSync(bundled, copy);
    fs.chmodSync(copy, 0o755);
    installFile(copy, version);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** Leaves the same bytes alone: while Pulumi installs them again, its other runs find no plugin. */
function install() {
  const isSame = () => fs.readFileSync(cachedPath(packageVersion)).equals(fs.readFileSync(locate(PLUGIN)));
  installUnless(() => isCached(packageVersion) && isSame(), packageVersion);
}

/**
 * Projects that share a Pulumi home take turns, so that none installs over the plugin that another has begun to use.
 * @param {() => boolean} isDone
 * @param {string} version
 */
function installUnless(isDone, version) {
  const lock = path.join(cachedPath(version), "..", "..", "..", `agentcloud-v${version}.installing`);
  inTurn(lock, timeoutMs(), () => {
    if (!isDone()) installAs(version);
  });
}

/** @returns {boolean} */
function isInstalled() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return isCached(packageVersion) || folders.some((folder) => isRunnable(path.join(folder, PLUGIN)));
}

let ensured = false;

/** The SDK calls this on first use, as many package managers skip install scripts. */
function ensureInstalled() {
  if (ensured) return;
  ensured = true;
  try {
    if (!isInstalled()) install();
  } catch (error) {
    // The engine may find the plugin elsewhere, and says so if it does not.
    console.warn(`@sl-testing/ac-pulumi: cannot install the Pulumi plugin: ${/** @type {Error} */ (error).message}`);
  }
}

/**
 * The plugin versions that a stack's state names.
 * @param {string | undefined} stack the selected stack, if undefined
 * @returns {string[]}
 */
function versionsInState(stack) {
  /** @type {{type: string, inputs?: {version?: string}}[]} */
  const resources =
    JSON.parse(pulumi(["stack", "export", ...(stack ? ["--stack", stack] : [])])).deployment.resources ?? [];
  return resources.flatMap(({ type, inputs }) => (type === "pulumi:providers:agentcloud" && inputs?.version) || []);
}

module.exports = { cachedPath, ensureInstalled, install, installUnless, isCached, packageVersion, versionsInState };
