// The page on paper.

import assert from "node:assert/strict";
import { test } from "node:test";

import { problemNamed, reading, texts } from "./reading.js";

/** @import { Page } from "playwright-core" */

/** What A4 leaves between a browser's usual margins. */
const PAPER = { viewport: { width: 718, height: 1000 } };

/** @param {Page} page */
async function startPrinting(page) {
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  await page.emulateMedia({ media: "print" });
}

for (const report of ["real", "passed", "baseline", "against"]) {
  test(`every shape, size and closed row is printed, and no table is cut off (${report})`, reading(report, async (page) => {
    await startPrinting(page);
    const left = await page.evaluate(() => {
      const parts = [...document.querySelectorAll(".shape, :is(tr, pre, .chart):not([data-against][hidden] *)")];
      const tables = [...document.querySelectorAll(".scroll")];
      return {
        out: parts.filter((each) => !each.checkVisibility()).length,
        cutOff: tables.filter((each) => each.scrollWidth > each.clientWidth + 1 || each.scrollHeight > each.clientHeight + 1).map((each) => each.ariaLabel),
      };
    });
    assert.deepEqual(left, { out: 0, cutOff: [] });
    assert.equal(await page.locator("nav:visible, select:visible, .control:visible").count(), 0);
  }, PAPER));
}

test("paper is white, and names the chosen rival", reading("passed", async (page) => {
  await page.getByLabel("Theme").selectOption("dark");
  const sum = problemNamed(page, "sum");
  await sum.locator(".speed-up select").selectOption("kahan");
  await startPrinting(page);
  assert.deepEqual(await texts(sum, ".speed-up figcaption"), ["Speed-up against kahan higher is better"]);
  const colours = await sum.locator("figure").first().evaluate((each) => [getComputedStyle(each).color, getComputedStyle(each).backgroundColor]);
  assert.deepEqual(colours, ["rgb(27, 31, 36)", "rgb(255, 255, 255)"]);
}, PAPER));

test("a large report prints the problems that the filter leaves, and closes them again", reading("large", async (page) => {
  await page.getByRole("searchbox").fill("u23");
  await page.pdf();
  assert.deepEqual(await page.locator(".problem:has(.chart)").evaluateAll((all) => all.map((each) => each.id)), ["problem-sort-u23"]);
  assert.equal(await page.locator("details[open]").count(), 0);
}));

test("a column's title is printed as text, which a browser repeats on each page", reading("large", async (page) => {
  await startPrinting(page);
  const title = page.locator("#baseline th").first();
  assert.deepEqual([await title.evaluate((each) => getComputedStyle(each, "::before").content), await title.locator("button").isVisible()], ['"Effect"', false]);
}, PAPER));
