// The values at the size that the reader points at.

import { all, around } from "./elements.js";

/**
 * The markers at the size nearest to a horizontal position, from the top down.
 * @param {SVGElement} chart
 * @param {number} x
 */
function markersNear(chart, x) {
  const markers = all(chart, "use", SVGUseElement);
  /** @param {Element} marker */
  const distance = (marker) => {
    const { left, right } = marker.getBoundingClientRect();
    return Math.abs((left + right) / 2 - x);
  };
  const nearest = markers.reduce((a, b) => (distance(b) < distance(a) ? b : a));
  return markers
    .filter((marker) => marker.dataset.size === nearest.dataset.size)
    .sort((a, b) => a.y.baseVal.value - b.y.baseVal.value);
}

/**
 * A marker's line in the tooltip: its symbol, its contender and its value.
 * @param {SVGUseElement} marker
 */
function describe(marker) {
  const line = document.createElement("div");
  const name = around(marker, ".series", SVGElement)?.dataset.name;
  const entries = all(marker.closest(".shape") ?? document, ".legend button", HTMLButtonElement);
  const key = entries.find((entry) => entry.value === name)?.querySelector(".key");
  line.append(key?.cloneNode(true) ?? "", marker.textContent);
  return line;
}

/**
 * Where a box starts that should lie next to the pointer and within the window.
 * @param {number} pointer
 * @param {number} length
 * @param {number} room
 */
function beside(pointer, length, room) {
  const gap = 16;
  const fitsAfter = pointer + gap + length <= room;
  return fitsAfter ? pointer + gap : Math.max(0, pointer - gap - length);
}

/** @param {HTMLElement} tooltip */
export function giveValuesOnHover(tooltip) {
  /** @type {SVGUseElement[]} */
  let markers = [];
  const hide = () => {
    tooltip.hidden = true;
    for (const marker of markers.splice(0)) marker.classList.remove("pointed");
  };
  /** @param {MouseEvent} event */
  const point = ({ target, clientX, clientY }) => {
    hide();
    const chart = around(target, ".chart", SVGElement);
    if (!chart) return;
    markers = markersNear(chart, clientX);
    for (const marker of markers) marker.classList.add("pointed");
    const heading = document.createElement("strong");
    heading.textContent = `Size ${markers[0].dataset.size}`;
    tooltip.replaceChildren(heading, ...markers.map(describe));
    tooltip.hidden = false;
    tooltip.style.left = `${beside(clientX, tooltip.offsetWidth, document.body.clientWidth)}px`;
    tooltip.style.top = `${beside(clientY, tooltip.offsetHeight, window.innerHeight)}px`;
  };
  document.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "touch") point(event);
  });
  // A finger that scrolls is cancelled instead of lifted.
  document.addEventListener("pointerup", point);
  document.documentElement.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") hide();
  });
  // A finger's tooltip stays until anything else happens. Captured, since a table's scroll does not bubble.
  for (const type of ["choice", "keydown", "pointerdown", "resize", "scroll"]) {
    window.addEventListener(type, hide, { capture: true });
  }
}
