/** Keeps the app's files for use offline. The build puts `BUILD`, their list and its version, before this text. */

const PAGE = self.registration.scope;
const CACHE = `${PAGE} ${BUILD.version}`;
const FILES = new Set(BUILD.files.map((file) => new URL(file, PAGE).href));
const HIGHLIGHTERS = new Set(BUILD.highlighters.map((file) => new URL(file, PAGE).href));

/** Downloads under way, so that the page and the cache never fetch one file twice. */
const downloads = new Map();

self.addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.add(new Request(PAGE, { cache: "no-cache" }))));
});

// A new build takes over only when no tab uses the old one, so the old files can go.
self.addEventListener("activate", (event) => {
  const isOld = (name) => name.startsWith(`${PAGE} `) && name !== CACHE;
  const removal = caches.keys().then((names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name))));
  event.waitUntil(removal.then(() => self.clients.claim()));
});

self.addEventListener("fetch", (event) => {
  const { url, mode } = event.request;
  if (FILES.has(url)) {
    event.respondWith(kept(url));
  } else if (mode === "navigate" && [PAGE, `${PAGE}index.html`].includes(url.split(/[?#]/)[0])) {
    event.respondWith(fetch(event.request).catch(() => caches.match(PAGE, { cacheName: CACHE })));
  }
});

// The page names the packed modules that it wants kept. A highlighter is kept once it is used, and all else always.
self.addEventListener("message", (event) => {
  const isWanted = (url) => {
    const packed = /\/(\w+)[^/]*\.(xz|tarz)$/.exec(url);
    return event.data === "all" || (packed ? event.data.includes(packed[1]) : !HIGHLIGHTERS.has(url));
  };
  const reply = (succeeded) => event.ports[0].postMessage(succeeded);
  const all = Promise.all([...FILES].filter(isWanted).map(kept));
  event.waitUntil(
    all.then(
      (responses) => reply(responses.every((it) => it.ok)),
      () => reply(false),
    ),
  );
});

/** A file's name holds a hash of its content, so a copy is never out of date. */
async function kept(url) {
  const cache = await caches.open(CACHE);
  const copy = await cache.match(url, { ignoreVary: true });
  if (copy) return copy;
  if (!downloads.has(url))
    downloads.set(
      url,
      download(cache, url).finally(() => downloads.delete(url)),
    );
  return (await downloads.get(url)).clone();
}

async function download(cache, url) {
  const response = await fetch(url, { cache: "force-cache" });
  // Full storage costs only the offline copy.
  if (response.ok) await cache.put(url, response.clone()).catch(() => {});
  return response;
}
