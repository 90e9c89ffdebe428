/** The indexes of the `codegraph-edge` that serves this page. */

import { signal } from "@preact/signals";
import { type Backend, posting } from "./backend";

export interface HostedIndex {
  id: string;
  snapshotBytes: number;
  stored: string;
}

/** No folder's name has a slash, so no project of this browser is taken for a hosted one. */
const PREFIX = "hosted/";

/** The token is kept for this tab only. */
const TOKEN_KEY = "codegraph-token";

/** Enough of a hash to tell indexes apart by eye. */
const SHORT_ID = 12;

export const needsToken = signal(false);

export const hostedName = (id: string) => PREFIX + id;
export const hostedId = (name: string) => (name.startsWith(PREFIX) ? name.slice(PREFIX.length) : undefined);

/** What a project is called on the screen and in a saved file's name. */
export const title = (name: string) => hostedId(name)?.slice(0, SHORT_ID) ?? name;

export function keepToken(token: string): void {
  sessionStorage.setItem(TOKEN_KEY, token.trim());
}

export async function listHosted(): Promise<HostedIndex[]> {
  return (await (await send("")).json()).indexes;
}

/** Gives the new index's id. */
export async function upload(archive: Blob): Promise<string> {
  return (await (await send("", { method: "POST", body: archive })).json()).id;
}

export function hostedBackend(id: string): Backend {
  const below = (path: string, request?: RequestInit) => send(`/${encodeURIComponent(id)}/${path}`, request);
  return {
    json: async (tool, args = {}) => (await below(`tools/${tool}`, posting(args))).json(),
    text: async (tool, args = {}) => (await below(`tools/${tool}?format=text`, posting(args))).text(),
    save: async (format = "snapshot") =>
      (await (format === "snapshot" ? below("snapshot") : below("tools/export", posting({ format })))).blob(),
    close() {},
  };
}

async function send(path: string, request: RequestInit = {}): Promise<Response> {
  const [headers, token] = [new Headers(request.headers), sessionStorage.getItem(TOKEN_KEY)];
  if (token) headers.set("authorization", `Bearer ${token}`);
  const response = await fetch(`v1/indexes${path}`, { ...request, headers }).catch(() => {
    throw new Error("the server cannot be reached");
  });
  needsToken.value = response.status === 401;
  if (response.ok) return response;
  if (needsToken.value) throw new Error(token ? "the server refused this token" : "the server wants its token");
  // A proxy in front of the server does not answer in JSON.
  throw new Error((await response.json().catch(() => undefined))?.error ?? `the server answered ${response.status}`);
}
