// The server writes times in the zone that this cookie names, since it may be far from the phone.

const A_YEAR = 365 * 24 * 60 * 60;

export function noteTimeZone() {
  const zone = encodeURIComponent(Intl.DateTimeFormat().resolvedOptions().timeZone);
  // biome-ignore lint/suspicious/noDocumentCookie: plain http has no cookie store.
  document.cookie = `tonk_zone=${zone}; path=/; max-age=${A_YEAR}; samesite=lax`;
}
