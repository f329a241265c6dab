#!/usr/bin/env node
// Runs the program from the optional package that npm chose for this machine.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import process from "node:process";

/**
 * Node.js ignores SIGPIPE until a listener for it has come and gone.
 *
 * @type {NodeJS.Signals[]}
 */
const SIGNALS = ["SIGHUP", "SIGINT", "SIGPIPE", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2"];

/**
 * Exits as a shell does for a program that it cannot find, since 1 and 2 are magesnap's own.
 *
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  process.stderr.write(`error: ${message}\n`);
  process.exit(127);
}

/** @returns {string} */
function findProgram() {
  const require = createRequire(import.meta.url);
  const platform = `${process.platform}-${process.arch}`;
  const name = `@magesnap/${platform}`;
  try {
    return require.resolve(`${name}/${process.platform === "win32" ? "magesnap.exe" : "magesnap"}`);
  } catch {
    /** @type {(id: "./package.json") => { optionalDependencies: object }} */
    const read = require;
    return fail(
      name in read("./package.json").optionalDependencies
        ? `${name} is not installed; run \`npm install --include=optional\` on this machine`
        : `this package has no magesnap for ${platform}; build it from its source with Cargo`,
    );
  }
}

for (const signal of SIGNALS) process.on(signal, () => program.kill(signal));
const program = spawn(findProgram(), process.argv.slice(2), { stdio: "inherit" });
program.on("error", (error) => fail(error.message));
program.on("exit", (status, signal) => {
  process.exitCode = status ?? 1;
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
});
