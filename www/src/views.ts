/** The results of the tools in `crates/views`, and the hook that asks for them. */

import { useEffect, useState } from "preact/hooks";
import { sentence } from "./format";
import { project } from "./session";

export interface Summary {
  name: string;
  files: number;
  symbols: number;
  edges: number;
  languages: { id: string; grammar: string; files: number }[];
  supported: string[];
  skipped: { path: string; reason: string }[];
  warnings: string[];
}

export interface Brief {
  id: string;
  name: string;
  qualifiedName: string;
  kind: string;
  filePath: string;
  startLine: number;
}

export type Confidence = "exact" | "inferred" | "dispatch" | "possible";

export interface Relation extends Brief {
  confidence?: Confidence;
  /** How many places make this relation, and the first of them as `path:line`. */
  sites: number;
  site?: string;
}

export interface Group {
  title: string;
  total: number;
  items: Relation[];
}

export interface Details extends Brief {
  endLine: number;
  language: string;
  signature?: string;
  docstring?: string;
  groups: Group[];
}

export interface Card {
  /** A part's label, a folder's path or a symbol's id. */
  key: string;
  kind: string;
  label: string;
  detail: string;
  column: number;
  /** On a map: how many symbols it holds, or how often it is used. */
  size: number;
  emphasis: "plain" | "focus" | "lit" | "faint";
}

export interface Link {
  source: number;
  target: number;
  weight: number;
  confidence: Confidence;
  isLit: boolean;
  /** The others show only while one of their ends is pointed at. */
  isMain: boolean;
}

/** What the graph draws. */
export interface Scene {
  layout: "map" | "columns" | "chain";
  cards: Card[];
  links: Link[];
  columns: string[];
  caption: string;
  /** What the side panel lists for this scene. */
  groups: Group[];
}

export interface Source {
  path: string;
  language: string;
  text: string;
  /** Each is a line, a range of UTF-16 units in it, and a place in `targets`. */
  links: [line: number, from: number, to: number, target: number][];
  targets: Brief[];
}

interface Views {
  view_architecture: Scene;
  view_folder: Scene;
  view_around: Scene;
  view_symbol: Details;
  view_source: Source;
  view_paths: string[];
  search: { node: Brief }[];
  explore: string;
}

export interface Answer<Result> {
  data?: Result;
  error?: string;
  /** The arguments that the answer is for. The last answer stays on show while the next is awaited. */
  key?: string;
  isCurrent: boolean;
}

/** Asks again when the arguments or the index change. Without arguments it asks nothing. */
export function useView<Name extends keyof Views>(tool: Name, args: object | undefined): Answer<Views[Name]> {
  const [answer, setAnswer] = useState<Omit<Answer<Views[Name]>, "isCurrent">>({});
  const [current, key] = [project.value, args && JSON.stringify([tool, args])];
  useEffect(() => {
    if (!current || !args) return;
    let isWanted = true;
    const { backend } = current;
    (tool === "explore" ? backend.text(tool, args) : backend.json(tool, args)).then(
      (data) => isWanted && setAnswer({ data: data as Views[Name], key }),
      (error) => isWanted && setAnswer({ error: sentence(error), key }),
    );
    return () => {
      isWanted = false;
    };
  }, [current, key]);
  return { ...(args && answer), isCurrent: answer.key === key };
}
