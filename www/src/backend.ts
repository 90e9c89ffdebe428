/** What the app asks its questions of: an index in this tab, the native one behind `codegraph ui`, or a hosted one. */

import type { CodeGraph } from "codegraph-wasm";

export type Backend = Pick<CodeGraph, "json" | "text" | "save" | "close">;

const host = document.querySelector("meta[name=codegraph-host]")?.getAttribute("content");
export const isNative = host === "native";
export const isEdge = host === "edge";

/** The page's own address holds the token, so every relative request carries it. */
export const nativeBackend: Backend = {
  json: async (tool, args = {}) => (await post(`tools/${tool}`, args)).json(),
  text: async (tool, args = {}) => (await post(`tools/${tool}?text`, args)).text(),
  save: async (format = "snapshot") => (await post(`export/${format}`, {})).blob(),
  close() {},
};

export function posting(body: object): RequestInit {
  return { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
}

async function post(path: string, body: object): Promise<Response> {
  const response = await fetch(`api/${path}`, posting(body)).catch(() => {
    throw new Error("`codegraph ui` has stopped. Run it again and open the address that it prints");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}
