// Made-up results, laid out as `docs/formats.md` says. They are the same on every run.

/** @typedef {Record<string, any>} Json */

const ROUNDS = 24;

/**
 * A contender's time at a size in nanoseconds, or the rest of a row that has none.
 * @typedef {(size: number) => number | Json} Model
 */

/**
 * @param {string} contender
 * @param {number | Json} ns
 * @param {number} seed
 */
function row(contender, ns, seed) {
  const empty = { contender, ran_out: null, samples: [], instructions: null, heap: null, stack_bytes: null, costs: {}, criterion: null };
  if (typeof ns !== "number") return { ...empty, ...ns };
  const bytes = 64 * (seed + 1);
  return {
    ...empty,
    status: "measured",
    samples: Array.from({ length: ROUNDS }, (_, round) => ns * (1 + 0.004 * Math.sin(round * (seed + 2)))),
    instructions: Math.round(3 * ns),
    heap: { peak_bytes: bytes, allocated_bytes: 2 * bytes, allocations: 2 },
    stack_bytes: 128 + bytes,
  };
}

/**
 * @param {string} name
 * @param {string} role
 * @param {Json} rest
 */
export function checked(name, role, rest = {}) {
  return { name, role, verdict: "agrees", cases_compared: 41_200, cases_skipped: 0, failure: null, limits: [], ...rest };
}

/**
 * @param {string} input
 * @param {Json} rest
 */
export function failure(input, rest = {}) {
  const replay = `BAKEOFF_REPLAY='v1:tape,${input.length},1,0:7d7c1210cb8c08e7' cargo bench --bench problems -- --check-only`;
  const found = { shape: "random", size: 2, input, found_by: "random search", replay };
  return { case: found, expected: "[0, 1]", got: "[1, 0]", notes: [], saved: null, ...rest };
}

/**
 * A problem whose contenders all agree. The first is the reference.
 * @param {string} name
 * @param {Record<string, Record<string, Model>>} shapes
 * @returns {Json}
 */
export function problem(name, shapes, sizes = [10, 1_000, 100_000]) {
  const contenders = [...new Set(Object.values(shapes).flatMap(Object.keys))];
  const points = Object.entries(shapes).flatMap(([shape, models]) =>
    sizes.map((size) => {
      const rows = Object.entries(models).map(([who, model], seed) => row(who, model(size), seed));
      return { shape, size, purpose: "declared", call_limit_ns: 1e9, rows };
    }),
  );
  const machine = { cpu: "Simulated 3000", cores: 2, os: "linux", arch: "x86_64" };
  const command = "cargo bench -- --seed 1";
  return {
    name,
    run: { machine, compiler: "rustc 1.88.0", aligned_loops: true, seed: 1, command, started: "2026-01-02T03:04:05Z", quick: false, notes: [] },
    checked: {
      contenders: contenders.map((who, index) => checked(who, index ? "contender" : "reference")),
      cases: 41_200,
      exhaustive: [],
      faults: [],
      notes: [],
      stack_limit_bytes: 2 << 20,
    },
    points,
    pictures: [],
  };
}

/**
 * @param {Json[]} problems
 * @param {Json} rest
 */
export function results(problems, rest = {}) {
  return { format: 1, complete: true, filter: null, problems, ...rest };
}

/**
 * Each timed row of a problem, after its point.
 * @param {Json} of
 * @returns {[Json, Json][]}
 */
export function timedRows(of) {
  /** @param {Json} point */
  const pairs = (point) => point.rows.map((/** @type {Json} */ each) => [point, each]);
  return of.points.flatMap(pairs).filter((/** @type {Json[]} */ [, each]) => each.samples.length);
}
