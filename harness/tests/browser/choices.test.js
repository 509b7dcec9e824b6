// The controls, and the address that keeps what was chosen with them.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { isInView, problemNamed, reading, richShape, settled, some, tableNamed, texts } from "./reading.js";

/** @import { Locator, Page } from "playwright-core" */

/**
 * What the controls of a problem say, and what its content shows.
 * @param {Locator} problem
 */
async function view(problem) {
  const figures = tableNamed(problem, "Every figure");
  const selects = await some(problem, "select");
  const bright = await some((await some(problem, ".chart"))[0], ".series:not(.faded)");
  return {
    controls: {
      pressed: await texts(problem, "[aria-pressed=true]"),
      selected: await Promise.all(selects.map((select) => select.inputValue())),
      sorted: await texts(problem, "th[aria-sort]"),
    },
    content: {
      shape: await texts(problem, ".shape > h3:first-child code"),
      speedUp: await (await some(problem, ".speed-up .chart"))[0].getAttribute("aria-label"),
      bright: await Promise.all(bright.map((series) => series.getAttribute("data-name"))),
      sizes: [...new Set(await texts(figures, "td:nth-child(2)"))],
      order: await texts(figures, "td:first-child"),
      open: await texts(problem, "details[open] summary code"),
    },
  };
}

/** @param {Locator} sort */
async function chooseOneOfEach(sort) {
  await sort.getByText("drops-ties").click();
  await sort.getByRole("button", { name: "nearly sorted" }).click();
  await sort.getByRole("button", { name: "insertion" }).first().click();
  await sort.getByRole("combobox", { name: "Speed-up against" }).first().selectOption("quick");
  await sort.getByRole("combobox", { name: "Figures at size" }).selectOption("10");
  await tableNamed(sort, "Every figure").getByRole("button", { name: "Peak heap" }).dblclick();
}

const CHOSEN = {
  controls: { pressed: ["nearly sorted", "insertion", "insertion"], selected: ["quick", "quick", "10"], sorted: ["Peak heap"] },
  content: {
    shape: ["nearly sorted"],
    speedUp: "Speed-up against quick",
    bright: ["insertion"],
    sizes: ["10"],
    order: ["quick", "insertion", "merge"],
    open: ["drops-ties"],
  },
};

/**
 * Opens an address as somebody does who was sent it.
 * @param {Page} page
 * @param {string} address
 */
async function sent(page, address) {
  const other = await page.context().newPage();
  await other.goto(address);
  return other;
}

test("choices survive a reload, and a link carries them", reading("passed", async (page) => {
  await chooseOneOfEach(problemNamed(page, "sort"));
  assert.deepEqual(await view(problemNamed(page, "sort")), CHOSEN);
  await page.reload();
  assert.deepEqual(await view(problemNamed(page, "sort")), CHOSEN);
  const theirs = problemNamed(await sent(page, page.url()), "sort");
  assert.deepEqual(await view(theirs), CHOSEN);
  assert.ok(await isInView((await some(theirs, ".sizes"))[0]));
}));

test("a link goes by name, and so holds in a report with other problems", reading("passed", async (page) => {
  await page.locator(".card", { hasText: "sum" }).click();
  assert.equal(new URL(page.url()).hash, "#problem-sum");
  await problemNamed(page, "sum").getByRole("combobox", { name: "Speed-up against" }).first().selectOption("kahan");
  const theirs = problemNamed(await sent(page, page.url().replace("/passed/", "/baseline/")), "sum");
  assert.equal((await view(theirs)).content.speedUp, "Speed-up against kahan");
  assert.ok(await isInView(theirs.locator(".shapes h3").first()));
}));

test("a link with names that the report lacks shows the usual view", reading("passed", async (page) => {
  const usual = await view(problemNamed(page, "sort"));
  const names = ["shape", "against", "size", "contender", "open", "sort Every figure"].map((name) => `sort.${name}=<b>"%`);
  assert.deepEqual(await view(problemNamed(await sent(page, `${page.url()}#%?${names.join("&")}`), "sort")), usual);
}));

test("after Back and Forward the controls agree with the content", reading("passed", async (page) => {
  const sort = problemNamed(page, "sort");
  const usual = await view(sort);
  await page.locator("nav").getByRole("link", { name: "sort" }).click();
  await chooseOneOfEach(sort);
  await settled(page);
  const place = await page.evaluate(() => scrollY);
  await page.locator("nav").getByRole("link", { name: "sum" }).click();
  assert.deepEqual(await view(sort), CHOSEN);
  await page.goBack();
  assert.deepEqual(await view(sort), CHOSEN);
  assert.equal(await page.evaluate(() => scrollY), place);
  await page.goBack();
  assert.deepEqual(await view(sort), usual);
  await page.goForward();
  assert.deepEqual(await view(sort), CHOSEN);

  // As by a link to one of criterion's pages.
  await page.evaluate(() => (location.href = "about:blank"));
  await page.waitForURL("about:blank");
  await page.goBack();
  assert.deepEqual(await view(sort), CHOSEN);
}));

test("names with markup in them survive in a link", reading("awkward", async (page) => {
  const shape = await richShape(page);
  for (const index of [5, 6, 7]) await shape.locator(".legend button").nth(index).click();
  await shape.locator("[name=against]").first().selectOption({ index: 7 });
  const before = await view(page.locator(".problem").first());
  assert.equal(before.content.bright.length, 3);
  assert.match(new URL(page.url()).hash, /^#[\w%.?=&+*-]+$/);
  assert.deepEqual(await view((await sent(page, page.url())).locator(".problem").first()), before);
}));

test("the theme follows the system and the reader, also after a reload", reading("passed", async (page) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.getByLabel("Theme").selectOption("light");
  await page.reload();
  assert.equal(await background(), light);
}));

for (const report of ["real", "awkward"]) {
  test(`tables sort by number, and filter by size (${report})`, reading(report, async (page) => {
    const shape = await richShape(page);
    const table = tableNamed(shape, "Every figure");
    const sizes = async () => (await texts(table, "td:nth-child(2)")).map((text) => Number(text.replaceAll(",", "")));
    assert.equal(new Set(await sizes()).size, 1);
    await shape.getByLabel("Figures at size").selectOption("all");
    const [unsorted, ascending] = [await texts(table, "tbody tr"), (await sizes()).toSorted((a, b) => a - b)];
    assert.ok(new Set(ascending).size > 1);
    for (const expected of [ascending, ascending.toReversed()]) {
      await table.getByRole("button", { name: "Size" }).click();
      assert.deepEqual(await sizes(), expected);
    }
    await table.getByRole("button", { name: "Size" }).click();
    assert.deepEqual(await texts(table, "tbody tr"), unsorted);
    await table.getByRole("button", { name: "Time" }).click();
    const times = await table.locator("td:nth-child(3)").evaluateAll((cells) => cells.map((cell) => Number(cell.dataset.value ?? Number.MAX_VALUE)));
    assert.deepEqual(times, times.toSorted((a, b) => a - b));
  }));

  test(`tabs switch between shapes (${report})`, reading(report, async (page) => {
    for (const shapes of await page.locator(".shapes:has(.tabs)").all()) {
      for (const tab of await some(shapes, ".tabs button")) {
        await tab.click();
        assert.equal(await shapes.locator(".shape:visible > h3:first-child code").textContent(), await tab.textContent());
      }
    }
  }));

  test(`links lead somewhere, and pictures load (${report})`, reading(report, async (page) => {
    const ids = await page.locator("[id]").evaluateAll((all) => all.map((each) => `#${each.id}`));
    assert.equal(new Set(ids).size, ids.length);
    for (const href of await page.locator("a").evaluateAll((all) => all.map((each) => String(each.getAttribute("href"))))) {
      assert.ok(href.startsWith("#") ? ids.includes(href) : existsSync(fileURLToPath(new URL(href, page.url()))), href);
    }
    for (const image of await page.locator("img").all()) {
      await image.evaluate((/** @type {HTMLImageElement} */ each) => each.decode());
    }
  }));

  test(`without scripts every shape and size shows (${report})`, reading(report, async (page) => {
    await some(page, ".chart");
    await some(page, "[data-against] tr");
    assert.equal(await page.locator(".shape:not(:visible), tr[data-size]:not(:visible), .control:visible").count(), 0);
  }, { javaScriptEnabled: false }));
}
