// What the service worker uses of its scope. TypeScript's own types for it clash with those of a page.

declare const RELEASE: { name: string; page: string; files: string[] };

interface WorkerEvent {
  waitUntil(work: Promise<unknown>): void;
}

interface WorkerFetchEvent {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

interface WorkerScope {
  addEventListener(type: "install" | "activate", handle: (event: WorkerEvent) => void): void;
  addEventListener(type: "fetch", handle: (event: WorkerFetchEvent) => void): void;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
}
