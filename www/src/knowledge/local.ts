/** The shelf of a page without a native side: IndexedDB holds it, and MiniSearch searches it. */

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type MiniSearch from "minisearch";
import type { Document } from "./documents";
import type { Concept, Hit, Shelf } from "./shelf";

interface Stored {
  project: string;
  name: string;
  indexed: string;
  documents: Document[];
}

interface Schema extends DBSchema {
  sources: { key: [project: string, name: string]; value: Stored };
  concepts: { key: string; value: Concept[] };
}

type Entry = Document & { source: string };

const MAX_HITS = 50;
const SNIPPETS = 3;

/** The characters of a snippet, and how many of them may come before its first match. */
const SNIPPET_CHARS = 200;
const LEAD_CHARS = 60;

/** A word, or one character of a script that puts no spaces between words. */
const WORD = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{N}\p{M}])+/gu;

const fold = (word: string) => word.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

let opened: Promise<IDBPDatabase<Schema>> | undefined;

/** The last search's index, and the state of the sources that it was made from. */
let last: { state: string; entries: Entry[]; index: MiniSearch } | undefined;

function database() {
  opened ??= openDB<Schema>("codegraph-knowledge", 1, {
    upgrade(db) {
      db.createObjectStore("sources", { keyPath: ["project", "name"] });
      db.createObjectStore("concepts");
    },
  });
  return opened;
}

/** An array sorts after every string. */
const allOf = (project: string) => IDBKeyRange.bound([project], [project, []]);

export function localShelf(project: string): Shelf {
  const all = async () => (await database()).getAll("sources", allOf(project));
  const files = async (name: string) => (await (await database()).get("sources", [project, name]))?.documents ?? [];
  return {
    sources: async () =>
      (await all()).map(({ name, indexed, documents }) => {
        return { name, indexed, files: documents.length, size: documents.reduce((sum, it) => sum + it.size, 0) };
      }),
    files,
    lines: async (source, path) =>
      (await files(source))
        .find((it) => it.path === path)
        ?.text?.replace(/\n$/, "")
        .split("\n") ?? [],
    search: async (query, source) => search(await all(), query, source),
    add: async (name, documents) =>
      (await database()).put("sources", { project, name, indexed: new Date().toISOString(), documents }),
    remove: async (name) => (await database()).delete("sources", [project, name]),
    concepts: async () => (await (await database()).get("concepts", project)) ?? [],
  };
}

export async function keepConcepts(project: string, concepts: Concept[]): Promise<void> {
  await (await database()).put("concepts", concepts, project);
}

export async function clearShelf(project: string): Promise<void> {
  const db = await database();
  await Promise.all([db.delete("sources", allOf(project)), db.delete("concepts", project)]);
}

async function search(sources: Stored[], query: string, source?: string): Promise<Hit[]> {
  const state = JSON.stringify(sources.map(({ project, name, indexed }) => [project, name, indexed]));
  if (last?.state !== state) {
    const { default: Index } = await import("minisearch");
    const entries = sources.flatMap(({ name, documents }) => documents.map((it) => ({ ...it, source: name })));
    const tokenize = (text: string) => text.match(WORD) ?? [];
    const index = new Index({ fields: ["path", "text"], tokenize, processTerm: fold });
    await index.addAllAsync(
      entries.map((entry, id) => ({ ...entry, id })),
      { chunkSize: 100 },
    );
    last = { state, entries, index };
  }
  const { entries, index } = last;
  const filter = ({ id }: { id: number }) => !source || entries[id]?.source === source;
  const find = (combineWith: "AND" | "OR") =>
    index.search(query, { combineWith, filter, prefix: true, boost: { path: 4 } });
  const found = find("AND");
  return (found.length > 0 ? found : find("OR")).slice(0, MAX_HITS).map(({ id, terms }) => {
    const { text = "", ...listed } = entries[id] as Entry;
    return { ...listed, snippets: snippets(text, new Set(terms)) };
  });
}

/** The lines with the most distinct terms, in their order. */
function snippets(text: string, terms: Set<string>): Hit["snippets"] {
  const lines = text.split("\n").flatMap((text, index) => {
    const matches = [...text.matchAll(WORD)].filter(([word]) => terms.has(fold(word)));
    const distinct = new Set(matches.map(([word]) => fold(word))).size;
    return distinct > 0 ? [{ line: index + 1, text, matches, distinct }] : [];
  });
  const best = lines.sort((a, b) => b.distinct - a.distinct).slice(0, SNIPPETS);
  return best
    .sort((a, b) => a.line - b.line)
    .map(({ line, text, matches }) => {
      let at = Math.max(0, (matches[0]?.index ?? 0) - LEAD_CHARS);
      const [end, parts] = [at + SNIPPET_CHARS, [] as string[]];
      for (const match of matches.filter((match) => match.index < end)) {
        parts.push(text.slice(at, match.index), match[0]);
        at = match.index + match[0].length;
      }
      return { line, parts: [...parts, text.slice(at, end)] };
    });
}
