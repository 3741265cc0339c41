// The binaries that come with the package.
const fs = require("node:fs");
const path = require("node:path");

const BUILD_IT = "build one from the source with `cargo install`, and put it on PATH";

/**
 * The path of a bundled binary for this machine.
 * @param {string} name
 * @returns {string}
 */
function locate(name) {
  const platform = `${process.platform}-${process.arch}`;
  const binary = path.join(__dirname, "..", "bin", platform, name);
  if (!fs.existsSync(binary)) {
    const wayOut = process.platform === "win32" ? "on Windows, run Node and Pulumi inside WSL" : BUILD_IT;
    throw new Error(`this package has no ${name} for ${platform}; ${wayOut}`);
  }
  return binary;
}

/**
 * Explains why a binary did not start. The system calls one that exists missing when it lacks its loader.
 * @param {string} name
 * @param {NodeJS.ErrnoException} error
 * @returns {Error}
 */
function withCause(name, error) {
  if (error.code !== "ENOENT") return error;
  return new Error(
    `${name} needs glibc, which this system lacks, as Alpine does; use a system with glibc, such as a Debian image, or ${BUILD_IT}`,
  );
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

module.exports = { isRunnable, locate, withCause };
