/** A project's knowledge sources and concepts: in its data file under `codegraph ui`, and else in this browser. */

import { signal } from "@preact/signals";
import type { Dropped } from "codegraph-wasm";
import { useEffect, useState } from "preact/hooks";
import { isNative } from "../backend";
import { count, sentence } from "../format";
import { notice, project } from "../session";
import { type Document, readDropped } from "./documents";
import { keepConcepts, localShelf } from "./local";
import { nativeShelf } from "./native";

export interface Source {
  name: string;
  /** Nothing for one that was dropped. */
  place?: string | null;
  files: number;
  size: number;
  indexed: string;
}

export type Listed = Omit<Document, "text">;

export interface Hit extends Listed {
  source: string;
  /** Each has plain text and matches in turn. */
  snippets: { line: number; parts: string[] }[];
}

export interface Concept {
  name: string;
  kind: string;
  summary: string;
  relations: { relation: string; target: string }[];
  attachments: { id: string; qualifiedName: string; filePath: string; lost?: boolean }[];
}

export interface Shelf {
  sources(): Promise<Source[]>;
  files(source: string): Promise<Listed[]>;
  lines(source: string, path: string): Promise<string[]>;
  search(query: string, source?: string): Promise<Hit[]>;
  /** Replaces any dropped source of that name. */
  add(name: string, documents: Document[]): Promise<unknown>;
  remove(name: string): Promise<unknown>;
  reindex?(name: string): Promise<unknown>;
  concepts(): Promise<Concept[]>;
}

/** Rises with every change, so that what is shown is asked for again. */
const revision = signal(0);

const shelfOf = (name: string) => (isNative ? nativeShelf : localShelf(name));

/** What the open project's shelf answers. It asks again when `key` changes. */
export function useShelf<T>(ask: (shelf: Shelf) => Promise<T>, key: unknown[] = []): { data?: T; error?: string } {
  const [answer, setAnswer] = useState<{ data?: T; error?: string }>({});
  const current = project.value;
  useEffect(() => {
    if (!current) return;
    let isWanted = true;
    ask(shelfOf(current.name)).then(
      (data) => isWanted && setAnswer({ data }),
      (error) => isWanted && setAnswer({ error: sentence(error) }),
    );
    return () => {
      isWanted = false;
    };
  }, [current, revision.value, ...key]);
  return answer;
}

/** Makes a change, and shows the text that it gives or the reason that it failed. */
export async function change(what: string, action: (shelf: Shelf, project: string) => Promise<string>): Promise<void> {
  const name = project.peek()?.name;
  if (name === undefined) return;
  try {
    notice.value = { tone: "info", text: await action(shelfOf(name), name) };
  } catch (error) {
    notice.value = { tone: "warning", text: `Cannot ${what}: ${sentence(error)}` };
  }
  revision.value++;
}

export function addDropped(dropped: Dropped | undefined): void {
  if (!dropped) return;
  change(`add ${dropped.name}`, async (shelf, project) => {
    const documents = await readDropped(dropped);
    const concepts = documents.length === 1 ? conceptsIn(documents[0]?.text ?? "") : undefined;
    if (concepts) {
      if (isNative) throw new Error("import it with `codegraph import-memory`");
      await keepConcepts(project, concepts);
      return `Showing ${count(concepts.length, "concept")} on the graph.`;
    }
    await shelf.add(dropped.name, documents);
    return `Added ${dropped.name}.`;
  });
}

/** Nothing, unless the text is what `codegraph export-memory` writes. */
function conceptsIn(text: string): Concept[] | undefined {
  if (!/^\{\s*"type":\s*"codegraph-memory"/.test(text)) return undefined;
  const [head, ...lines] = text.split("\n").flatMap((line) => (line.trim() ? [JSON.parse(line)] : []));
  if (head.version !== 1) throw new Error(`it has version ${head.version}, and this page reads version 1`);
  const blank = { kind: "concept", summary: "", relations: [], attachments: [] };
  return lines.filter((line) => line.type === "concept").map((line) => ({ ...blank, ...line }));
}
