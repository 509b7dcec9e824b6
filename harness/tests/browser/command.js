// The programs that the tests and the benchmark run.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium } from "playwright-core";

export const ROOT = join(import.meta.dirname, "../../..");
export const DATA = join(import.meta.dirname, "../data");

/** @param {string} name */
export function setting(name) {
  return process.env[name] ?? assert.fail(`${name} is not set: run .ci/browser`);
}

export function launchBrowser() {
  return chromium.launch({
    executablePath: setting("CHROMIUM"),
    // Chromium does not start as root with its sandbox on.
    chromiumSandbox: process.getuid?.() !== 0,
  });
}

/**
 * Runs `bakeoff report`. A run is results, or the path of a file that holds them.
 * @param {string} folder
 * @param {{ runs: (object | string)[], baseline?: object, exitCode: number }} report
 */
export function drawReport(folder, { runs, baseline, exitCode }) {
  mkdirSync(folder, { recursive: true });
  /** @param {object | string} run @param {number | string} name */
  const stored = (run, name) => {
    if (typeof run === "string") return run;
    const path = join(folder, `run-${name}.json`);
    writeFileSync(path, JSON.stringify(run));
    return path;
  };
  const flags = ["--out", folder, ...(baseline ? ["--baseline", stored(baseline, "baseline")] : [])];
  const command = ["run", "--quiet", "--bin", "bakeoff", "--", "report", ...runs.map(stored), ...flags];
  const ran = spawnSync("cargo", command, { cwd: ROOT, stdio: ["ignore", "ignore", "pipe"] });
  assert.equal(ran.status, exitCode, `${folder}: ${ran.error ?? ran.stderr}`);
}

/** How a program is started in the crate of `write-real-reports.js`, as if our command were installed. */
export function inCrate() {
  const PATH = [join(ROOT, "target/debug"), process.env.PATH].join(delimiter);
  return { cwd: join(setting("REPORTS"), "crate"), env: { ...process.env, PATH, CARGO_TARGET_DIR: join(ROOT, "target/tmp/browser") } };
}

/**
 * Runs a line in a shell in that crate.
 * @param {string} line
 */
export function typed(line) {
  return spawnSync(line, { ...inCrate(), shell: true, encoding: "utf8" });
}
