// Finding elements, with their types.

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
export function all(parent, selector, type) {
  const found = [...parent.querySelectorAll(selector)];
  return found.flatMap((element) => (element instanceof type ? [element] : []));
}

/**
 * The nearest element that matches, from an element or an event's target outwards.
 * @template {Element} T
 * @param {EventTarget | null} start
 * @param {string} selector
 * @param {new () => T} type
 */
export function around(start, selector, type) {
  const found = start instanceof Element ? start.closest(selector) : null;
  return found instanceof type ? found : null;
}

/**
 * Handles clicks on whatever matches, now or later.
 * @param {string} selector
 * @param {(element: HTMLElement, event: MouseEvent) => void} handle
 */
export function onClick(selector, handle) {
  document.addEventListener("click", (event) => {
    const element = around(event.target, selector, HTMLElement);
    if (element) handle(element, event);
  });
}
