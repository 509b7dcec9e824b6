// Pointing at charts, singling out their lines, and saving them.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { problemNamed, reading, richShape, settled, some, texts } from "./reading.js";

/** @import { Locator } from "playwright-core" */

/**
 * For each visible chart, the contenders that are not faded.
 * @param {Locator} parent
 */
function bright(parent) {
  return parent.locator(".chart:visible").evaluateAll((charts) =>
    charts.map((chart) => [...chart.querySelectorAll(".series:not(.faded)")].map((each) => each.getAttribute("data-name")).join()),
  );
}

/**
 * Saves a figure's chart, and opens the file by itself.
 * @param {Locator} figure
 */
async function saved(figure) {
  const page = figure.page();
  const [download] = await Promise.all([page.waitForEvent("download"), figure.getByRole("button", { name: "Save SVG" }).click()]);
  const markup = await readFile(await download.path(), "utf8");
  const file = await page.context().newPage();
  await file.goto(`data:image/svg+xml;charset=utf-8,${encodeURIComponent(markup)}`);
  const drawn = await file.evaluate(() => {
    const all = [...document.querySelectorAll("*")];
    const frame = document.documentElement.getBoundingClientRect();
    const words = [...document.querySelectorAll("text")];
    /** @param {Element} each */
    const isCutOff = (each) => {
      const { left, right, top, bottom } = each.getBoundingClientRect();
      return left < frame.left || right > frame.right || top < frame.top || bottom > frame.bottom;
    };
    return {
      tags: all.map((each) => each.localName),
      attributes: all.flatMap((each) => each.getAttributeNames()),
      words: words.map((each) => each.textContent.trim()),
      faded: words.filter((each) => each.closest("[opacity]:not([opacity='1'])")).map((each) => each.textContent),
      cutOff: words.filter(isCutOff).map((each) => each.textContent),
      markers: [...document.querySelectorAll("circle:has(title), path:has(title)")].map((each) => getComputedStyle(each).fill),
      background: document.querySelector("rect")?.getAttribute("fill"),
    };
  });
  await file.close();
  return { name: download.suggestedFilename(), ...drawn };
}

for (const report of ["real", "awkward"]) {
  test(`the reader picks what speed-up is against (${report})`, reading(report, async (page) => {
    const figure = (await richShape(page)).locator(".speed-up");
    for (const [index, option] of (await figure.locator("option").all()).entries()) {
      await figure.locator("select").selectOption({ index });
      const [chart, ...others] = await some(figure, ".chart");
      assert.equal(others.length, 0);
      const titles = await chart.locator("use title").allTextContents();
      assert.ok(titles.includes(`${await option.textContent()}: 1.00×`), titles.join("\n"));
    }
  }));

  test(`hovering gives values (${report})`, reading(report, async (page) => {
    const [chart] = await some(await richShape(page), ".chart");
    const marker = chart.locator("use").last();
    await chart.scrollIntoViewIfNeeded();
    await settled(page);
    await marker.hover({ force: true });
    const tooltip = page.getByRole("tooltip");
    const lines = await tooltip.locator("> *").allTextContents();
    assert.equal(lines[0], `Size ${await marker.getAttribute("data-size")}`);
    assert.ok(lines.includes(String(await marker.textContent())));
    await page.mouse.move(0, 0);
    await tooltip.waitFor({ state: "hidden" });
  }));
}

test("the legend singles out a contender, and a chart that lacks it fades nothing", reading("passed", async (page) => {
  const sort = problemNamed(page, "sort");
  await sort.getByRole("button", { name: "radix" }).first().click();
  assert.deepEqual(new Set(await bright(sort)), new Set(["radix"]));
  await sort.getByRole("button", { name: "nearly sorted" }).click();
  assert.deepEqual(new Set(await bright(sort)), new Set(["merge,insertion,quick"]));

  // The heap of `hash` is not seen, so that one chart of its shape lacks it.
  const lookups = problemNamed(page, "lookups");
  const hash = lookups.getByRole("button", { name: "hash" }).first();
  await hash.click();
  assert.deepEqual(await bright(lookups), ["hash", "hash", "hash", "scan,btree", "hash"]);
  await hash.click();
  assert.equal(await lookups.locator(".faded").count(), 0);
}));

for (const report of ["passed", "awkward"]) {
  test(`each chart is saved whole, as shapes and text alone (${report})`, reading(report, async (page) => {
    const figures = await some(page, report === "passed" ? ":is(#problem-sum, #problem-markdown) figure" : "figure:has(.chart)");
    for (const figure of figures) {
      const file = await saved(figure);
      assert.match(file.name, /^[\p{L}\p{N}][\p{L}\p{N}-]*\.svg$/u);
      assert.deepEqual(file.tags.filter((tag) => !/^(svg|title|g|rect|line|polyline|text|circle|path)$/.test(tag)), []);
      assert.deepEqual(file.attributes.filter((name) => /^on|href|class|style/.test(name)), []);
      assert.deepEqual(file.cutOff, []);
      const markers = await figure.locator(".chart:visible use").evaluateAll((all) => all.map((each) => getComputedStyle(each).fill));
      assert.deepEqual(file.markers, markers);
    }
  }));
}

test("a saved chart is the chosen one, and says what it shows", reading("passed", async (page) => {
  const figure = problemNamed(page, "sort").locator(".speed-up:visible");
  await figure.getByRole("combobox").selectOption("quick");
  const light = await saved(figure);
  assert.equal(light.name, "sort-random-speed-up-against-quick.svg");
  const heading = ["sort on random: Speed-up against quick", "higher is better", "merge", "insertion", "quick", "radix"];
  assert.deepEqual(light.words.slice(0, heading.length), heading);
  assert.equal(light.words.at(-1), "Simulated 3000, 2 cores, linux x86_64");
  await page.getByLabel("Theme").selectOption("dark");
  assert.deepEqual([light.background, (await saved(figure)).background], ["rgb(255, 255, 255)", "rgb(26, 29, 34)"]);
}));

test("names stay text in a saved chart", reading("awkward", async (page) => {
  const { words } = await saved((await some(page, "figure"))[0]);
  for (const name of ["<a|b> & c on </svg>|: Time of a call", '</script><script>console.error("ran")</script>', "`*é*`\n\uFFFD[2J{{ 1 }}"]) {
    assert.ok(words.includes(name), name);
  }
}));

test("a chart that is saved with one line singled out still has a readable legend", reading("passed", async (page) => {
  const sort = problemNamed(page, "sort");
  await sort.getByRole("button", { name: "radix" }).first().click();
  const { words, faded } = await saved((await some(sort, "figure:has(.faded)"))[0]);
  assert.deepEqual([words.slice(2, 6), faded], [["merge", "insertion", "quick", "radix"], []]);
}));

test("a shape that lacks the chosen yardstick says so", reading("passed", async (page) => {
  const sort = problemNamed(page, "sort");
  await sort.locator(".speed-up select:visible").selectOption("radix");
  assert.deepEqual(await texts(sort, ".lacking"), []);
  await sort.getByRole("button", { name: "nearly sorted" }).click();
  assert.deepEqual(await texts(sort, ".lacking"), ["radix was not timed on this shape, so speed-ups are against merge."]);
}));
