// Opening a report as a reader does.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import { launchBrowser, setting } from "./command.js";

/** @import { BrowserContextOptions, Locator, Page } from "playwright-core" */

/** Those of `write-reports.js` and `write-real-reports.js`, and `real`: the one that `.ci/browser` was given. */
export const EVERY_REPORT = ["real", "real-failed", "real-regressed", "real-partial", "passed", "awkward", "failed", "baseline", "against", "merged", "partial", "large"];

export const PHONE = { viewport: { width: 360, height: 720 }, hasTouch: true, isMobile: true };

const browser = await launchBrowser();
after(() => browser.close());

/** @param {string} report */
export function folderOf(report) {
  return report === "real" ? setting("REPORT") : join(setting("REPORTS"), report);
}

/**
 * A test that also fails if the page logs an error or asks for anything but itself.
 * @param {string} report
 * @param {(page: Page) => Promise<void>} use
 * @param {BrowserContextOptions} options
 */
export function reading(report, use, options = {}) {
  return async () => {
    const url = pathToFileURL(join(folderOf(report), "index.html")).href;
    const context = await browser.newContext({ offline: true, ...options });
    context.setDefaultTimeout(20_000);
    /** @type {string[]} */
    const complaints = [];
    context.on("console", (message) => complaints.push(`console: ${message.text()}`));
    context.on("weberror", (error) => complaints.push(`error: ${error.error().message}`));
    const page = await context.newPage();
    page.on("request", (request) => {
      if (request.url().split("#")[0] !== url) complaints.push(`request: ${request.url()}`);
    });
    try {
      await page.goto(url);
      await use(page);
    } finally {
      await context.close();
    }
    assert.deepEqual(complaints, []);
  };
}

/**
 * The visible elements that a selector finds, of which there has to be at least one.
 * @param {Page | Locator} parent
 * @param {string} selector
 */
export async function some(parent, selector) {
  const found = await parent.locator(selector).filter({ visible: true }).all();
  assert.notEqual(found.length, 0, `nothing matches ${selector}`);
  return found;
}

/**
 * What a reader sees of the elements that a selector finds, with white space collapsed.
 * @param {Page | Locator} parent
 * @param {string} selector
 */
export async function texts(parent, selector) {
  const all = await parent.locator(selector).filter({ visible: true }).allInnerTexts();
  return all.map((text) => text.replace(/\s+/g, " ").trim());
}

/**
 * @param {Page} page
 * @param {string} name
 */
export function problemNamed(page, name) {
  return page.locator(`.problem[data-problem="${name}"]`);
}

/**
 * The visible table with this label.
 * @param {Page | Locator} parent
 * @param {string} name
 */
export function tableNamed(parent, name) {
  return parent.getByRole("group", { name, exact: true });
}

/**
 * The first shape with a choice of sizes and of contenders.
 * @param {Page} page
 */
export async function richShape(page) {
  return (await some(page, ".shape:has(.sizes):has(.speed-up)"))[0];
}

/**
 * Whether an element starts within the window, and nothing covers it.
 * @param {Locator} element
 */
export function isInView(element) {
  return element.evaluate((each) => {
    const { left, top } = each.getBoundingClientRect();
    return each.contains(document.elementFromPoint(left + 8, top + 8));
  });
}

/**
 * Waits until the page has heard of any scrolling, which takes a frame.
 * @param {Page} page
 */
export function settled(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

export const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

/**
 * Presses the first button under `parent` that copies, and gives the clipboard's text.
 * @param {Locator} parent
 */
export async function copied(parent) {
  await parent.getByRole("button", { name: "Copy" }).first().click();
  await parent.getByRole("button", { name: "Copied" }).waitFor();
  return parent.page().evaluate(() => navigator.clipboard.readText());
}
