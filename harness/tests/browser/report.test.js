// Uses a report as a reader does. `.ci/browser` runs this.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

/** @import { BrowserContextOptions, Locator, Page } from "playwright-core" */

/** @param {string} name */
function setting(name) {
  return process.env[name] ?? assert.fail(`${name} is not set: run .ci/browser`);
}

const browser = await chromium.launch({
  executablePath: setting("CHROMIUM"),
  // Chromium does not start as root with its sandbox on.
  chromiumSandbox: process.getuid?.() !== 0,
});
after(() => browser.close());

/**
 * A test that also fails if the page logs an error or asks for anything but itself.
 * @param {string} folder
 * @param {(page: Page) => Promise<void>} use
 * @param {BrowserContextOptions} options
 */
function reading(folder, use, options = {}) {
  return async () => {
    const url = pathToFileURL(join(folder, "index.html")).href;
    const page = await browser.newPage({ offline: true, ...options });
    page.setDefaultTimeout(20_000);
    /** @type {string[]} */
    const complaints = [];
    page.on("console", (message) => complaints.push(`console: ${message.text()}`));
    page.on("pageerror", (error) => complaints.push(`error: ${error.message}`));
    page.on("request", (request) => {
      if (request.url() !== url) complaints.push(`request: ${request.url()}`);
    });
    await page.goto(url);
    await use(page);
    await page.close();
    assert.deepEqual(complaints, []);
  };
}

/**
 * The visible elements that a selector finds, of which there has to be at least one.
 * @param {Page | Locator} parent
 * @param {string} selector
 */
async function some(parent, selector) {
  const found = await parent.locator(selector).filter({ visible: true }).all();
  assert.notEqual(found.length, 0, `nothing matches ${selector}`);
  return found;
}

/**
 * The first shape with a choice of sizes and of contenders.
 * @param {Page} page
 */
async function richShape(page) {
  return (await some(page, ".shape:has(.sizes):has(.speed-up)"))[0];
}

/**
 * The numbers in a column of a table, as they are written.
 * @param {Locator} table
 * @param {number} column
 */
async function numbers(table, column) {
  const cells = await table.locator(`tr:visible td:nth-child(${column})`).allTextContents();
  return cells.map((text) => Number(text.replaceAll(",", "")));
}

/** @param {Page} page */
async function sortsAndFiltersBySize(page) {
  const shape = await richShape(page);
  const table = shape.getByRole("region", { name: "Every figure" });
  assert.equal(new Set(await numbers(table, 2)).size, 1);
  await shape.getByLabel("Figures at size").selectOption("");
  const ascending = (await numbers(table, 2)).toSorted((a, b) => a - b);
  assert.ok(new Set(ascending).size > 1);
  for (const expected of [ascending, ascending.toReversed()]) {
    await table.getByRole("button", { name: "Size" }).click();
    assert.deepEqual(await numbers(table, 2), expected);
  }
  await table.getByRole("button", { name: "Time" }).press("Enter");
  const cells = await table.locator("td:nth-child(3)").all();
  const values = await Promise.all(cells.map((cell) => cell.getAttribute("data-value")));
  const times = values.map((value) => Number(value ?? Number.MAX_VALUE));
  assert.deepEqual(times, times.toSorted((a, b) => a - b));
}

/** @param {Page} page */
async function showsSpeedUpAgainstTheChoice(page) {
  const figure = (await richShape(page)).locator(".speed-up");
  for (const [index, option] of (await figure.locator("option").all()).entries()) {
    await figure.locator("select").selectOption({ index });
    const [chart, ...others] = await some(figure, ".chart");
    assert.equal(others.length, 0);
    const titles = await chart.locator("use title").allTextContents();
    assert.ok(titles.includes(`${await option.textContent()}: 1.00×`), titles.join("\n"));
  }
}

/** @param {Page} page */
async function givesValuesOnHover(page) {
  const [chart] = await some(await richShape(page), ".chart");
  const marker = chart.locator("use").last();
  await chart.scrollIntoViewIfNeeded();
  // Scrolling hides the tooltip, and the page hears of it a frame later.
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await marker.hover({ force: true });
  const tooltip = page.getByRole("tooltip");
  const lines = await tooltip.locator("> *").allTextContents();
  assert.equal(lines[0], `Size ${await marker.getAttribute("data-size")}`);
  assert.ok(lines.includes(String(await marker.textContent())));
  await page.mouse.move(0, 0);
  await tooltip.waitFor({ state: "hidden" });
}

/** @param {Page} page */
async function singlesOutAContender(page) {
  const shape = await richShape(page);
  const [button] = await some(shape, ".legend button");
  const bright = shape.locator(".chart").first().locator(".series:not(.faded)");
  const everyone = await bright.count();
  await button.click();
  assert.equal(await bright.getAttribute("data-series"), await button.getAttribute("data-series"));
  await button.click();
  assert.equal(await bright.count(), everyone);
}

/** @param {Page} page */
async function switchesShapes(page) {
  for (const shapes of await page.locator(".shapes:has(.tabs)").all()) {
    for (const tab of await some(shapes, ".tabs button")) {
      await tab.click();
      const shown = shapes.locator(".shape:visible > h3:first-child code");
      assert.equal(await shown.textContent(), await tab.textContent());
    }
  }
}

/** @param {Page} page */
async function followsTheTheme(page) {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.getByLabel("Theme").selectOption("light");
  assert.equal(await background(), light);
}

/** @param {Page} page */
async function leadsSomewhere(page) {
  for (const link of await page.locator("a").all()) {
    const href = String(await link.getAttribute("href"));
    if (href.startsWith("#")) assert.equal(await page.locator(href).count(), 1, href);
    else assert.ok(existsSync(fileURLToPath(new URL(href, page.url()))), href);
  }
  for (const image of await page.locator("img").all()) {
    await image.evaluate((/** @type {HTMLImageElement} */ each) => each.decode());
  }
}

/** @param {Page} page */
async function fitsTheScreen(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(width, page.viewportSize()?.width);
}

/** @param {Page} page */
async function showsEveryTable(page) {
  await some(page, "tbody tr");
  await some(page, ".chart");
  assert.equal(await page.locator("tr:not(:visible), .control:visible").count(), 0);
}

/**
 * @param {string} folder
 * @returns {(page: Page) => Promise<void>}
 */
function namesEveryContender(folder) {
  /** @type {{ problems: { contenders: { name: string, input: string | null }[] }[] }} */
  const summary = JSON.parse(readFileSync(join(folder, "summary.json"), "utf8"));
  return async (page) => {
    for (const [index, { contenders }] of summary.problems.entries()) {
      const section = page.locator(".problem").nth(index);
      const shown = await section.locator("td code, pre").allTextContents();
      for (const { name, input } of contenders) {
        assert.ok(shown.includes(name), name);
        assert.ok(input === null || shown.includes(input), `the input of ${name}`);
      }
    }
  };
}

for (const folder of [setting("REPORT"), setting("AWKWARD_REPORT")]) {
  describe(folder, () => {
    const phone = { viewport: { width: 360, height: 720 } };
    test("names and inputs read as they were given", reading(folder, namesEveryContender(folder)));
    test("tables sort by number, and filter by size", reading(folder, sortsAndFiltersBySize));
    test("the reader picks what speed-up is against", reading(folder, showsSpeedUpAgainstTheChoice));
    test("hovering gives values", reading(folder, givesValuesOnHover));
    test("the legend singles out a contender", reading(folder, singlesOutAContender));
    test("tabs switch between shapes", reading(folder, switchesShapes));
    test("the theme follows the system and the reader", reading(folder, followsTheTheme));
    test("links lead somewhere, and pictures load", reading(folder, leadsSomewhere));
    test("a phone does not scroll sideways", reading(folder, fitsTheScreen, phone));
    test("tables need no script", reading(folder, showsEveryTable, { javaScriptEnabled: false }));
  });
}
