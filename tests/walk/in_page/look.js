// What a person would see: the page and its top sheet, with their controls and what has been entered.
// This folder's scripts are joined into one, and so share their names. They go by markup, and import
// nothing from the app.

/** @typedef {HTMLInputElement | HTMLSelectElement} Field */

const CONTROLS = "a[href], button, summary, label:has(input), input, select, textarea";
const TAPPED = "[type=checkbox], [type=radio], [type=file]";
const WRITES = [
  "[data-tap], [data-post], [data-undo], [data-play-again], [data-ending], #local-screen :not(.tiles) > button",
  "[data-hand=endTurn], [data-hand=drop], [data-hand=skipRound], button[form]",
].join();
/** The card pad's buttons that enter a move. */
const PAD_MOVE = / (spreads|hits)$|^(Show |Discard$)/;

/** The first selector that matches names a control's kind. */
const KINDS = {
  file: "[type=file], label:has([type=file])",
  choice: `${TAPPED}, label`,
  number: "[type=number], [inputmode=numeric], [inputmode=decimal], .balance",
  text: "input, textarea",
  select: "select",
  link: "a",
  field: ".card-field",
  deck: ".deck [data-card]",
  card: "[data-card]",
  owner: ".group [aria-pressed]",
  player: "button[data-player], [data-player] > .who",
  foot: "dialog footer button",
};

/** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

/** @param {Element} element */
const isShown = (element) => element.checkVisibility({ visibilityProperty: true });

/** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
const shown = (selector, root) => all(selector, root).filter(isShown);

/** @param {HTMLElement | null | undefined} element */
// biome-ignore lint/performance/useDomNodeTextContent: only the words that are shown count.
const textOf = (element) => element?.innerText ?? "";

/** @param {HTMLElement | null | undefined} element */
const wordsOf = (element) => textOf(element).replace(/\s+/g, " ").trim();

/** @param {HTMLElement} element */
function labelOf(element) {
  const named = element.matches("label") ? (element.querySelector("[aria-label]") ?? element) : element;
  const label = element.labels?.[0]?.querySelector("span") ?? element.labels?.[0] ?? element;
  return element.getAttribute("aria-label") ?? named.getAttribute("aria-label") ?? wordsOf(label);
}

/** @param {HTMLElement} element */
const kindOf = (element) => Object.entries(KINDS).find(([, its]) => element.matches(its))?.[0] ?? "button";

const topLayer = () => all("dialog[open]").at(-1) ?? document.body;

/** @param {HTMLElement} layer */
const titleOf = (layer) => (layer === document.body ? "" : String(layer.ariaLabel));

/** @param {HTMLElement} element */
function isUsable(element) {
  if (element.matches(":disabled, [readonly], [inert] *, [download]") || !isShown(element)) return false;
  if (element.matches("label")) return Boolean(element.querySelector(TAPPED));
  if (element.matches("label input")) return !element.matches(TAPPED);
  if (!(element instanceof HTMLAnchorElement)) return true;
  return element.origin === location.origin && !/\.\w+$/.test(element.pathname);
}

/** Returns the top layer's controls, each under a key that outlasts a redraw. */
function controls() {
  /** @type {Map<string, HTMLElement>} */
  const found = new Map();
  for (const element of all(CONTROLS, topLayer()).filter(isUsable)) {
    const { card, player } = element.dataset;
    const name = `${kindOf(element)} ${card ?? player ?? (element.id || element.name || labelOf(element))}`;
    let twins = 0;
    while (found.has(`${name} ${twins}`)) twins++;
    found.set(`${name} ${twins}`, element);
  }
  return found;
}

/** @param {HTMLElement} control */
const isWrite = (control) =>
  control.matches(WRITES) || (control.matches(".card-pad footer button") && PAD_MOVE.test(labelOf(control)));

/** Returns the names of the form fields that using the control asks to change. @param {HTMLElement} control */
function fieldsSetBy(control) {
  if (control.dataset.values) return Object.keys(JSON.parse(control.dataset.values));
  const field = control.matches("label") ? control.querySelector("input") : control;
  return field?.matches("input[name], select[name]") ? [field.name] : [];
}

/** @param {HTMLElement} element */
function isBlank(element) {
  if (element.matches(".card-field")) return !element.matches(".filled");
  if (element.matches("[data-total-for], [data-count-of]")) return !element.value;
  const group = element.closest(".group");
  if (group) return !group.querySelector("[aria-pressed=true]:not([data-card])");
  const name = element.querySelector("[type=radio]")?.getAttribute("name");
  return Boolean(name) && !all(":checked").some((each) => each.getAttribute("name") === name);
}

/** @returns {Field[]} */
const namedFields = () => all("input[name]:not([type=file]), select[name]").filter((field) => field.form);

/** @type {(field: Field) => string} */
const fieldKey = ({ name, type, value }) =>
  ["radio", "checkbox"].includes(type) ? `${name}=${value}` : name;

/** @type {(field: Field) => string} */
const valueIn = (field) => (field.matches(TAPPED) ? String(field.checked) : field.value);

/** @type {(field: Field) => string} */
function defaultOf(field) {
  if (field.matches(TAPPED)) return String(field.defaultChecked);
  return field.matches("select")
    ? ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value
    : field.defaultValue;
}

/** What the server's HTML put in each field, read before any of the page's scripts has run. */
const served = new WeakMap();
document.addEventListener(
  "readystatechange",
  () => {
    for (const field of namedFields()) served.set(field, defaultOf(field));
  },
  { once: true },
);

/** Returns the fields that differ from what the server put in them. */
function edits() {
  const edited = namedFields().filter((field) => served.has(field) && valueIn(field) !== served.get(field));
  return Object.fromEntries(edited.map((field) => [fieldKey(field), valueIn(field)]));
}

/** Returns the cards or the total on the card pad. */
const padEntries = () => [
  ...all(".card-pad[open] .chosen [data-card]").map((card) => card.dataset.card),
  ...all(".card-pad[open] .pad-entry input").flatMap((total) => total.value || []),
];

/** @param {Element} row */
const nameIn = (row) => row.querySelector("bdi")?.textContent ?? "";

const scores = () =>
  shown("main [data-player][data-wins]").map((row) => ({
    player: Number(row.dataset.player),
    name: nameIn(row),
    wins: Number(row.dataset.wins),
    figure: wordsOf(row.querySelector(".tile-figure") ?? row.querySelector(".standings .figure")),
  }));

// biome-ignore lint/correctness/noUnusedVariables: events.js calls it.
function look() {
  return {
    path: location.pathname + location.search,
    load: performance.timeOrigin,
    is_reload: performance.getEntriesByType("navigation")[0]?.type === "reload",
    is_offline_page: !document.body.dataset.match && Boolean(document.getElementById("local-screen")),
    version: Number(document.querySelector("main")?.dataset.version || -1),
    sheets: all("dialog[open]").map(titleOf),
    controls: [...controls()].map(([key, element]) => ({
      key,
      kind: kindOf(element),
      label: element.dataset.card ?? labelOf(element),
      is_blank: isBlank(element),
      is_main: element.matches(".primary"),
      is_write: isWrite(element),
      fields: fieldsSetBy(element),
      options: element instanceof HTMLSelectElement ? [...element.options].map(({ value }) => value) : [],
    })),
    text: textOf(document.body),
    status: wordsOf(shown("#status-bar > span")[0]),
    edits: edits(),
    basis: JSON.stringify([
      namedFields()
        .flatMap((field) => (served.has(field) ? `${fieldKey(field)} ${served.get(field)}` : []))
        .sort(),
      document.querySelector("[data-basis]")?.dataset.basis,
    ]),
    pad: padEntries(),
    scores: scores(),
    saved: Object.keys(localStorage).flatMap((key) => key.match(/^queue (.*)/)?.[1] ?? []),
  };
}

/**
 * Scrolls to a control if need be, and returns a point where a finger would reach it, or null.
 * @param {[string, number, number]} where Its key, and how far across it and down it to aim.
 */
// biome-ignore lint/correctness/noUnusedVariables: events.js calls it.
function aim([key, across, down]) {
  const element = controls().get(key);
  if (!element) return null;
  /** @type {(across: number, down: number) => number[] | null} */
  const reach = (across, down) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    const point = [left + width * across, top + height * down];
    return element.contains(document.elementFromPoint(...point)) ? point : null;
  };
  if (!reach(across, down)) element.scrollIntoView({ block: "center", behavior: "instant" });
  return reach(across, down) ?? reach(0.5, 0.5);
}
