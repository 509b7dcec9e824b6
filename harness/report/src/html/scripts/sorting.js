// Sorting a table by a column.

import { choose, follow } from "./choices.js";
import { all } from "./elements.js";

const alphabet = new Intl.Collator("en", { numeric: true });

/**
 * Orders two rows by a column. Cells without a number stay last, whichever the direction.
 * @param {number} column
 * @param {1 | -1} direction
 * @returns {(a: HTMLTableRowElement, b: HTMLTableRowElement) => number}
 */
function byColumn(column, direction) {
  return (a, b) => {
    const [x, y] = [a.cells[column], b.cells[column]];
    const [first, second] = [x.dataset.value, y.dataset.value];
    if (first !== undefined && second !== undefined) {
      return direction * (Number(first) - Number(second));
    }
    if (first !== second) return first === undefined ? 1 : -1;
    return direction * alphabet.compare(x.textContent, y.textContent);
  };
}

/**
 * Thousands of rows take seconds to lay out, so a long table shows the first of those that the filter leaves.
 * @param {HTMLTableSectionElement} body
 */
export function showFirstRows(body) {
  const most = Number(body.dataset.most ?? Infinity);
  const left = [...body.rows].filter((row) => !row.hidden);
  left.forEach((row, index) => row.classList.toggle("beyond", index >= most));
}

/**
 * A click on a column's title sorts upwards, the next downwards, and the third not at all.
 * @param {HTMLTableElement} table
 */
export function sortOnClick(table) {
  const name = `sort ${table.parentElement?.ariaLabel}`;
  const headers = all(table, "th", HTMLTableCellElement);
  const body = table.tBodies[0];
  const unsorted = [...body.rows];
  for (const header of headers) {
    header.dataset.title = header.textContent;
    const button = document.createElement("button");
    button.type = "button";
    button.append(...header.childNodes);
    header.append(button);
    header.addEventListener("click", () => {
      const title = header.textContent;
      if (header.ariaSort === "descending") choose(table, name, []);
      else choose(table, name, header.ariaSort ? [title, "descending"] : [title]);
    });
  }
  follow(table, name, ([title, descending]) => {
    const chosen = headers.find((header) => header.textContent === title);
    if (!chosen && !headers.some((header) => header.ariaSort)) return;
    for (const header of headers) header.ariaSort = null;
    if (chosen) chosen.ariaSort = descending ? "descending" : "ascending";
    const order = chosen && byColumn(chosen.cellIndex, descending ? -1 : 1);
    for (const row of order ? unsorted.toSorted(order) : unsorted) body.append(row);
    showFirstRows(body);
  });
}
