// The reader's choices. They live in the address, as `#anchor?problem.choice=name&…`, and both the
// controls and the content are drawn from there. So a reload, a link and Back all give one view.

import { around } from "./elements.js";

let anchor = "";
let choices = new URLSearchParams();

/**
 * By the key of a choice, what draws it.
 * @type {Map<string, ((values: string[]) => void)[]>}
 */
const followers = new Map();

/**
 * Each problem has choices of its own.
 * @param {Element} element
 * @param {string} name
 */
function keyOf(element, name) {
  const problem = around(element, ".problem", HTMLElement);
  return problem ? `${problem.dataset.problem}.${name}` : name;
}

/** @param {string} key */
function redraw(key) {
  for (const draw of followers.get(key) ?? []) draw(choices.getAll(key));
}

/**
 * Calls `draw` with the values of a choice, now and whenever they may have changed.
 * @param {Element} control
 * @param {string} name
 * @param {(values: string[]) => void} draw
 */
export function follow(control, name, draw) {
  const key = keyOf(control, name);
  followers.set(key, [...(followers.get(key) ?? []), draw]);
  draw(choices.getAll(key));
}

/**
 * Makes a choice. The address then leads to the part of the page that holds the control.
 * @param {Element} control
 * @param {string} name
 * @param {string[]} values
 */
export function choose(control, name, values) {
  const key = keyOf(control, name);
  choices.delete(key);
  for (const value of values) choices.append(key, value);
  // A filter may hide the problem that the address has led to.
  anchor = control.closest("main [id]")?.id ?? (name === "filter" && values.length > 0 ? "problems" : anchor);
  redraw(key);
  document.dispatchEvent(new Event("choice"));
  history.replaceState(history.state, "", addressOf(anchor));
}

/**
 * Adds a value to a choice of several, or takes it out.
 * @param {Element} control
 * @param {string} name
 * @param {string} value
 * @param {boolean} isChosen
 */
export function include(control, name, value, isChosen) {
  const others = choices.getAll(keyOf(control, name)).filter((other) => other !== value);
  choose(control, name, isChosen ? [...others, value] : others);
}

/**
 * The address of a place on the page, with the present choices.
 * @param {string} id
 */
export function addressOf(id) {
  const address = new URL(location.href);
  address.hash = String(choices) ? `${id}?${choices}` : id;
  return address;
}

/** Draws the choices that the address holds, and gives its anchor. */
export function readAddress() {
  const [id, ...query] = location.hash.slice(1).split("?");
  [anchor, choices] = [id, new URLSearchParams(query.join("?"))];
  for (const key of followers.keys()) redraw(key);
  document.dispatchEvent(new Event("choice"));
  return anchor;
}
