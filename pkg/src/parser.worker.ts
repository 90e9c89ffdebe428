/** Reads files and extracts their facts. There is one of these a core while a project is indexed. */

import { expose, transfer } from "comlink";
import init, { extract, grammarOf, type InitOutput } from "../wasm/core.js";
import { link } from "./modules.js";

export interface Job {
  language: string;
  content: Blob | Uint8Array<ArrayBuffer>;
  knownHash?: bigint;
}

/** A file that is unchanged has no facts. */
export type Parsed = { content: Uint8Array; facts?: Uint8Array } | { unreadable: string };

type Compile = (name: string) => Promise<WebAssembly.Module>;

let core: InitOutput;
let compile: Compile;
let hasTrapped = false;
const linked = new Map<string, Promise<void>>();

const parser = {
  /** Modules come from the engine, so that all workers share one copy of each. */
  async start(fromEngine: Compile): Promise<void> {
    compile = fromEngine;
    core = await init({ module_or_path: await compile("core") });
  },

  /** Fails with a `RuntimeError` if the module traps, after which this worker is of no more use. */
  async parse(jobs: Job[]): Promise<Parsed[]> {
    const results = await Promise.all(jobs.map(parse));
    const arrays = results.flatMap((result) => ("content" in result ? [result.content, result.facts] : []));
    return transfer(
      results,
      arrays.flatMap((array) => (array ? [array.buffer as ArrayBuffer] : [])),
    );
  },
};

async function parse({ language, content: file, knownHash }: Job): Promise<Parsed> {
  let content: Uint8Array;
  try {
    content = file instanceof Blob ? new Uint8Array(await file.arrayBuffer()) : file;
  } catch (error) {
    return { unreadable: (error as Error).name };
  }
  const grammar = guarded(() => grammarOf(language, content));
  if (grammar && !linked.has(grammar))
    linked.set(
      grammar,
      compile(grammar).then((module) => link(core, grammar, module)),
    );
  if (grammar) await linked.get(grammar);
  return { content, facts: guarded(() => extract(language, content, knownHash)) };
}

/** A trap leaves the module's memory in no known state, so nothing may run in it afterwards. */
function guarded<Result>(call: () => Result): Result {
  try {
    if (!hasTrapped) return call();
  } catch {
    hasTrapped = true;
  }
  throw new WebAssembly.RuntimeError("the parser has trapped");
}

export type Parser = typeof parser;

expose(parser);
