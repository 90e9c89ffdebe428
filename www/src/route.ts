/** Where the user is. It lives in the URL's fragment, so back, forward and reload work and no server hears of it. */

import { signal } from "@preact/signals";

export interface Route {
  /** Without one, the page is the welcome screen. */
  project?: string;
  view?: "architecture" | "files" | "symbol" | "ask" | "sources";
  /** A part's label, a folder's path, a symbol's id or a question. */
  at?: string;
  lens?: "neighbours" | "impact" | "path";
  /** The other end of a path. */
  to?: string;
  /** A line to show, as `path:line`. */
  site?: string;
  /** Among the sources, where `at` names one: what is shown, the words searched for, and a file with its line. */
  pane?: "sources" | "files" | "search" | "concepts";
  query?: string;
  document?: string;
  line?: string;
}

const read = (): Route => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const route = signal(read());

addEventListener("hashchange", () => {
  route.value = read();
});

/** A link to a place in the current project, unless it names another. */
export function href(place: Route): string {
  const entries = Object.entries({ project: route.value.project, ...place }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries as string[][])}`;
}

export function go(place: Route, how: "push" | "replace" = "push"): void {
  const target = href(place);
  if (target !== location.hash) history[`${how}State`](null, "", target);
  route.value = read();
}

export function symbolHref(id: string, site?: string): string {
  return href({ view: "symbol", at: id, site });
}
