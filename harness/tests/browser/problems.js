// Problems that together have every part of the page.

import { checked, failure, problem, timedRows } from "./results.js";

/** @import { Json, Model } from "./results.js" */

/** Two shapes, of which one lacks `radix`. The lead changes hands, and `quick` runs out of stack. */
export function sort(slowdown = 1) {
  /** @type {Record<string, Model>} */
  const models = {
    merge: (n) => 200 + 40 * n,
    insertion: (n) => (n > 1_000 ? { status: "too-slow" } : n * n),
    quick: (n) => (100 + 20 * n) * slowdown,
  };
  /** @type {Model} */
  const quick = (n) => (n > 1_000 ? { status: "ran-out", ran_out: "stack-overflow" } : 90 * n);
  const made = problem("sort", { random: { ...models, radix: (n) => 3_000 + 5 * n }, "nearly sorted": { ...models, quick } });
  made.checked.contenders.push(
    checked("drops-ties", "known-wrong", { verdict: "wrong-answer", failure: failure("[1, 1]") }),
    checked("off-by-one", "known-wrong", { verdict: "panic", failure: failure("[]", { expected: null, got: "panicked: index out of bounds" }) }),
  );
  const input = `[${Array.from({ length: 80 }, (_, index) => index).join(", ")}]`;
  made.checked.contenders[2].worst = { shape: "random", size: 1_000, input, slowdown: 47, was_stopped: true };
  for (const [point, row] of timedRows(made)) {
    point.examples = [{ input: "[310, 7, 4096, 55, 1, 90210, 8, 23, 600, 12…", output: "[1, 7, 8, 12, 23, 55, 310, 600, 4096, 90210…" }];
    row.hot = [
      { function: `${row.contender}, with all that was inlined`, share: 0.8 },
      { function: "core::slice::sort::shared::smallsort::insertion_sort_shift_left", share: 0.15 },
    ];
    // The machine slowed down after the few rounds of the slowest.
    const busy = row.samples.map((/** @type {number} */ ns, /** @type {number} */ round) => (round < 10 ? ns : 1.5 * ns));
    if (point.size === 1_000) row.samples = row.contender === "insertion" ? row.samples.slice(0, 10) : busy;
  }
  return made;
}

/** Set-up, throughput, a heap from C, a stack of 3 MiB, and a warning. */
export function lookups() {
  const made = problem("lookups", { "half-hit": { scan: (n) => 50 * n, btree: (n) => 900 * Math.log(n), hash: () => 800 } });
  Object.assign(made, { description: "Lookups of integer keys in a table that does not change.", size_unit: "keys", throughput_unit: "lookups" });
  made.checked.warnings = ["On half-hit, `hash` is at least 3× as fast on inputs that it has met before, as if it remembers them in a cache."];
  for (const [point, row] of timedRows(made)) {
    point.work = 100;
    if (row.contender !== "scan") row.setup = { ns: (row.contender === "hash" ? 90 : 40) * point.size, heap_bytes: 16 * point.size };
    if (row.contender === "hash") Object.assign(row, { heap: null, malloc_bytes: 4_096 });
    if (row.contender === "btree" && point.size > 1_000) row.stack_bytes = 3 << 20;
  }
  return made;
}

/** A tolerance, a cost, and no instruction counts. */
export function sum() {
  const made = problem("sum", { positive: { exact: (n) => 9 * n, kahan: (n) => 4 * n, "in-order": (n) => n, lanes: (n) => 0.2 * n } });
  /** @type {Record<string, number>} */
  const ulps = { kahan: 1, "in-order": 480, lanes: 60 };
  /** @param {Json} owner @param {string} name @param {(string | null)[]} inputs */
  const addError = (owner, name, inputs) => {
    if (name in ulps) owner.max_error = { absolute: ulps[name] * 7e-12, relative: ulps[name] * 2e-16, ulps: ulps[name], up_to: 100_000, inputs };
  };
  for (const each of made.checked.contenders) addError(each, each.name, ["[0.1, 0.7, 1e-9]", "[0.25, 1e-17]", "[0.25, 1e-17]"]);
  for (const [point, row] of timedRows(made)) {
    addError(row, row.contender, [null, null, null]);
    Object.assign(row, { instructions: null, costs: { additions: point.size * row.contender.length } });
  }
  return made;
}

/** A corpus, with a known difference and a contender that is a program. */
export function markdown() {
  const files = ["manual/README.md", "manual/reference/a-page-with-a-very-long-name-indeed.md"];
  /** @type {Record<string, Model>} */
  const models = { "pulldown-cmark": (n) => 4 * n, "markdown-rs": (n) => 170 * n };
  const made = problem("markdown", Object.fromEntries(files.map((file) => [file, models])), [6_750]);
  Object.assign(made, { size_unit: "bytes", throughput_unit: "bytes" });
  for (const point of made.points) Object.assign(point, { corpus: "manual", work: point.size });
  for (const [, row] of timedRows(made).filter(([, each]) => each.contender === "markdown-rs")) {
    Object.assign(row, { instructions: null, heap: null, stack_bytes: null, program: { startup_ns: 600_000, peak_bytes: 5 << 20 } });
  }
  const example = { input: '"a \\"b\\""', expected: '"<p>a \\"b\\"</p>\\n"', got: '"<p>a &quot;b&quot;</p>\\n"' };
  made.checked.contenders[1].allowed = [{ name: "escaped quotes", cases: 9, example }];
  return made;
}

/** `fast` gives a wrong answer, and panics too. A planted mistake goes unnoticed. */
export function broken() {
  const made = problem("dedup", { random: { naive: (n) => 9 * n, hashed: (n) => 5 * n, fast: () => ({ status: "failed" }) } });
  const panic = failure("[0]", { expected: null, got: "panicked: attempt to subtract with overflow", backtrace: "0: dedup::fast\n   at src/lib.rs:12:9" });
  const wrong = failure("[1, 0, 1]", { printed: [{ contender: "fast", text: "kept 1\nkept 0" }], saved: "bakeoff-regressions/dedup.fast.json" });
  Object.assign(made.checked.contenders[2], { verdict: "wrong-answer", failure: wrong, other_failures: [["panic", panic]] });
  made.checked.contenders.push(checked("keeps-all", "known-wrong"));
  return made;
}

/**
 * One contender and its twin.
 * @param {string} name
 * @param {Model} today
 */
export function twins(name, today) {
  const made = problem(name, { random: { mine: today, "mine@main": (n) => 50 * n } });
  made.checked.contenders[1].role = "earlier";
  made.run.against = { revision: "main", commit: "0123456789abcdef0123456789abcdef01234567", fail_above: 10, shuffled_layouts: true, notes: [] };
  return made;
}
