// What the page says of the figures.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { folderOf, problemNamed, reading, tableNamed, texts } from "./reading.js";

for (const report of ["real", "awkward"]) {
  test(`names and inputs read as they were given (${report})`, reading(report, async (page) => {
    /** @type {{ problems: { contenders: { name: string, input: string | null }[] }[] }} */
    const summary = JSON.parse(readFileSync(join(folderOf(report), "summary.json"), "utf8"));
    for (const [index, { contenders }] of summary.problems.entries()) {
      const shown = await page.locator(".problem").nth(index).locator("td code, summary code, pre").allTextContents();
      for (const { name, input } of contenders) {
        assert.ok(shown.includes(name), name);
        assert.ok(input === null || shown.includes(input), `the input of ${name}`);
      }
    }
  }));
}

test("a margin names the rival", reading("passed", async (page) => {
  const conclusions = await texts(page, ".lede li");
  assert.ok(conclusions.includes("lanes is fastest from size 10 to 100,000, by 5.00× over in-order at 100,000."), conclusions.join("\n"));
  assert.deepEqual(conclusions.filter((each) => /by [\d.,]+×(?! over \S)/.test(each)), []);
}));

for (const report of ["real", "passed"]) {
  test(`dividing two times gives the ratio, or it is marked and explained (${report})`, reading(report, async (page) => {
    const ratios = await page.locator('[aria-label="Time of a call at each size"]').evaluateAll((tables) =>
      tables.flatMap((table) => {
        /** @param {Element} cell */
        const nanoseconds = (cell) => {
          const [, digits, unit] = /^([\d.,]+) (ns|µs|ms|s)/.exec(cell.textContent) ?? [];
          return Number(digits?.replaceAll(",", "")) * 1000 ** ["ns", "µs", "ms", "s"].indexOf(unit);
        };
        return [...table.querySelectorAll("td")].flatMap((cell) => {
          const [, ratio, mark] = /([\d.,]+)×(†?)/.exec(cell.querySelector("small")?.textContent ?? "") ?? [];
          const column = [...table.querySelectorAll(`td:nth-child(${cell.cellIndex + 1})`)];
          // Where several are unbeaten, the table does not say which of them is the best.
          const unbeaten = column.filter((each) => each.matches(".fastest, .tied, .undecided")).map(nanoseconds);
          const errors = unbeaten.map((best) => Math.abs((Number(ratio?.replaceAll(",", "")) * best) / nanoseconds(cell) - 1));
          const note = table.nextElementSibling?.textContent ?? "";
          return ratio ? [{ error: Math.min(...errors), mark, note }] : [];
        });
      }),
    );
    assert.ok(ratios.some(({ mark }) => !mark));
    assert.ok(report === "real" || ratios.some(({ mark, error }) => mark && error > 0.1));
    for (const { error, mark, note } of ratios) {
      if (mark) assert.match(note, /^† The median of the rounds' ratios/);
      else assert.ok(error < 0.031, `an unmarked ratio is off by ${error}`);
    }
  }));
}

test("every table of ratios marks the same ones", reading("passed", async (page) => {
  const sort = problemNamed(page, "sort");
  await sort.getByRole("combobox", { name: "Figures at size" }).selectOption("1000");
  for (const name of ["Time of a call at each size", "Speed-up at each size", "Every figure"]) {
    const table = tableNamed(sort, name);
    assert.deepEqual(await texts(table, "tr:has-text('†') td:first-child"), ["insertion"], name);
    assert.match(await table.locator("+ .note").innerText(), /^† /);
  }
}));

test("the speed-up at each size is in a table, against the chosen rival", reading("passed", async (page) => {
  const sum = problemNamed(page, "sum");
  const atSize10 = async () => {
    const rows = await texts(tableNamed(sum, "Speed-up at each size"), "tbody tr");
    return rows.map((row) => row.split(" ", 2).join(" "));
  };
  assert.deepEqual(await atSize10(), ["lanes 45.0×", "in-order 9.00×", "kahan 2.25×"]);
  await sum.getByRole("combobox", { name: "Speed-up against" }).last().selectOption("in-order");
  assert.deepEqual(await atSize10(), ["lanes 5.00×", "kahan 0.250×", "exact 0.111×"]);
}));

test("a stack of over 2 MiB is said to overflow a default thread", reading("passed", async (page) => {
  const warned = (await texts(page, ".card")).map((card) => /stack of (.*) can pass 2 MiB, which overflows a default thread/.exec(card)?.[1]);
  // The first ran out of a stack of that size, and the second was measured above it.
  assert.deepEqual(warned, ["quick", "btree", undefined, undefined]);
  assert.deepEqual(await texts(page, "td:has-text('default thread')"), ["3 MiB overflows a default thread"]);
}));

test("instruction counts come with the note that another kernel may have been counted", async () => {
  const note = /another kernel may have been counted/;
  await reading("passed", async (page) => {
    const sort = problemNamed(page, "sort");
    assert.match((await texts(sort, "figure:has(.chart[aria-label=Instructions])"))[0], note);
    assert.match((await texts(tableNamed(sort, "Every figure"), "~ .note")).join(), note);
    assert.doesNotMatch(await problemNamed(page, "sum").innerText(), note);
  })();
  await reading("against", async (page) => assert.match(await page.locator("#against").innerText(), note))();
});

test("a figure that nobody has gets no column", reading("passed", async (page) => {
  const titles = await texts(tableNamed(problemNamed(page, "sum"), "Every figure"), "th");
  assert.deepEqual(titles, ["Contender", "Size", "Time", "Ratio to best", "Peak heap", "Allocated", "Allocations", "Peak stack"]);
}));

test("set-up, throughput, files, differences, errors, functions, programs and slow inputs have tables", reading("passed", async (page) => {
  for (const [problem, table, expected] of [
    ["lookups", "Set-up", /hash 100,000 800 ns 9.00 ms 1.53 MiB by \d+ calls, against btree/],
    ["lookups", "Throughput at each size", /hash 125 M lookups\/s/],
    ["markdown", "The files of manual", /README.md 6,750 250 MB\/s fastest 5.88 MB\/s 42.5×/],
    ["markdown", "Known differences", /markdown-rs escaped quotes 9 .*&quot;b&quot;/],
    ["sum", "Accuracy", /in-order 3.4e-9 9.6e-14 480 100,000/],
    ["sort", "Where the instructions go", /80% radix, with all that was inlined/],
    ["markdown", "Programs", /markdown-rs 6,750 1.15 ms 600 µs 5 MiB/],
    ["sort", "Slow inputs", /quick over 47.0× random 1,000 \[0, 1, 2/],
  ]) {
    const rows = await texts(tableNamed(problemNamed(page, String(problem)), String(table)), "tr");
    assert.match(rows.join("\n"), new RegExp(expected));
  }
}));
