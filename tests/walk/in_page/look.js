// What a person would see: the page and each sheet over it, with their controls and what has been entered.
// This folder's scripts are joined into one, and so share their names.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

const CONTROLS = "a[href], button, summary, label:has(input), input, select, textarea";
const TAPPED = "[type=checkbox], [type=radio], [type=file]";

/** The first selector that matches names a control's kind. */
const KINDS = {
  file: "[type=file], label:has([type=file])",
  choice: `${TAPPED}, label`,
  number: "[type=number], [inputmode=numeric]",
  text: "input, textarea",
  select: "select",
  link: "a",
  field: "[data-field]",
  deck: ".deck [data-card]",
  card: "[data-card]",
  owner: ".group [aria-pressed]",
  player: ".players button",
  foot: "dialog footer button",
};

/** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
const all = (selector, root = document) =>
  /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @type {(layer: HTMLElement, selector: string) => HTMLElement[]} */
const within = (layer, selector) =>
  all(selector, layer).filter((each) => (each.closest("dialog") ?? document.body) === layer);

/** @param {Element} element */
const isShown = (element) => element.checkVisibility({ visibilityProperty: true });

/** @param {HTMLElement | null | undefined} element */
// biome-ignore lint/performance/useDomNodeTextContent: only the words that are shown count.
const textOf = (element) => element?.innerText ?? "";

/** @param {HTMLElement | null | undefined} element */
const wordsOf = (element) => textOf(element).replace(/\s+/g, " ").trim();

/** @param {HTMLElement} element */
function labelOf(element) {
  const label = /** @type {Field} */ (element).labels?.[0] ?? element;
  return element.getAttribute("aria-label")?.trim() ?? wordsOf(label);
}

/** @param {HTMLElement} element */
const kindOf = (element) => Object.entries(KINDS).find(([, its]) => element.matches(its))?.[0] ?? "button";

/** Its backdrop covers the screen, so whatever is hit belongs to it. */
const topLayer = () =>
  document.elementFromPoint(innerWidth / 2, innerHeight - 4)?.closest("dialog") ??
  all("dialog[open]").at(-1) ??
  document.body;

function layers() {
  const top = topLayer();
  return [...[document.body, ...all("dialog[open]")].filter((each) => each !== top), top];
}

/** @param {HTMLElement} element */
function isUsable(element) {
  if (element.matches(":disabled, [readonly], [inert] *") || !isShown(element)) return false;
  if (element.matches("label")) return Boolean(element.querySelector(TAPPED));
  if (element.matches("label input")) return !element.matches(TAPPED);
  return !(element instanceof HTMLAnchorElement) || element.origin === location.origin;
}

/** By a name that outlasts a redrawing of the page. */
function controls() {
  /** @type {Map<string, HTMLElement>} */
  const found = new Map();
  for (const element of within(topLayer(), CONTROLS).filter(isUsable)) {
    const name = `${kindOf(element)} ${element.dataset.field ?? element.dataset.card ?? labelOf(element)}`;
    let twins = 0;
    while (found.has(`${name} ${twins}`)) twins++;
    found.set(`${name} ${twins}`, element);
  }
  return found;
}

/** @param {HTMLElement} slot */
const heldIn = (slot) =>
  slot.querySelector("[role=img]")
    ? all("[role=img]", slot).map(labelOf)
    : (textOf(slot).match(/\d+/g) ?? []);

/** @param {Element} group */
const ownerOf = (group) => wordsOf(all("[aria-pressed=true]:not([data-card])", group)[0]);

/** @param {HTMLElement} element */
function isBlank(element) {
  if (element.matches("[data-field]")) return !heldIn(element).length;
  const group = element.closest(".group");
  if (group) return !ownerOf(group);
  const name = element.querySelector("[type=radio]")?.getAttribute("name");
  return Boolean(name) && !all(":checked").some((each) => each.getAttribute("name") === name);
}

/** @param {HTMLElement} layer */
function enteredOn(layer) {
  /** @type {Record<string, string>} */
  const found = {};
  for (const element of within(layer, "input:not([type=file], [type=hidden]), select, textarea")) {
    if (!isShown(element.closest("details") ?? element)) continue; // Folded away is not gone.
    const field = /** @type {Field} */ (element);
    const name = field.name || labelOf(field);
    if (field.type === "checkbox") found[`${name} ${field.value}`] = field.matches(":checked") ? "on" : "off";
    else if (field.type !== "radio") found[`${name} ${field.getAttribute("aria-label") ?? ""}`] = field.value;
    else if (field.matches(":checked")) found[name] = field.value;
  }
  for (const slot of within(layer, "[data-field]").filter(isShown))
    found[String(slot.dataset.field)] = heldIn(slot).join(", ");
  for (const group of within(layer, ".group:has([data-card])")) {
    const cards = all("[data-card]", group).map((each) => each.dataset.card);
    found[`group ${cards}`] = "shown";
    found[`owner of ${cards}`] = ownerOf(group);
  }
  for (const card of within(layer, "[data-role=chosen] [data-card], [data-card][aria-pressed=true]"))
    if (layer !== document.body && !card.closest(".group")) found[`card ${card.dataset.card}`] = "picked";
  return Object.fromEntries(Object.entries(found).filter(([, value]) => value));
}

const entries = () =>
  layers().map((layer) => ({
    title: layer === document.body ? "" : wordsOf(layer.querySelector("h2")) || "A sheet",
    entered: enteredOn(layer),
  }));

// biome-ignore lint/correctness/noUnusedVariables: taps.js calls it.
function look() {
  return {
    path: location.pathname + location.search,
    layers: entries(),
    controls: [...controls()].map(([key, element]) => ({
      key,
      kind: kindOf(element),
      label: element.dataset.card ?? labelOf(element),
      is_blank: isBlank(element),
      is_main: element.matches(".primary, footer > :first-child"),
      is_on: element.matches("[aria-pressed=true], [aria-current]"),
      changes_match: changesMatch(element),
      options: element instanceof HTMLSelectElement ? [...element.options].map(({ value }) => value) : [],
    })),
    text: textOf(document.body),
    status: within(document.body, "[role=status]").filter(isShown).map(wordsOf).join(" "),
    alerts: all("[role=alert]").filter(isShown).map(wordsOf).filter(Boolean),
  };
}

/**
 * Scrolls to a control if need be, and gives a point where a finger would reach it, or null.
 * @param {[string, number, number]} where Its key, and how far across it and down it to aim.
 */
function aim([key, across, down]) {
  const element = controls().get(key);
  if (!element) return null;
  /** @type {(across: number, down: number) => { x: number, y: number, box: number[] } | null} */
  const reach = (across, down) => {
    const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
    const [x, y] = [left + width * across, top + height * down];
    return element.contains(document.elementFromPoint(x, y))
      ? { x, y, box: [left, top, right, bottom] }
      : null;
  };
  if (!reach(across, down)) element.scrollIntoView({ block: "center", behavior: "instant" });
  return reach(across, down) ?? reach(0.5, 0.5);
}

const roomAboveSheet = () => topLayer().getBoundingClientRect().top;

Object.assign(window, { walk: { aim, controls, lookWhenStill, roomAboveSheet } });
