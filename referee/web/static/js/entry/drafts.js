// The one owner of what has been entered and does not count yet.
//
// A draft belongs to a page and a hand. It outlasts a reload and a closed sheet, and goes when it counts,
// when someone clears it, or when the thing that it was based on is no longer the same.

import { listen } from "../dom.js";
import { forget, keep, recall, state } from "../kept.js";

/** @typedef {{ scope: string, name?: string }} DraftKey With no name, it stands for all of the page's. */
/** @typedef {Record<string, { basis: string, value: any }>} Drafts */

/** @returns {DraftKey} */
export function pageDrafts() {
  const hand = state()?.hand ?? document.querySelector("[data-scope]")?.getAttribute("data-scope") ?? "";
  return { scope: `drafts ${location.pathname}${location.search} ${hand}` };
}

/**
 * @param {string} name
 * @param {unknown} basedOn What it was begun from. Under any other basis it is not found.
 */
export function draft(name, basedOn = null, scope = pageDrafts().scope) {
  const basis = JSON.stringify(basedOn);
  const key = { scope, name };
  return {
    key,
    read() {
      const found = allIn(scope)[name];
      return found?.basis === basis ? found.value : undefined;
    },
    /** @param {unknown} value */
    save: (value) => store(scope, { ...allIn(scope), [name]: { basis, value } }),
    clear: () => clearDraft(key),
  };
}

/** @param {DraftKey} key */
export function clearDraft({ scope, name }) {
  store(scope, Object.fromEntries(Object.entries(allIn(scope)).filter(([each]) => name && each !== name)));
}

/**
 * @param {string} scope
 * @returns {Drafts}
 */
const allIn = (scope) => recall(scope) ?? {};

/**
 * @param {string} scope
 * @param {Drafts} drafts
 */
function store(scope, drafts) {
  if (Object.keys(drafts).length) keep(scope, drafts);
  else forget(scope);
  markPage();
}

/** The style sheet shows a `data-with-draft` button only while its draft is there. */
function markPage() {
  document.body.dataset.drafts = Object.keys(allIn(pageDrafts().scope)).join(" ");
}

export function startDrafts() {
  listen("news", markPage);
  markPage();
}
