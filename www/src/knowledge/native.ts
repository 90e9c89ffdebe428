/** The shelf of `codegraph ui`, which is the command line's own. */

import { nativeBackend } from "../backend";
import type { Document } from "./documents";
import type { Concept, Hit, Listed, Shelf, Source } from "./shelf";

/** A request's files stop after this many characters, which leaves room for one more below its limit. */
const BATCH_CHARS = 500_000;

/** More than a source has files, or a file lines. */
const ALL = 1_000_000;

const { json } = nativeBackend;
const act = (action: string, name: string, files?: Document[]) =>
  json("view_change_source", { action, name, files: files && JSON.stringify(files) });

export const nativeShelf: Shelf = {
  sources: async () => (await json<{ sources: Source[] }>("sources")).sources,
  files: async (source) => (await json<{ files: Listed[] }>("sources", { source, limit: ALL })).files,
  lines: async (source, document) =>
    (await json<{ lines: string[] }>("sources", { source, document, limit: ALL })).lines,
  search: async (query, source) => (await json<{ hits: Hit[] }>("search_sources", { query, source, limit: 50 })).hits,
  concepts: async () => (await json<{ concepts: Concept[] }>("concepts")).concepts,
  remove: (name) => act("remove", name),
  reindex: (name) => act("reindex", name),
  async add(name, documents) {
    let [action, batch, chars] = ["start", [] as Document[], 0];
    for (const document of documents) {
      batch.push(document);
      chars += document.path.length + (document.text?.length ?? 0);
      if (chars > BATCH_CHARS) {
        await act(action, name, batch);
        [action, batch, chars] = ["continue", [], 0];
      }
    }
    await act(action, name, batch);
  },
};
