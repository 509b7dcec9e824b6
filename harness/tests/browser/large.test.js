// A report of many problems. `opening.bench.js` times one.

import assert from "node:assert/strict";
import { test } from "node:test";

import { isInView, problemNamed, reading, some, tableNamed, texts } from "./reading.js";

test("tables and charts are not built until their problem is opened", reading("large", async (page) => {
  assert.equal(await page.locator(".problem").count(), 24);
  assert.equal(await page.locator(".problem :is(table, .chart)").count(), 0);
  await page.locator(".card", { hasText: "sort-u17" }).click();
  const problem = problemNamed(page, "sort-u17");
  assert.ok(await isInView(problem.locator("h2")));
  await problem.getByRole("button", { name: "nearly sorted" }).click();

  const theirs = await page.context().newPage();
  await theirs.goto(page.url());
  assert.deepEqual(await texts(theirs, ".shape > h3:first-child code"), ["nearly sorted"]);
  assert.ok(await isInView(theirs.locator(".tabs span")));
}));

for (const javaScriptEnabled of [true, false]) {
  test(`a problem opens with a click, and has the changes that the top leaves out (scripts: ${javaScriptEnabled})`, reading("large", async (page) => {
    const problem = problemNamed(page, "sort-u23");
    await problem.getByText("Tables and charts").click();
    await some(problem, ".chart");
    assert.equal((await texts(page, "#baseline tbody tr")).length, 100);
    assert.deepEqual(await texts(page, "#baseline .note"), [
      "It shows 100 rows at a time, of 144. Sort it or use the filter to see others. Each problem has all of its own.",
      "Times are compared only where the executable that --save-baseline kept was timed in turns with today's.",
    ]);
    assert.deepEqual(await texts(tableNamed(problem, "Changes since the baseline"), "td:nth-child(2)"), Array(6).fill("sort-u23"));
  }, { javaScriptEnabled }));
}

test("the filter leaves the cards, links and sections with that text in their name", reading("large", async (page) => {
  const left = () => page.locator("[data-problem]:not(tr, [hidden])").evaluateAll((all) => all.map((each) => each.dataset.problem).join());
  await page.getByRole("searchbox").fill("T-U2");
  const matches = Array(3).fill("sort-u2,sort-u20,sort-u21,sort-u22,sort-u23").join();
  assert.equal(await left(), matches);
  assert.ok(await isInView(page.getByRole("status")));
  await page.reload();
  assert.equal(await left(), matches);
  await page.getByRole("searchbox").press("Enter");
  assert.ok(await isInView(problemNamed(page, "sort-u2").locator("h2")));

  await page.getByRole("searchbox").fill("<b>.*");
  assert.equal(await left(), "");
  assert.deepEqual(await texts(page, "[role=status]"), ["Problems with “<b>.*” in their name: 0 of 24."]);
  await page.getByRole("searchbox").clear();
  assert.equal((await some(page, ".card")).length, 24);
}));

test("a link to a problem that its filter hides shows the problem", reading("large", async (page) => {
  await page.goto(`${page.url()}#problem-sort-u5?filter=u6`);
  assert.ok(await isInView(problemNamed(page, "sort-u5").locator("h2")));
  assert.equal(await page.getByRole("searchbox").inputValue(), "");
}));

test("all rows of the top table take part in the filter and in sorting", reading("large", async (page) => {
  const problems = async () => [...new Set(await texts(page, "#baseline td:nth-child(2)"))];
  await page.locator("#baseline").getByRole("button", { name: "Problem" }).dblclick();
  assert.deepEqual(await texts(page, "#baseline tbody tr:nth-child(-n + 6) td:nth-child(2)"), Array(6).fill("sort-u23"));
  await page.getByRole("searchbox").fill("u0");
  assert.deepEqual([await problems(), (await texts(page, "#baseline tbody tr")).length], [["sort-u0"], 6]);
}));

test("the address after a filter leads to the problem on screen, and a heading is a link", reading("large", async (page) => {
  await page.locator(".card", { hasText: "sort-u17" }).click();
  await page.getByRole("searchbox").fill("u23");
  const theirs = await page.context().newPage();
  await theirs.goto(page.url());
  assert.deepEqual(await texts(theirs, ".problem h2 a"), ["sort-u23"]);
  await theirs.getByRole("link", { name: "sort-u23", exact: true }).last().click();
  assert.match(theirs.url(), /#problem-sort-u23\?/);
}));
