// Serve one version of the site from the device. The builder puts `SITE` above this.
// A new version fetches its files in the background, and takes over only when no page is open or the page asks.

/* global SITE */
const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const CACHE = `setvision ${new URL(scope.registration.scope).pathname}`;

/** @type {(path: string) => string} */
const addressOf = (path) => new URL(path, scope.registration.scope).href;

async function install() {
  const cache = await caches.open(CACHE);
  for (const { path, integrity } of SITE.files) {
    if (await cache.match(path)) continue;
    const response = await fetch(path, { integrity, cache: "no-cache" });
    if (!response.ok) throw new Error(`${path} is missing.`);
    await cache.put(path, new Response(await response.blob())); // Bare, because a page may not come by a redirect.
  }
}

async function activate() {
  const [cache, wanted] = [await caches.open(CACHE), new Set(SITE.files.map(({ path }) => addressOf(path)))];
  await scope.clients.claim();
  await Promise.all((await cache.keys()).filter(({ url }) => !wanted.has(url)).map((old) => cache.delete(old)));
}

/** @param {Request} request */
async function answer(request) {
  const isStart = [addressOf("./"), addressOf("index.html")].includes(request.url.split(/[?#]/)[0]);
  const kept = request.cache !== "reload" || isStart ? await caches.match(isStart ? SITE.page : request, { cacheName: CACHE }) : null;
  return kept ?? fetch(request);
}

scope.addEventListener("install", (event) => event.waitUntil(install()));
scope.addEventListener("activate", (event) => event.waitUntil(activate()));
scope.addEventListener("message", () => scope.skipWaiting());
scope.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(scope.registration.scope)) event.respondWith(answer(event.request));
});
