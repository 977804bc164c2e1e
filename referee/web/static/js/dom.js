// Building elements. Text only ever goes in as text.

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

/** el("button.primary", { onclick }, "Done"). Children that are false or null are left out. */
export function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  if (tag === "button") element.type = "button";
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element[key] = value;
    else if (key === "style")
      Object.assign(element.style, value); // The CSP forbids the attribute.
    else if (key.startsWith("aria-") || (value !== false && value != null)) element.setAttribute(key, value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const emit = (name, detail) => document.dispatchEvent(new CustomEvent(name, { detail }));
export const listen = (name, handle) => document.addEventListener(name, (event) => handle(event.detail));

/** Handles a click on anything that matches, now or after the page has been redrawn. */
export function onClick(selector, handle) {
  document.addEventListener("click", (event) => {
    const target = event.target.closest(selector);
    if (target) handle(target, event);
  });
}

/** Marks the page while a tap or a form is on its way, or while the next page loads. */
export const sending = (now) => document.body.toggleAttribute("data-sending", now);

export function go(url) {
  delete document.body.dataset.ready;
  location.assign(url);
}

let fading;
export function toast(text) {
  $("#toast").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => ($("#toast").textContent = ""), 3500);
}
