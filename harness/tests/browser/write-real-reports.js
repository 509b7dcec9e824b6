// Has a crate's bad days for real, and leaves each report in a folder of its name under `REPORTS`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";

import { inCrate, ROOT, setting, typed } from "./command.js";

const { cwd } = inCrate();
const source = readFileSync(join(import.meta.dirname, "bad-day.rs"), "utf8");
mkdirSync(join(cwd, "tests"), { recursive: true });
copyFileSync(join(ROOT, "Cargo.lock"), join(cwd, "Cargo.lock"));
writeFileSync(
  join(cwd, "Cargo.toml"),
  `[workspace]\n[package]\nname = "bad-day"\nedition = "2024"\n[dev-dependencies]\nbakeoff = { path = ${JSON.stringify(join(ROOT, "harness"))}, default-features = false }\n`,
);

/**
 * @param {string} report
 * @param {string} problems
 * @param {string} flags
 * @param {number} exitCode
 */
function bench(report, problems, flags, exitCode) {
  writeFileSync(join(cwd, "tests/problems.rs"), problems);
  const ran = typed(`cargo bakeoff bench --quick --out ../${report} ${flags}`);
  assert.equal(ran.status, exitCode, ran.stdout + ran.stderr);
}

bench("real-regressed", source, "--save-baseline before", 0);
bench("real-regressed", source.replace("usize = 1", "usize = 3"), "--baseline before", 1);

const results = join(setting("REPORTS"), "real-partial/results.json");
const stopped = spawn(join(ROOT, "target/debug/bakeoff"), ["bench", "total", "--out", dirname(results)], { ...inCrate(), stdio: "ignore" });
const hasResults = () => existsSync(results) && JSON.parse(readFileSync(results, "utf8")).problems.length > 0;
while (stopped.exitCode === null && !hasResults()) await setTimeout(5);
assert.ok(stopped.kill("SIGINT"));
await once(stopped, "exit");

// This is the last, so that its replay command still finds the crate as it was.
bench("real-failed", source.replace("bool = false", "bool = true"), "", 1);
