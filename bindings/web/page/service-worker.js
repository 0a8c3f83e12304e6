// Keeps every file of one build, so that the page works offline. A newer build takes over once the
// tabs of the older one are closed, so their files are never mixed.

import { files, version } from "../generated/files.json";

/** @typedef {Event & {request: Request, waitUntil(work: Promise<unknown>): void, respondWith(response: Promise<Response>): void}} WorkerEvent */

const scope =
  /** @type {{registration: {scope: string}, clients: {claim(): Promise<void>}, addEventListener(name: string, listener: (event: WorkerEvent) => void): void}} */ (
    /** @type {unknown} */ (self)
  );
/** Other pages of the same host have caches too. */
const PREFIX = `puzzle-engine ${scope.registration.scope} `;
const cacheName = PREFIX + version;

async function install() {
  const cache = await caches.open(cacheName);
  await cache.addAll(["./", ...files].map((name) => new Request(name, { cache: "no-cache" })));
}

async function activate() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== cacheName);
  await Promise.all([...old.map((name) => caches.delete(name)), scope.clients.claim()]);
}

/** @param {Request} request */
const answer = async (request) =>
  (await caches.match(request, { cacheName, ignoreSearch: true })) ?? fetch(request);

scope.addEventListener("install", (event) => event.waitUntil(install()));
scope.addEventListener("activate", (event) => event.waitUntil(activate()));
scope.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
