// Getting to a problem: links, Back, and the filter.

import { addressOf, choose, follow, readAddress } from "./choices.js";
import { chooseOpen } from "./controls.js";
import { all, onClick } from "./elements.js";
import { showFirstRows } from "./sorting.js";

/** Draws what the address says. On a first visit it scrolls there; on later ones the browser does. */
function arrive() {
  const target = document.getElementById(readAddress());
  if (history.state) return;
  history.replaceState("visited", "");
  if (!target) return;
  if (target.hidden) choose(document.body, "filter", []);
  for (const details of all(target, ":scope > .deferred", HTMLDetailsElement)) {
    chooseOpen(details, true);
  }
  target.scrollIntoView();
  // So that Tab goes on from there.
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

/** Makes links within the page keep the reader's choices, which a plain `#anchor` would drop. */
export function followLinks() {
  onClick('a[href^="#"]', (link, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    for (const menu of all(document, ":popover-open", HTMLElement)) menu.hidePopover();
    history.pushState(null, "", addressOf(link.getAttribute("href")?.slice(1) ?? ""));
    arrive();
  });
  window.addEventListener("popstate", arrive);
  // A browser may put back what a control held, and does so after scripts have run.
  window.addEventListener("pageshow", readAddress);
  arrive();
}

/**
 * Leaves only the problems with the typed text in their names. Enter goes to the first.
 * @param {HTMLInputElement} input
 */
export function filterByName(input) {
  const parts = all(document, "[data-problem]", HTMLElement);
  const cards = all(document, ".card", HTMLElement);
  const [status] = all(document, ".matches", HTMLElement);
  follow(input, "filter", ([text = ""]) => {
    if (input.value !== text) input.value = text;
    const wanted = text.trim().toLowerCase();
    for (const part of parts) part.hidden = !part.dataset.problem?.toLowerCase().includes(wanted);
    for (const body of all(document, "#against tbody, #baseline tbody", HTMLTableSectionElement)) showFirstRows(body);
    const count = cards.filter((card) => !card.hidden).length;
    status.textContent = wanted && `Problems with “${text.trim()}” in their name: ${count} of ${cards.length}.`;
  });
  input.addEventListener("input", () => {
    choose(input, "filter", input.value ? [input.value] : []);
    status.scrollIntoView({ block: "center" });
  });
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter") cards.find((card) => !card.hidden)?.click();
  });
}
