/** Asks the service worker to keep the app for use offline. */

/** Pages on plain HTTP from another machine have no service workers. */
export const canWorkOffline = import.meta.env.PROD && "serviceWorker" in navigator;

/** Keeps the page, the indexer, and the named grammars or sample. It tells whether that worked. */
export async function keepOffline(modules: string[] | "all"): Promise<boolean> {
  if (!canWorkOffline) return false;
  try {
    await navigator.serviceWorker.register("service-worker.js");
  } catch {
    return false;
  }
  const { active } = await navigator.serviceWorker.ready;
  const { port1, port2 } = new MessageChannel();
  active?.postMessage(modules === "all" ? modules : ["core", ...modules], [port2]);
  return new Promise((resolve) => {
    port1.onmessage = (event) => resolve(event.data);
  });
}
