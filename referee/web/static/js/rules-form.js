// Shortcuts on the rules form: choosing a book, doubles or seven cards fills in the settings behind them.

import { $ } from "./dom.js";

const DOUBLED = ["opening_points", "tonk_out_points"];

export function startRulesForm() {
  const books = $("[data-presets]");
  if (!books) return;
  const fields = books.form.elements;
  const book = () => JSON.parse(books.dataset.presets)[fields.preset.value];
  const set = (name, value) => {
    const text = [value ?? ""].flat().join(" ");
    const option = [...(fields[name].options ?? [])].find((each) => each.value.toLowerCase() === text);
    fields[name].value = option?.value ?? text;
  };
  const showDoubles = () =>
    (fields.doubles.value = DOUBLED.some((name) => fields[name].value > 1) ? "yes" : "no");

  // In the capture phase, so that the form's draft is saved after these changes.
  books.form.addEventListener(
    "change",
    ({ target: { name, value } }) => {
      if (name === "preset") for (const setting of Object.entries(book())) set(...setting);
      if (name === "doubles") for (const each of DOUBLED) set(each, value === "yes" ? book()[each] : 1);
      if (name === "hand_size")
        set("opening_totals", (value === "7" ? JSON.parse(books.dataset.seven) : book()).opening_totals);
      showDoubles();
    },
    true,
  );
  showDoubles();
}
