// Writes the reports that the tests read, each in a folder of its name under `REPORTS`.

import { join } from "node:path";

import { DATA, drawReport, setting } from "./command.js";
import { broken, lookups, markdown, sort, sum, twins } from "./problems.js";
import { failure, results, timedRows } from "./results.js";

const elsewhere = sort(1.2);
elsewhere.run.machine = { cpu: "Another 9000", cores: 64, os: "macos", arch: "aarch64" };

const slower = twins("encode", (n) => (n > 1_000 ? 70 : n > 10 ? 50 : 25) * n);
slower.run.against.notes = ["That commit has no package `tables`, so today's was used."];
const changed = Object.assign(twins("decode", (n) => n), { points: [] });
Object.assign(changed.checked.contenders[0], { verdict: "wrong-answer", failure: failure("[77]", { expected_by: "mine@main" }) });

/**
 * Six figures of each problem grow with the slowdown, so that together they overfill the table of changes.
 * @param {number} slowdown
 */
function many(slowdown) {
  const one = sort(slowdown);
  for (const [point, row] of timedRows(one)) {
    if (point.shape === "random" && row.contender === "quick") row.stack_bytes = 4_096 * slowdown;
  }
  return results(Array.from({ length: 24 }, (_, index) => ({ ...one, name: `sort-u${index}` })));
}

/** @type {Record<string, Parameters<typeof drawReport>[1]>} */
const reports = {
  passed: { runs: [results([sort(), lookups(), sum(), markdown()])], exitCode: 0 },
  awkward: { runs: [join(DATA, "awkward.json")], exitCode: 1 },
  failed: { runs: [results([sort(), broken()])], exitCode: 1 },
  baseline: { runs: [results([sort(3), sum()])], baseline: results([sort(), lookups()]), exitCode: 1 },
  against: { runs: [results([slower, changed])], exitCode: 1 },
  merged: { runs: [results([sort()]), results([elsewhere, sum()])], exitCode: 0 },
  partial: { runs: [results([sort(), { ...sum(), points: [] }], { complete: false, filter: "s" })], exitCode: 2 },
  large: { runs: [many(3)], baseline: many(1), exitCode: 1 },
};
for (const [name, report] of Object.entries(reports)) drawReport(join(setting("REPORTS"), name), report);
