/** Reads what is dropped as a knowledge source, by the rules of `crates/knowledge`. */

import type { Dropped, Folder } from "codegraph-wasm";
import KINDS from "../../../crates/knowledge/src/kinds.json";
import { number } from "../format";

export interface Document {
  path: string;
  kind: string;
  size: number;
  text?: string;
}

/** A larger file is found by its name alone. */
const MAX_TEXT_BYTES = 4_000_000;

/** A page holds all of a drop at once, so its limits are lower than a command's. */
const MAX_FILES = 20_000;
const MAX_SOURCE_TEXT_BYTES = 50_000_000;

export async function readDropped({ source }: Dropped): Promise<Document[]> {
  const files = source instanceof File ? [[source.name, source] as const] : await filesIn(source);
  const text = files.filter(([path, file]) => hasText(path, file)).reduce((sum, [, file]) => sum + file.size, 0);
  if (text > MAX_SOURCE_TEXT_BYTES) throw new Error(`it has over ${MAX_SOURCE_TEXT_BYTES / 1e6} MB of text`);
  const documents: Document[] = [];
  for (const [path, file] of files) {
    const text = hasText(path, file) ? decode(new Uint8Array(await file.arrayBuffer())) : undefined;
    documents.push({ path, kind: kindByName(path) ?? (text === undefined ? "other" : "text"), size: file.size, text });
  }
  return documents.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Hidden files and installed packages are left out. */
async function filesIn(folder: Folder): Promise<(readonly [string, File])[]> {
  const paths: string[] = [];
  for (let level = [""]; level.length > 0; ) {
    const listings = await folder.list(level);
    const found = level.flatMap((parent, place) =>
      (listings[place] ?? [])
        .filter((name) => !name.startsWith(".") && name !== "node_modules/")
        .map((name) => (parent ? `${parent}/${name}` : name)),
    );
    for (const path of found) if (!path.endsWith("/")) paths.push(path);
    if (paths.length > MAX_FILES) throw new Error(`it has over ${number(MAX_FILES)} files`);
    level = found.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1));
  }
  const files = await folder.open(paths);
  return paths.flatMap((path, place) => (files[place] ? [[path, files[place]] as const] : []));
}

function kindByName(path: string): string | undefined {
  const ending = /\.([^./]+)$/.exec(path.toLowerCase())?.[1] ?? "";
  return Object.entries(KINDS).find(([, endings]) => endings.split(" ").includes(ending))?.[0];
}

const hasText = (path: string, file: File) => file.size <= MAX_TEXT_BYTES && !kindByName(path);

function decode(bytes: Uint8Array): string | undefined {
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  const text = new TextDecoder(encoding).decode(bytes);
  return text.includes("\0") ? undefined : text.replace(/\r\n?/g, "\n");
}
