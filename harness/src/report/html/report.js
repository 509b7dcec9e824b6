// The page is complete without this script. It adds the controls.

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
function all(parent, selector, type) {
  const found = [...parent.querySelectorAll(selector)];
  return found.flatMap((element) => (element instanceof type ? [element] : []));
}

/**
 * Calls `apply` now, for the choice that the browser may have restored, and on every change.
 * @param {HTMLSelectElement} select
 * @param {() => void} apply
 */
function follow(select, apply) {
  select.addEventListener("change", apply);
  apply();
}

/**
 * Orders two rows by a column. Cells without a number stay last, whichever the direction.
 * @param {HTMLTableCellElement} header
 * @param {1 | -1} direction
 * @returns {(a: HTMLTableRowElement, b: HTMLTableRowElement) => number}
 */
function byColumn(header, direction) {
  const words = new Intl.Collator("en", { numeric: true });
  return (a, b) => {
    const [x, y] = [a.cells[header.cellIndex], b.cells[header.cellIndex]];
    const [first, second] = [x.dataset.value, y.dataset.value];
    if (first !== undefined && second !== undefined) {
      return direction * (Number(first) - Number(second));
    }
    if (first !== second) return first === undefined ? 1 : -1;
    return direction * words.compare(x.textContent, y.textContent);
  };
}

/** @param {HTMLTableElement} table */
function sortOnClick(table) {
  const headers = all(table, "th", HTMLTableCellElement);
  const body = table.tBodies[0];
  for (const header of headers) {
    const button = document.createElement("button");
    button.type = "button";
    button.append(...header.childNodes);
    header.append(button);
    header.addEventListener("click", () => {
      const ascending = header.ariaSort !== "ascending";
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = ascending ? "ascending" : "descending";
      body.append(...[...body.rows].sort(byColumn(header, ascending ? 1 : -1)));
    });
  }
}

/** @param {HTMLElement} shapes */
function showOneShape(shapes) {
  const tabs = all(shapes, ".tabs button", HTMLButtonElement);
  const panels = all(shapes, ".shape", HTMLElement);
  /** @param {number} chosen */
  const show = (chosen) => {
    tabs.forEach((tab, index) => (tab.ariaPressed = String(index === chosen)));
    panels.forEach((panel, index) => (panel.hidden = index !== chosen));
  };
  tabs.forEach((tab, index) => tab.addEventListener("click", () => show(index)));
  show(0);
}

/** @param {HTMLElement} shape */
function followChoices(shape) {
  for (const select of all(shape, ".speed-up select", HTMLSelectElement)) {
    const charts = all(shape, ".speed-up .choice", HTMLElement);
    follow(select, () => {
      charts.forEach((chart, index) => (chart.hidden = index !== select.selectedIndex));
    });
  }
  for (const select of all(shape, ".sizes select", HTMLSelectElement)) {
    follow(select, () => {
      for (const row of all(shape, "tr[data-size]", HTMLElement)) {
        row.hidden = select.value !== "" && row.dataset.size !== select.value;
      }
    });
  }
}

/**
 * Lets a legend single out contenders in all the charts of a problem.
 * @param {HTMLElement} problem
 */
function singleOutOnClick(problem) {
  const buttons = all(problem, ".legend button", HTMLButtonElement);
  /** @type {Set<string | undefined>} */
  const chosen = new Set();
  for (const button of buttons) {
    button.addEventListener("click", () => {
      if (!chosen.delete(button.dataset.series)) chosen.add(button.dataset.series);
      for (const each of buttons) each.ariaPressed = String(chosen.has(each.dataset.series));
      for (const series of all(problem, ".series", SVGElement)) {
        series.classList.toggle("faded", chosen.size > 0 && !chosen.has(series.dataset.series));
      }
    });
  }
}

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
  const series = marker.parentElement?.dataset.series;
  const key = marker.closest(".problem")?.querySelector(`.legend [data-series="${series}"] .key`);
  line.append(key?.cloneNode(true) ?? "", marker.textContent);
  return line;
}

/**
 * @param {SVGElement} chart
 * @param {HTMLElement} tooltip
 */
function giveValuesOnHover(chart, tooltip) {
  const hide = () => {
    tooltip.hidden = true;
    for (const marker of document.querySelectorAll(".pointed")) marker.classList.remove("pointed");
  };
  /** @param {PointerEvent} event */
  const show = ({ clientX, clientY }) => {
    hide();
    const markers = markersNear(chart, clientX);
    for (const marker of markers) marker.classList.add("pointed");
    const heading = document.createElement("strong");
    heading.textContent = `Size ${markers[0].dataset.size}`;
    tooltip.replaceChildren(heading, ...markers.map(describe));
    tooltip.hidden = false;
    tooltip.style.left = `${beside(clientX, tooltip.offsetWidth, document.body.clientWidth)}px`;
    tooltip.style.top = `${beside(clientY, tooltip.offsetHeight, window.innerHeight)}px`;
  };
  chart.addEventListener("pointermove", show);
  chart.addEventListener("pointerdown", show);
  // A finger leaves as soon as it lifts, so its tooltip stays until the page scrolls.
  chart.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") hide();
  });
  document.addEventListener("scroll", () => {
    if (!tooltip.hidden) hide();
  });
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

const root = document.documentElement;
root.classList.add("scripted");
for (const select of all(document, "#theme", HTMLSelectElement)) {
  follow(select, () => (root.style.colorScheme = select.value));
}
all(document, "table", HTMLTableElement).forEach(sortOnClick);
all(document, ".shapes", HTMLElement).forEach(showOneShape);
all(document, ".shape", HTMLElement).forEach(followChoices);
all(document, ".problem", HTMLElement).forEach(singleOutOnClick);
for (const tooltip of all(document, "#tooltip", HTMLElement)) {
  for (const chart of all(document, ".chart", SVGElement)) giveValuesOnHover(chart, tooltip);
}
