// The pages of runs that did go wrong.

import assert from "node:assert/strict";
import { test } from "node:test";

import { typed } from "./command.js";
import { CLIPBOARD, copied, reading, some, texts } from "./reading.js";

test("the replay command that is copied from a failure replays it", reading("real-failed", async (page) => {
  assert.deepEqual(await texts(page, "h1 .bad"), ["The check failed for largest."]);
  assert.equal((await texts(page, ".next")).length, 1);
  const [failure] = await some(page, ".failure");
  const [input] = await texts(failure, "pre");
  const ran = typed(await copied(failure));
  assert.notEqual(ran.status, 0);
  for (const line of [`input: ${input}`, "found by BAKEOFF_REPLAY"]) assert.ok((ran.stdout + ran.stderr).includes(line), ran.stdout + ran.stderr);
}, CLIPBOARD));

test("a red card says who regressed, and by how much", reading("real-regressed", async (page) => {
  assert.match((await texts(page, "h1 .bad")).join(), /^total\/mine regressed: .*\(\+[\d.]+%\)/);
  assert.match((await texts(page, ".card:has(.badge.bad)")).join(), /^total ✗ regressed mine regressed: .*\(\+[\d.]+%\)/);
  assert.match((await texts(page, ".next")).join(), /save the baseline again/);
}));

test("a problem that Ctrl-C has cut short is not green", reading("real-partial", async (page) => {
  assert.deepEqual(await texts(page, ".card .title"), ["total ! cut short"]);
  assert.match((await texts(page, ".next")).join(), /^Run it again to the end/);
}));
