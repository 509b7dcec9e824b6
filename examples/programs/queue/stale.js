// Wrong: it goes round a ring that never gets shorter.
const [size, , ...targets] = require("node:fs").readFileSync("/dev/stdin", "utf8").trim().split(/\s+/).map(Number);

/** @type {number[]} */
const removed = [];
let front = 0;
let count = 0;
for (const target of targets) {
  const place = target - 1 - removed.filter((other) => other < target).length;
  count += Math.min(Math.abs(place - front), size - Math.abs(place - front));
  removed.push(target);
  front = place;
}
console.log(count);
