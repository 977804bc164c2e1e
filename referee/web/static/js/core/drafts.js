// Input that has not been submitted yet.
//
// A draft survives a reload. It is dropped when the user leaves the page, or when its basis changes.

import { listen } from "./dom.js";
import { tabStorage } from "./storage.js";

const PREFIX = "draft ";

/**
 * @param {string} name
 * @param {unknown} basis What the input was based on. Under any other basis, the draft is not found.
 */
export function draft(name, basis = null) {
  const [key, expected] = [PREFIX + name, JSON.stringify(basis)];
  return {
    read() {
      const stored = tabStorage.get(key);
      return stored?.basis === expected ? stored.input : undefined;
    },
    /** @param {unknown} input */
    save: (input) => tabStorage.set(key, { basis: expected, input }),
    clear: () => tabStorage.remove(key),
  };
}

/** @param {string[]} [names] By default, all of them. */
export function clearDrafts(names) {
  for (const key of names?.map((name) => PREFIX + name) ?? tabStorage.keys(PREFIX)) tabStorage.remove(key);
}

function enterPage() {
  const page = location.pathname + location.search;
  if (tabStorage.get("page") !== page) clearDrafts();
  tabStorage.set("page", page);
}

enterPage();
listen("match", enterPage);
