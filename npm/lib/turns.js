// Lets processes take turns. The lock is a folder, since only one of them can make it.
const fs = require("node:fs");
const path = require("node:path");

const PAUSE_MS = 50;

/**
 * @param {string} lock
 * @param {number} longestTurnMs
 * @returns {boolean} false where no lock can be made, as in a read-only home
 */
function acquire(lock, longestTurnMs) {
  for (;;) {
    try {
      fs.mkdirSync(path.dirname(lock), { recursive: true });
      fs.mkdirSync(lock);
      return true;
    } catch (error) {
      const { code, path: failed } = /** @type {NodeJS.ErrnoException} */ (error);
      if (code !== "EEXIST" || failed !== lock) return false;
    }
    const since = fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
    // A lock that has outlasted a turn is that of a process that was killed.
    if (since !== undefined && Math.abs(Date.now() - since) > longestTurnMs) {
      fs.rmSync(lock, { recursive: true, force: true });
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
  }
}

/**
 * @param {string} lock a path that is used for nothing else
 * @param {number} longestTurnMs
 * @param {() => void} work
 */
function inTurn(lock, longestTurnMs, work) {
  const isHeld = acquire(lock, longestTurnMs);
  try {
    work();
  } finally {
    if (isHeld) fs.rmSync(lock, { recursive: true, force: true });
  }
}

module.exports = { inTurn };
