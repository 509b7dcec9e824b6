// Times a report of 200 problems, which repeat those of `REPORT`. `.ci/browser --time` runs this.

import { readFileSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { drawReport, launchBrowser, setting } from "./command.js";

/** @import { Page } from "playwright-core" */

const [PROBLEMS, RUNS, TARGET_MS] = [200, 7, 2_000];

/**
 * The time until the page has drawn a frame after a step.
 * @param {Page} page
 * @param {() => Promise<unknown>} step
 */
async function timed(page, step) {
  const start = performance.now();
  await step();
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  return performance.now() - start;
}

const given = JSON.parse(readFileSync(join(setting("REPORT"), "results.json"), "utf8"));
const problems = Array.from({ length: PROBLEMS }, (_, index) => {
  const problem = given.problems[index % given.problems.length];
  return { ...problem, name: `${problem.name}-${index}` };
});
const folder = join(setting("REPORTS"), "timed");
drawReport(folder, { runs: [{ ...given, problems }], exitCode: 0 });
const file = join(folder, "index.html");

/** @type {Record<string, number[]>} */
const times = { open: [], filter: [], "show a problem": [] };
for (let run = 0; run < RUNS; run++) {
  // A new browser each time, so that it has cached nothing.
  const browser = await launchBrowser();
  const page = await browser.newPage({ offline: true });
  const filter = page.locator("[name=filter]");
  times.open.push(await timed(page, () => page.goto(pathToFileURL(file).href)));
  times.filter.push(await timed(page, () => filter.fill(problems[PROBLEMS - 1].name)));
  times["show a problem"].push(await timed(page, () => filter.press("Enter")));
  await page.locator(".problem:visible table").first().waitFor();
  await browser.close();
}

console.log(`${PROBLEMS} problems, ${(statSync(file).size / 1e6).toFixed(1)} MB, on ${cpus()[0].model}`);
for (const [step, each] of Object.entries(times)) {
  each.sort((a, b) => a - b);
  console.log(`${step}: ${each[RUNS >> 1].toFixed(0)} ms (${each[0].toFixed(0)} to ${each[RUNS - 1].toFixed(0)} in ${RUNS} runs)`);
}
if (times.open[RUNS >> 1] > TARGET_MS) {
  console.error(`It should open within ${TARGET_MS} ms.`);
  process.exitCode = 1;
}
