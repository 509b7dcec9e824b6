// The controls that choose what a problem shows.

import { choose, follow, include } from "./choices.js";
import { all } from "./elements.js";
import { sortOnClick } from "./sorting.js";

/**
 * Ties a list to the choice of its name. Where it lacks what was chosen, it shows its default.
 * @param {HTMLSelectElement} select
 * @param {(value: string, lacking?: string) => void} draw
 */
export function followSelect(select, draw) {
  const options = [...select.options];
  const usual = options.find((option) => option.defaultSelected) ?? options[0];
  select.addEventListener("change", () => choose(select, select.name, [select.value]));
  follow(select, select.name, ([value]) => {
    (options.find((option) => option.value === value) ?? usual).selected = true;
    draw(select.value, value === select.value ? undefined : value);
  });
}

/** @param {HTMLElement} shapes */
function showOneShape(shapes) {
  const tabs = all(shapes, ".tabs button", HTMLButtonElement);
  const panels = all(shapes, ".shape", HTMLElement);
  for (const tab of tabs) tab.addEventListener("click", () => choose(tab, "shape", [tab.value]));
  follow(shapes, "shape", ([name]) => {
    const chosen = Math.max(0, tabs.findIndex((tab) => tab.value === name));
    tabs.forEach((tab, index) => (tab.ariaPressed = String(index === chosen)));
    panels.forEach((panel, index) => panel.classList.toggle("unchosen", index !== chosen));
  });
}

/** @param {HTMLElement} shape */
function showOneRivalAndSize(shape) {
  for (const select of all(shape, "[name=against]", HTMLSelectElement)) {
    followSelect(select, (rival, lacking) => {
      for (const note of all(shape, ".lacking", HTMLElement)) {
        note.textContent = lacking ? `${lacking} was not timed on this shape, so speed-ups are against ${rival}.` : "";
      }
      for (const part of all(shape, "[data-against]", HTMLElement)) {
        part.hidden = part.dataset.against !== rival;
      }
      for (const name of all(shape, ".static", HTMLElement)) name.textContent = rival;
    });
  }
  for (const select of all(shape, "[name=size]", HTMLSelectElement)) {
    followSelect(select, (size) => {
      for (const row of all(shape, "tr[data-size]", HTMLElement)) {
        row.classList.toggle("unchosen", size !== "all" && row.dataset.size !== size);
      }
    });
  }
}

/**
 * Lets a legend single out contenders. A chart that has none of them shows all that it has.
 * @param {HTMLElement} shape
 */
function singleOutOnClick(shape) {
  const buttons = all(shape, ".legend button", HTMLButtonElement);
  for (const button of buttons) {
    button.addEventListener("click", () => {
      include(button, "contender", button.value, button.ariaPressed !== "true");
    });
  }
  follow(shape, "contender", (names) => {
    for (const button of buttons) button.ariaPressed = String(names.includes(button.value));
    for (const chart of all(shape, ".chart", SVGElement)) {
      const series = all(chart, ".series", SVGElement);
      const chosen = series.filter((each) => names.includes(each.dataset.name ?? ""));
      for (const each of series) {
        each.classList.toggle("faded", chosen.length > 0 && !chosen.includes(each));
      }
    }
  });
}

/**
 * Turns content that was deferred from text into elements.
 * @param {HTMLDetailsElement} details
 */
function parseDeferred(details) {
  const source = details.querySelector(":scope > noscript");
  if (!source) return;
  const content = document.createElement("div");
  // The report escaped it as it does the rest of the page.
  content.innerHTML = source.textContent;
  source.replaceWith(content);
  addControls(content);
}

/**
 * @param {HTMLDetailsElement} details
 * @param {boolean} isOpen
 */
export function chooseOpen(details, isOpen) {
  include(details, "open", details.dataset.name ?? "", isOpen);
}

/** @param {HTMLDetailsElement} details */
function followOpening(details) {
  details.querySelector("summary")?.addEventListener("click", (event) => {
    event.preventDefault();
    chooseOpen(details, !details.open);
  });
  follow(details, "open", (names) => {
    details.open = names.includes(details.dataset.name ?? "");
    if (details.open) parseDeferred(details);
  });
}

/**
 * Opens all that the filter leaves, without choosing to.
 * @param {ParentNode} parent
 */
export function openEverything(parent) {
  for (const details of all(parent, "details:not([hidden] *)", HTMLDetailsElement)) {
    parseDeferred(details);
    details.open = true;
    openEverything(details);
  }
}

/** @param {ParentNode} parent */
export function addControls(parent) {
  all(parent, "table", HTMLTableElement).forEach(sortOnClick);
  all(parent, ".shapes", HTMLElement).forEach(showOneShape);
  all(parent, ".shape", HTMLElement).forEach(showOneRivalAndSize);
  all(parent, ".shape", HTMLElement).forEach(singleOutOnClick);
  // Last, because what it opens adds its own controls.
  all(parent, "details", HTMLDetailsElement).forEach(followOpening);
}
