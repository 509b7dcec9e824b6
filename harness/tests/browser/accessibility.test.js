// The keyboard alone, and axe-core's rules.

import assert from "node:assert/strict";
import { test } from "node:test";

import axe from "axe-core";

import { EVERY_REPORT, PHONE, isInView, problemNamed, reading, texts } from "./reading.js";

/** @import { Locator, Page } from "playwright-core" */

/** @param {Page} page */
async function breaksNoRule(page) {
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate(() => {
    for (const details of document.querySelectorAll("details:not(.deferred)")) details.setAttribute("open", "");
    return /** @type {{ axe: typeof axe }} */ (/** @type {unknown} */ (window)).axe.run({ resultTypes: ["violations"] });
  });
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
  assert.ok(passes.some(({ id }) => id === "color-contrast"));
}

// The real report has no part that the others lack, and takes as long as all of them.
for (const report of EVERY_REPORT.filter((name) => name !== "real")) {
  test(`axe-core finds nothing (${report})`, reading(report, breaksNoRule));
}
for (const report of ["passed", "failed", "against"]) {
  test(`axe-core finds nothing on a dark phone (${report})`, reading(report, breaksNoRule, { ...PHONE, colorScheme: "dark" }));
}

/**
 * Presses Tab until an element has the focus. Each stop on the way has to show that it has it.
 * @param {Locator} target
 */
async function tabTo(target) {
  for (let presses = 0; presses < 60; presses++) {
    await target.page().keyboard.press("Tab");
    const stop = await target.evaluate((wanted) => {
      const focused = document.activeElement ?? document.body;
      const { top, bottom } = focused.getBoundingClientRect();
      const bar = focused.closest("nav") ? 0 : Number(document.querySelector("nav")?.offsetHeight);
      const isSeen = getComputedStyle(focused).outlineStyle !== "none" && bottom > bar && top < innerHeight;
      return { isWanted: focused === wanted, isSeen, markup: focused.outerHTML.slice(0, 100) };
    });
    assert.ok(stop.isSeen, stop.markup);
    if (stop.isWanted) return;
  }
  assert.fail(`Tab does not reach ${target}`);
}

test("every kind of control works from the keyboard", reading("failed", async (page) => {
  const [sort, { keyboard }] = [problemNamed(page, "sort"), page];
  await tabTo(page.locator("nav").getByRole("link", { name: "sort" }));
  await keyboard.press("Enter");
  await tabTo(sort.getByRole("button", { name: "Contender" }).first());
  await keyboard.press("Enter");
  assert.deepEqual(await texts(sort, "[aria-label='Overall ranking'] code"), ["insertion", "merge", "quick", "radix"]);
  await tabTo(sort.getByRole("button", { name: "nearly sorted" }));
  await keyboard.press("Space");
  await tabTo(sort.getByRole("button", { name: "quick" }).first());
  await keyboard.press("Enter");
  assert.deepEqual(await texts(sort, "[aria-pressed=true]"), ["nearly sorted", "quick", "quick"]);
  await tabTo(sort.getByRole("combobox", { name: "Speed-up against" }).first());
  await keyboard.press("ArrowDown");
  await tabTo(sort.locator(".speed-up:visible .save"));
  const [download] = await Promise.all([page.waitForEvent("download"), keyboard.press("Enter")]);
  assert.equal(download.suggestedFilename(), "sort-nearly-sorted-speed-up-against-insertion.svg");
  await tabTo(sort.locator("summary").first());
  await keyboard.press("Space");
  await tabTo(sort.locator(".copy").first());
  await keyboard.press("Enter");
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^BAKEOFF_REPLAY=/);
}, { permissions: ["clipboard-read", "clipboard-write"] }));

test("the menu opens, closes and leads on from the keyboard", reading("large", async (page) => {
  const link = page.locator("nav").getByRole("link", { name: "sort-u11" });
  await tabTo(page.getByRole("button", { name: "Go to" }));
  for (const [key, isOpen] of /** @type {const} */ ([["Enter", true], ["Escape", false], ["Enter", true]])) {
    await page.keyboard.press(key);
    assert.equal(await link.isVisible(), isOpen, key);
  }
  await tabTo(link);
  await page.keyboard.press("Enter");
  assert.ok(await isInView(problemNamed(page, "sort-u11").locator("h2")));
  for (const next of ["sort-u11", "Tables and charts"]) {
    await page.keyboard.press("Tab");
    assert.deepEqual(await texts(problemNamed(page, "sort-u11"), ":focus"), [next]);
  }
}));
