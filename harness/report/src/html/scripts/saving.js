// Saving a chart as an SVG file that needs nothing else: no style sheet, script or font. It has the
// colours that the page shows, on a background of its own, so that it reads on any other page.

import { all, around } from "./elements.js";

/** What the style sheet says of a chart's parts. */
const PAINT = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linejoin", "opacity", "font-size"];

/** In the chart's units, of which there are two to a pixel. */
const [MARGIN, LINE, TEXT_SIZE, TITLE_SIZE] = [24, 36, 24, 30];

/** A character's width as a share of its size. It is generous, because the reader's font is unknown. */
const CHARACTER_WIDTH = 0.6;

/** File systems allow 255. */
const LONGEST_NAME_BYTES = 200;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function svgElement(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * A copy with its styles as attributes, and with each marker's symbol in place of a reference to it.
 * @param {Node} node
 * @returns {Node}
 */
function painted(node) {
  if (!(node instanceof SVGElement) || node instanceof SVGTitleElement) return node.cloneNode(true);
  const isMarker = node instanceof SVGUseElement;
  const source = (isMarker && document.querySelector(node.href.baseVal)) || node;
  const kept = [...source.attributes].filter(({ name }) => !/^(aria-|class|data-|id|role)/.test(name));
  const attributes = Object.fromEntries(kept.map(({ name, value }) => [name, value]));
  const style = getComputedStyle(node);
  for (const name of PAINT) attributes[name] = style.getPropertyValue(name);
  if (isMarker) attributes.transform = `translate(${node.x.baseVal.value} ${node.y.baseVal.value})`;
  if (node instanceof SVGSVGElement) attributes.overflow = "visible";
  return svgElement(source.localName, attributes, ...[...node.childNodes].map(painted));
}

/** The parts of a file, from the top down. */
class Rows {
  /** @type {Element[]} */
  parts = [];
  height = MARGIN;

  /** @param {number} width */
  constructor(width) {
    this.width = width;
  }

  /**
   * @param {string} text
   * @param {number} size
   * @param {string} fill
   */
  addText(text, size, fill) {
    const most = Math.floor((this.width - 2 * MARGIN) / (size * CHARACTER_WIDTH));
    for (const [line] of text.matchAll(new RegExp(`\\S.{0,${most - 1}}(?=\\s|$)|\\S{${most}}`, "gu"))) {
      this.parts.push(svgElement("text", { x: MARGIN, y: this.height + size, "font-size": size, fill }, line));
      this.height += size * 1.5;
    }
  }

  /**
   * @param {SVGElement[]} series
   * @param {string} fill
   */
  addLegend(series, fill) {
    let x = MARGIN;
    for (const each of series) {
      const name = each.dataset.name ?? "";
      const width = 2 * MARGIN + name.length * TEXT_SIZE * CHARACTER_WIDTH;
      if (x > MARGIN && x + width > this.width) [x, this.height] = [MARGIN, this.height + LINE];
      const [marker] = all(each, "use", SVGUseElement);
      const symbol = /** @type {Element} */ (painted(marker));
      symbol.replaceChildren();
      symbol.setAttribute("transform", "translate(11 -8)");
      const label = svgElement("text", { x: 30, "font-size": TEXT_SIZE, fill }, name);
      if (width > this.width - MARGIN) {
        label.setAttribute("textLength", String(this.width - 3 * MARGIN));
        label.setAttribute("lengthAdjust", "spacingAndGlyphs");
      }
      // A faded line keeps a faded marker, and a name that can be read.
      symbol.setAttribute("opacity", getComputedStyle(each).opacity);
      const place = { transform: `translate(${x} ${this.height + LINE})` };
      this.parts.push(svgElement("g", place, symbol, label));
      x += width;
    }
    this.height += LINE + MARGIN;
  }

  /** @param {SVGSVGElement} chart */
  addChart(chart) {
    const place = { transform: `translate(${MARGIN} ${this.height})` };
    this.parts.push(svgElement("g", place, ...[...chart.children].map(painted)));
    this.height += chart.viewBox.baseVal.height + MARGIN / 2;
  }
}

/**
 * @param {HTMLElement} figure
 * @param {SVGSVGElement} chart
 * @param {string} title
 */
function standalone(figure, chart, title) {
  const [hint] = all(figure, "figcaption small", HTMLElement);
  const { color: ink, backgroundColor: background } = getComputedStyle(figure);
  const muted = getComputedStyle(hint).color;
  const rows = new Rows(chart.viewBox.baseVal.width + 2 * MARGIN);
  rows.addText(title, TITLE_SIZE, ink);
  rows.addText(hint.textContent, TEXT_SIZE, muted);
  rows.addLegend(all(chart, ".series", SVGElement), ink);
  rows.addChart(chart);
  for (const note of [figure.querySelector(".note"), figure.closest(".problem")?.querySelector(".machine")]) {
    rows.addText(note?.textContent ?? "", TEXT_SIZE * 0.8, muted);
  }
  const [width, height] = [rows.width, Math.ceil(rows.height + MARGIN / 2)];
  const box = { viewBox: `0 0 ${width} ${height}`, width: width * 0.75, height: height * 0.75 };
  return svgElement(
    "svg",
    { ...box, role: "img", "font-family": "sans-serif" },
    svgElement("title", {}, title),
    svgElement("rect", { width, height, fill: background }),
    ...rows.parts,
  );
}

/** @param {HTMLElement} button */
export function saveChart(button) {
  const figure = around(button, "figure", HTMLElement);
  const [chart] = figure ? all(figure, ".chart:not([hidden] *)", SVGSVGElement) : [];
  if (!figure || !chart) return;
  const problem = around(figure, ".problem", HTMLElement)?.dataset.problem;
  const shape = around(figure, ".shape", HTMLElement)?.dataset.name;
  const title = `${problem} on ${shape}: ${chart.ariaLabel}`;
  const markup = new XMLSerializer().serializeToString(standalone(figure, chart, title));
  // XML has no way to write most control characters, and a name may hold any.
  const text = markup.replace(/(?![\t\n])[\p{Cc}\uFFFE\uFFFF]/gu, "\uFFFD");

  // Only letters and digits, which mean nothing to a shell or a file system.
  const words = `${problem} ${shape} ${chart.ariaLabel}`.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const { read } = new TextEncoder().encodeInto(words.join("-"), new Uint8Array(LONGEST_NAME_BYTES));
  const link = document.createElement("a");
  link.download = `${words.join("-").slice(0, read) || "chart"}.svg`;
  link.href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`;
  link.click();
}
