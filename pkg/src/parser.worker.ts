/** Reads files and extracts their facts. There is one of these a core while a project is indexed. */

import { expose, transfer } from "comlink";
import init, { extract } from "../wasm/core.js";
import { link } from "./modules.js";

export interface Job {
  language: string;
  content: Blob | Uint8Array<ArrayBuffer>;
  knownHash?: bigint;
}

/** A file that is unchanged has no facts. */
export type Parsed = { content: Uint8Array; facts?: Uint8Array } | { unreadable: string };

const parser = {
  async start(core: WebAssembly.Module, grammars: Map<string, WebAssembly.Module>): Promise<void> {
    const instance = await init({ module_or_path: core });
    for (const [name, module] of grammars) await link(instance, name, module);
  },

  /** Fails if the module traps, after which this worker is of no more use. */
  async parse(jobs: Job[]): Promise<Parsed[]> {
    const results = await Promise.all(jobs.map(parse));
    const arrays = results.flatMap((result) => ("content" in result ? [result.content, result.facts] : []));
    return transfer(
      results,
      arrays.flatMap((array) => (array ? [array.buffer as ArrayBuffer] : [])),
    );
  },
};

let hasTrapped = false;

async function parse({ language, content: file, knownHash }: Job): Promise<Parsed> {
  let content: Uint8Array;
  try {
    content = file instanceof Blob ? new Uint8Array(await file.arrayBuffer()) : file;
  } catch (error) {
    return { unreadable: (error as Error).name };
  }
  if (hasTrapped) throw new Error("the parser has trapped");
  hasTrapped = true;
  const facts = extract(language, content, knownHash);
  hasTrapped = false;
  return { content, facts };
}

export type Parser = typeof parser;

expose(parser);
