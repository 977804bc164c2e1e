// The service worker. When a page can't be fetched, it opens the offline page in its place.
// /service-worker.js serves this file, after a line that declares RELEASE.

const TIMEOUT_MS = 4000;
const BAD_GATEWAY = [502, 504];
const worker = /** @type {WorkerScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("install", (event) => event.waitUntil(precache()));
worker.addEventListener("activate", (event) => event.waitUntil(removeOldCaches()));

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  const isDownload = /\.\w+$/.test(pathname);
  if (request.mode === "navigate" && request.method === "GET" && !isDownload)
    event.respondWith(fetchPage(request).catch(() => fromCache(RELEASE.page)));
  else if (RELEASE.files.includes(pathname)) event.respondWith(fromCache(pathname));
});

/** The files' URLs are immutable, so those that a page has loaded come from the browser's own cache. */
async function precache() {
  await (await caches.open(RELEASE.name)).addAll([RELEASE.page, ...RELEASE.files]);
  await worker.skipWaiting();
}

async function removeOldCaches() {
  for (const name of await caches.keys()) if (name !== RELEASE.name) await caches.delete(name);
  await worker.clients.claim();
}

/** @param {string} url */
const fromCache = async (url) =>
  (await caches.match(url, { cacheName: RELEASE.name, ignoreVary: true })) ?? fetch(url);

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
function fetchPage(request) {
  return new Promise((resolve, reject) => {
    setTimeout(reject, TIMEOUT_MS);
    fetch(request).then(
      (response) => (BAD_GATEWAY.includes(response.status) ? reject() : resolve(response)),
      reject,
    );
  });
}
