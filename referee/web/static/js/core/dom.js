// Helpers for building elements and handling events. Strings are always inserted as text.

const ICONS = new URL("../../vendor/lucide.svg", import.meta.url).pathname;
const SVG = "http://www.w3.org/2000/svg";

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Child | Child[]} Children */
/** @typedef {{ name: string, initial: string, color: number }} Badge See referee/matches/badges.py. */

/**
 * Creates an element: `el("button", { class: "button", onclick }, "Done")`. Skips false and null values.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} attributes
 * @param {Children[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  if (tag === "button") element.setAttribute("type", "button");
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    // The content security policy forbids the style attribute.
    else if (name === "style") Object.assign(element.style, value);
    else if (value != null && (value !== false || name.startsWith("aria-")))
      element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

/**
 * Replaces an element's children.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Children[]} children
 */
export function fill(parent, ...children) {
  const present = children.flat().filter((child) => child || child === 0);
  parent.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
  return parent;
}

/**
 * @param {Children} label
 * @param {() => unknown} onclick
 * @param {string} variant Extra classes, such as "primary".
 */
export const button = (label, onclick, variant = "") =>
  el("button", { class: `button ${variant}`, onclick }, label);

/** @param {string} id Of an element that the page always has. */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {number} number
 * @param {string} noun
 */
export const pluralize = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} name A symbol in vendor/lucide.svg. */
export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `${ICONS}#${name}`);
  return svg;
}

/** @param {Badge} badge */
export const avatar = ({ initial, color }) =>
  el("span", { class: "avatar", "data-color": color, "aria-hidden": true }, initial);

/**
 * Handles a click on anything that matches the selector, now or after the page has changed.
 * @param {string} selector
 * @param {(target: HTMLElement, event: MouseEvent) => unknown} handle
 */
export function onClick(selector, handle) {
  document.addEventListener("click", (event) => {
    const target = event.target instanceof Element && event.target.closest(selector);
    if (target instanceof HTMLElement) handle(target, event);
  });
}

/**
 * Sends an event to the page's other modules.
 * @param {string} name
 * @param {unknown} [detail]
 */
export const emit = (name, detail) => document.dispatchEvent(new CustomEvent(`tonk:${name}`, { detail }));

/**
 * @param {string} name
 * @param {(detail: any) => unknown} handle
 */
export const listen = (name, handle) =>
  document.addEventListener(`tonk:${name}`, (event) => handle(/** @type {CustomEvent} */ (event).detail));

/**
 * Returns the data in the `<script type="application/json">` that has this id, or null.
 * @param {string} id
 */
export const pageData = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");
