// What the server needs to know of this phone in order to draw a page.

const A_YEAR = 365 * 24 * 60 * 60;
const AN_EVENING = 12 * 60 * 60;

/**
 * @param {string} name
 * @param {string} value
 * @param {number} seconds
 */
function note(name, value, seconds) {
  // biome-ignore lint/suspicious/noDocumentCookie: plain http has no cookie store.
  document.cookie = `${name}=${encodeURIComponent(value)}; path=/; max-age=${seconds}; samesite=lax`;
}

export function startCookies() {
  note("tonk_zone", Intl.DateTimeFormat().resolvedOptions().timeZone, A_YEAR);
  const book = document.querySelector("select[data-dispute-book]");
  if (!(book instanceof HTMLSelectElement)) return;
  book.addEventListener("change", () => {
    note("tonk_book", book.value, AN_EVENING);
    delete document.body.dataset.ready;
    location.reload();
  });
}
