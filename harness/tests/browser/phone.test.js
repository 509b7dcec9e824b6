// A narrow screen, and a finger.

import assert from "node:assert/strict";
import { test } from "node:test";

import { EVERY_REPORT, PHONE, isInView, problemNamed, reading, settled, some } from "./reading.js";

for (const report of EVERY_REPORT) {
  test(`only tables of numbers reach past the screen (${report})`, reading(report, async (page) => {
    await page.getByRole("button", { name: "Go to" }).tap();
    const cutOff = await page.evaluate((width) => {
      const all = [...document.querySelectorAll("body *:not(.scroll *, .markers *, .chart *), .chart text, .records td")];
      return all.filter((each) => each.checkVisibility() && each.getBoundingClientRect().right > width).map((each) => each.outerHTML.slice(0, 200));
    }, PHONE.viewport.width);
    assert.deepEqual(cutOff, []);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  }, PHONE));
}

for (const [report, javaScriptEnabled] of /** @type {const} */ ([["merged", true], ["merged", false], ["awkward", true]])) {
  test(`two taps lead from anywhere to any problem (${report}, scripts: ${javaScriptEnabled})`, reading(report, async (page) => {
    const problems = await some(page, ".problem");
    for (const [index, problem] of [...problems.entries()].toReversed()) {
      const [menu, link] = [page.getByRole("button", { name: "Go to" }), page.locator("nav [data-problem]").nth(index)];
      assert.ok(await isInView(menu));
      await menu.tap();
      for (const target of [menu, link]) assert.ok(Number((await target.boundingBox())?.height) >= 40);
      await link.tap();
      // Without scripts the menu stays until the next tap.
      if (!javaScriptEnabled) await menu.tap();
      assert.ok(await isInView(problem.locator("h2")));
    }
  }, { ...PHONE, javaScriptEnabled }));
}

test("a tapped point's values go with whatever the reader does next", reading("passed", async (page) => {
  const sort = problemNamed(page, "sort");
  const tooltip = page.getByRole("tooltip");
  const touch = await page.context().newCDPSession(page);
  const steps = {
    swipe: async () => {
      const before = await page.evaluate(() => scrollY);
      await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 180, y: 400 }] });
      for (const y of [380, 360, 340]) await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 180, y }] });
      // The finger rests before it lifts, so that the page does not coast on.
      await page.waitForFunction((start) => scrollY > start, before);
      await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp: Date.now() / 1000 + 0.5 });
    },
    "scroll a table": () => tableOfTimes.evaluate((table) => table.scrollBy(40, 0)),
    "tap beside it": () => sort.locator(".speed-up:visible figcaption small").tap(),
    "choose a rival": () => sort.locator(".speed-up:visible select").selectOption("quick"),
    "switch the shape": () => sort.getByRole("button", { name: "nearly sorted" }).dispatchEvent("click"),
    "turn the phone": () => page.setViewportSize({ width: 720, height: 360 }),
  };
  const tableOfTimes = sort.getByRole("group", { name: "Time of a call at each size" });
  for (const [name, step] of Object.entries(steps)) {
    const chart = sort.locator(".speed-up .chart:visible");
    await chart.evaluate((each) => each.scrollIntoView({ block: "center" }));
    await settled(page);
    await chart.tap();
    await settled(page);
    assert.match(await tooltip.innerText(), /^Size 1,000/, name);
    await step();
    await settled(page);
    assert.equal(await tooltip.isVisible(), false, name);
    assert.equal(await page.locator(".pointed").count(), 0, name);
  }
}, PHONE));
