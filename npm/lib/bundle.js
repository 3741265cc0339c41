// The binaries that come with the package.
const fs = require("node:fs");
const path = require("node:path");

/**
 * The path of a bundled binary for this machine.
 * @param {string} name
 * @returns {string}
 */
function locate(name) {
  const platform = `${process.platform}-${process.arch}`;
  const binary = path.join(__dirname, "..", "bin", platform, name);
  if (!fs.existsSync(binary)) {
    throw new Error(`this package has no ${name} for ${platform}; build one with \`cargo install\` and put it on PATH`);
  }
  return binary;
}

/**
 * @param {string} file
 * @returns {boolean}
 */
function isRunnable(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

module.exports = { isRunnable, locate };
