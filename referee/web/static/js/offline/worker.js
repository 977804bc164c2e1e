// The service worker. The network always comes first; with none, it opens the page that keeps the tally.
// /service-worker.js serves it, after a line that declares RELEASE.

const PATIENCE_MS = 4000;
const PROXY_HAS_NO_REFEREE = [502, 504];
const worker = /** @type {WorkerScope} */ (/** @type {unknown} */ (self));

/** Pages that were opened with no signal. Their files come from the cache at once, all of one release. */
const shells = new Set();

worker.addEventListener("install", (event) => {
  const files = [RELEASE.shell, ...RELEASE.files].map((url) => new Request(url, { cache: "reload" }));
  const kept = caches.open(RELEASE.name).then((cache) => cache.addAll(files));
  event.waitUntil(kept.then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (event) => {
  const dropOld = (/** @type {string[]} */ names) =>
    Promise.all(names.filter((name) => name !== RELEASE.name).map((name) => caches.delete(name)));
  event.waitUntil(
    caches
      .keys()
      .then(dropOld)
      .then(() => worker.clients.claim()),
  );
});

worker.addEventListener("fetch", (event) => {
  const { request, clientId, resultingClientId } = event;
  const { pathname } = new URL(request.url);
  const isDownload = /\.\w+$/.test(pathname);
  if (request.mode === "navigate" && request.method === "GET" && !isDownload) {
    const shell = () => {
      shells.add(resultingClientId);
      return kept(RELEASE.shell);
    };
    event.respondWith(fromNetwork(request).catch(shell));
  } else if (RELEASE.files.includes(pathname)) {
    event.respondWith(
      shells.has(clientId) ? kept(pathname) : fromNetwork(request).catch(() => kept(pathname)),
    );
  }
});

/** @param {string} url */
const kept = async (url) => (await caches.match(url, { cacheName: RELEASE.name })) ?? Response.error();

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
function fromNetwork(request) {
  return new Promise((resolve, reject) => {
    setTimeout(reject, PATIENCE_MS);
    fetch(request).then(
      (answer) => (PROXY_HAS_NO_REFEREE.includes(answer.status) ? reject() : resolve(answer)),
      reject,
    );
  });
}
