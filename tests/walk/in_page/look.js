// What a person would see: the page and each sheet over it, with their controls and what has been entered.

window.walk = (() => {
  const CONTROLS = "a[href], button, summary, label:has(input), input, select, textarea";
  const TAPPED = ["checkbox", "radio", "file"];

  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true });
  const tidy = (text) => text.replace(/\s+/g, " ").trim();
  const within = (layer, selector) =>
    all(selector, layer).filter((each) => (each.closest("dialog") ?? document.body) === layer);
  const cardsIn = (root) => all("[data-card]", root).map((each) => each.dataset.card);
  const labelOf = (element) =>
    tidy(element.getAttribute("aria-label") ?? (element.labels?.[0] ?? element).innerText);

  /** The page first and the top sheet last, which the order of the elements does not tell. */
  function layers() {
    const top = document.elementFromPoint(innerWidth / 2, innerHeight - 4)?.closest("dialog");
    const sheets = all("dialog[open]").sort((a, b) => Number(a === top) - Number(b === top));
    return [document.body, ...sheets];
  }

  function kindOf(element) {
    if (element.matches("label")) return element.control.type === "file" ? "file" : "choice";
    if (element.matches("input") && TAPPED.includes(element.type))
      return element.type === "file" ? "file" : "choice";
    if (element.matches("input, textarea")) return element.type === "number" ? "number" : "text";
    const kinds = {
      select: "select",
      link: "a",
      field: "[data-field]",
      deck: ".deck [data-card]",
      card: "[data-card]",
      owner: ".group [aria-pressed]",
      player: ".players button",
      foot: "dialog footer button",
    };
    return Object.keys(kinds).find((kind) => element.matches(kinds[kind])) ?? "button";
  }

  function isUsable(element) {
    if (element.disabled || element.readOnly || element.closest("[inert]") || !isShown(element)) return false;
    if (element.matches("label")) return TAPPED.includes(element.control.type);
    if (element.matches("label input")) return !TAPPED.includes(element.type);
    return !element.matches("a") || element.origin === location.origin;
  }

  /** By a name that outlasts a redrawing of the page. */
  function controls() {
    const found = new Map();
    for (const element of within(layers().at(-1), CONTROLS).filter(isUsable)) {
      const name = `${kindOf(element)} ${element.dataset.field ?? element.dataset.card ?? labelOf(element)}`;
      let twins = 0;
      while (found.has(`${name} ${twins}`)) twins++;
      found.set(`${name} ${twins}`, element);
    }
    return found;
  }

  const holds = (slot) => [...all("[role=img]", slot).map(labelOf), ...(slot.innerText.match(/\d+/g) ?? [])];

  function isBlank(element) {
    if (element.matches("[data-field]")) return !holds(element).length;
    if (element.closest(".group")) return !owner(element.closest(".group"));
    const radio = element.control ?? element;
    if (radio.type === "radio") return !all(":checked").some((each) => each.name === radio.name);
    return element.matches("input, textarea") && !element.value;
  }

  const owner = (group) => group.querySelector("[aria-pressed=true]:not([data-card])")?.innerText;

  function entered(layer) {
    const found = {};
    for (const field of within(layer, "input:not([type=file]), select, textarea")) {
      if (!isShown(field.closest("details") ?? field)) continue; // Folded away is not gone.
      const name = field.name || labelOf(field);
      if (field.type === "checkbox") found[`${name} ${field.value}`] = field.checked ? "ticked" : "clear";
      else if (field.type !== "radio") found[`${name} (${labelOf(field)})`] = field.value;
      else if (field.checked) found[name] = field.value;
    }
    for (const slot of within(layer, "[data-field]").filter(isShown))
      found[slot.dataset.field] = holds(slot).join(", ");
    for (const group of within(layer, ".group").filter((each) => cardsIn(each).length)) {
      found[`group ${cardsIn(group).join(" ")}`] = "shown";
      found[`owner of ${cardsIn(group).join(" ")}`] = owner(group) ?? "";
    }
    for (const card of within(layer, "[data-role=chosen] [data-card], [data-card][aria-pressed=true]"))
      if (layer !== document.body && !card.closest(".group")) found[`card ${card.dataset.card}`] = "picked";
    return Object.fromEntries(Object.entries(found).filter(([, value]) => value));
  }

  const titleOf = (layer) => (layer === document.body ? "" : tidy(layer.querySelector("h2")?.innerText ?? "?"));
  const entries = () => layers().map((layer) => ({ title: titleOf(layer), entered: entered(layer) }));

  function look() {
    const describe = ([key, element]) => ({
      key,
      kind: kindOf(element),
      label: element.dataset.card ?? labelOf(element),
      is_blank: isBlank(element),
      is_main: element.matches(".primary, footer > :first-child"),
      is_on: element.matches("[aria-pressed=true], [aria-current]"),
      options: [...(element.options ?? [])].map((option) => option.value),
    });
    const alerts = all("[role=alert]").filter(isShown);
    return {
      path: location.pathname + location.search,
      layers: entries(),
      controls: [...controls()].map(describe),
      text: document.body.innerText,
      alerts: alerts.map((each) => tidy(each.innerText)).filter(Boolean),
      misfits: window.walk.misfits(),
    };
  }

  /** Scrolls to a control if need be, and gives a point where a finger would reach it, or null. */
  function aim([key, across, down]) {
    const element = controls().get(key);
    const reach = (across, down) => {
      const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
      const [x, y] = [left + width * across, top + height * down];
      const isHit = element.contains(document.elementFromPoint(x, y));
      return isHit ? { x, y, box: [left, top, right, bottom] } : null;
    };
    if (!element) return null;
    if (!reach(across, down)) element.scrollIntoView({ block: "center", behavior: "instant" });
    return reach(across, down) ?? reach(0.5, 0.5);
  }

  const isBackdrop = (y) => y < layers().at(-1).getBoundingClientRect().top - 12;

  return { CONTROLS, all, isShown, labelOf, layers, entries, controls, look, aim, isBackdrop };
})();
