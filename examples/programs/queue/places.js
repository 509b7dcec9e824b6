// Counts rotations with no queue: the front is a place in the list of those that are left.
const [size, , ...targets] = require("node:fs").readFileSync("/dev/stdin", "utf8").trim().split(/\s+/).map(Number);

const left = Array.from({ length: size }, (_, place) => place + 1);
let front = 0;
let count = 0;
for (const target of targets) {
  const place = left.indexOf(target);
  const distance = Math.abs(place - front);
  count += Math.min(distance, left.length - distance);
  left.splice(place, 1);
  front = place;
}
console.log(count);
