// What the first screen says when something is wrong, and the way to the evidence.

import assert from "node:assert/strict";
import { test } from "node:test";

import { CLIPBOARD, copied, isInView, problemNamed, reading, some, tableNamed, texts } from "./reading.js";

test("a failure is in the headline and on its card, which leads to the evidence", reading("failed", async (page) => {
  assert.deepEqual(await texts(page, "h1 .bad"), ["The check failed for dedup."]);
  assert.deepEqual(await texts(page, "nav .bad"), ["✗ dedup"]);
  const card = page.locator(".card:has(.badge.bad)");
  assert.deepEqual(await texts(card, ".bad"), [
    "✗ check failed",
    "fast failed in 2 ways and is not ranked.",
    "The check failed to catch keeps-all, which is known to be wrong.",
  ]);
  await card.click();
  const [wrong, panic] = await some(page, ".failure");
  assert.ok(await isInView(wrong));
  assert.deepEqual((await texts(wrong, "h3, pre")).slice(0, 5), ["fast: wrong-answer", "[1, 0, 1]", "[0, 1]", "[1, 0]", "kept 1 kept 0"]);
  assert.match(await panic.innerText(), /at src\/lib.rs:12:9/);
  assert.match(await copied(wrong), /^BAKEOFF_REPLAY='v1:tape,9,.* --check-only$/);
  assert.deepEqual(await texts(page, ".known-wrong .bad"), ["not caught"]);
}, CLIPBOARD));

test("a known-wrong contender's row opens on its replay command, which can be copied", reading("awkward", async (page) => {
  const row = page.locator(".known-wrong details");
  assert.deepEqual(await texts(row, "summary, pre"), ["<u>planted</u> caught: panic"]);
  await row.locator("summary").click();
  assert.equal((await texts(row, "pre")).at(-1), "BAKEOFF_REPLAY=0102 cargo test queue");
  assert.equal(await copied(row), "BAKEOFF_REPLAY=0102 cargo test queue");
}, CLIPBOARD));

test("a command is copied where the page may not write to the clipboard by itself", reading("awkward", async (page) => {
  await page.evaluate(() => Object.assign(navigator.clipboard, { writeText: undefined }));
  assert.equal(await copied(page.locator(".problem > .facts").first()), "cargo bench -- '<a|b>'");
}, CLIPBOARD));

test("a warning is at the top, on its card and in its problem", reading("passed", async (page) => {
  assert.deepEqual(await texts(page, "header .caveat"), ["See the warnings on lookups."]);
  assert.deepEqual(await texts(page, ".card .title:has(.doubtful)"), ["lookups ! 1 warning"]);
  assert.match((await texts(problemNamed(page, "lookups"), ".caveat")).join(), /^Warning\. On half-hit, hash is/);
}));

test("regressions against a baseline are on the first screen", reading("baseline", async (page) => {
  assert.match((await texts(page, "h1 .bad")).join(), /^sort\/quick regressed: instructions .* \(\+200\.0%\) at size /);
  const [first] = await some(page.locator("#baseline"), "tbody tr");
  assert.ok(await isInView(first));
  assert.match(await first.innerText(), /^regression\s+sort\s+random\s+10\s+quick\s+instructions 900 → 2,700/);
  assert.deepEqual(await texts(page, "#baseline .note"), [
    "sum: added since the baseline.",
    "Times are compared only where the executable that --save-baseline kept was timed in turns with today's.",
    "Problems removed: lookups.",
  ]);
  assert.deepEqual(await texts(page, ".card .title"), ["sort ✗ regressed", "sum ✓ agree"]);
}));

test("`--against` opens with the changed answer and the slowdown", reading("against", async (page) => {
  assert.match((await texts(page, "h1 .bad")).join(), /^The answers of decode\/mine changed since main\./);
  assert.equal((await texts(page, "#against li"))[0], "decode/mine gives [1, 0] for [77], where it gave [0, 1].");
  assert.match((await texts(page, ".caveat")).join(), /no package tables/);
  const [times, counts] = await some(page, "#against table");
  assert.match((await texts(counts, "tbody tr")).join(), /^regression\s+encode\s.*100,000\s+mine\s+instructions/);
  const speeds = await texts(times, "td:nth-child(5)");
  assert.deepEqual(speeds, ["slower regression", "faster", "the same"]);
  assert.deepEqual(await texts(tableNamed(problemNamed(page, "encode"), "Times against the twin's"), "td:nth-child(5)"), speeds);
  assert.match((await texts(page, ".card"))[0], /^encode ✗ regressed mine regressed: time .* \(\+40\.0%\) at size 100,000, and 1 more figure\. Of 3 timings/);
  assert.equal(await page.locator(".speed-up select").inputValue(), "mine@main");
}));

test("merged runs keep their machines, and their choices, apart", reading("merged", async (page) => {
  assert.match((await texts(page, "header .note")).join(), /2 machines/);
  const cards = await texts(page, ".card");
  assert.match(cards[0], /^sort \(run 1 of 2\).*Simulated 3000/);
  assert.match(cards[1], /^sort \(run 2 of 2\).*Another 9000/);
  await problemNamed(page, "sort (run 2 of 2)").getByRole("button", { name: "nearly sorted" }).click();
  await page.reload();
  assert.deepEqual(await texts(page, ".shape > h3:first-child code"), ["random", "nearly sorted", "positive"]);
}));

test("a partial run says so before any result", reading("partial", async (page) => {
  assert.deepEqual(await texts(page, "h1, header .caveat"), [
    "Every contender that was run passed the check.",
    "Partial results: the run was stopped before it had done everything.",
    "Filtered run: only what matches s was run.",
  ]);
  assert.match((await texts(page, ".card"))[1], /^sum ! cut short .*Nothing was timed\.$/);
  assert.match((await texts(page, ".next")).join(), /^Run it again to the end/);
}));

test("only the bad news is red, a regressed problem names no winner, and the page says what to do", reading("baseline", async (page) => {
  assert.ok((await texts(page, "h1 span:not(.bad)")).includes("Every contender passed the check."));
  assert.equal(await page.locator(".card:has(.badge.bad) strong").count(), 0);
  assert.match((await texts(page, ".next")).join(), /To accept it, save the baseline again\./);
}));
