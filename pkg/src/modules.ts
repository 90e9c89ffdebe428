/** Fetches the wasm modules, and links a grammar into the core. */

import xz from "xz-decompress";
import { addGrammar, type InitOutput } from "../wasm/core.js";
import urls from "../wasm/modules.js";

/** A scanner's own stack. They keep their state on the heap, and hardly recurse. */
const GRAMMAR_STACK_BYTES = 1 << 16;

export const GRAMMARS = Object.keys(urls).filter((name) => name !== "core");

const compiled = new Map<string, Promise<WebAssembly.Module>>();

/** The core, or a grammar. Workers that share one module also share the engine's work of optimising it. */
export function compile(name: string): Promise<WebAssembly.Module> {
  const module = compiled.get(name) ?? download(name);
  compiled.set(name, module);
  return module;
}

async function download(name: string): Promise<WebAssembly.Module> {
  const url = urls[name];
  const response = url && (await fetch(url).catch(() => undefined));
  if (!response?.ok || !response.body) {
    const part = name === "core" ? "the indexer" : `the ${name} grammar`;
    throw new Error(`${part} could not be downloaded; check the connection`);
  }
  const bytes = new xz.XzReadableStream(response.body);
  return WebAssembly.compileStreaming(new Response(bytes, { headers: { "content-type": "application/wasm" } }));
}

/** What a grammar needs of the core, besides the C library. */
interface Linker {
  calloc(count: number, size: number): number;
  __indirect_function_table: WebAssembly.Table;
}

/** Places a grammar's data and functions in the core's memory and table, as a dynamic linker does. */
export async function link(instance: InitOutput, name: string, module: WebAssembly.Module): Promise<void> {
  const core = instance as unknown as Linker;
  const [dataBytes = 0, alignment = 0, functions = 0] = memoryInfo(module);
  const reserve = (bytes: number, step: number) => Math.ceil((core.calloc(bytes + step, 1) >>> 0) / step) * step;
  const stackTop = reserve(GRAMMAR_STACK_BYTES, 16) + GRAMMAR_STACK_BYTES;
  const env = {
    ...instance,
    // A scanner prints only just before it aborts, and a page has no standard error.
    fwrite: () => 0,
    __memory_base: reserve(dataBytes, 1 << alignment),
    __table_base: core.__indirect_function_table.grow(functions),
    __stack_pointer: new WebAssembly.Global({ value: "i32", mutable: true }, stackTop),
  };
  const { exports } = await WebAssembly.instantiate(module, { env });
  const call = (symbol: string) => (exports[symbol] as () => number)();
  call("__wasm_apply_data_relocs");
  addGrammar(name, call(`tree_sitter_${name}`));
}

/** The numbers in the first subsection of `dylink.0`, which follow its type and its length. */
function memoryInfo(module: WebAssembly.Module): number[] {
  const numbers: number[] = [];
  let [number, shift] = [0, 0];
  for (const byte of new Uint8Array(WebAssembly.Module.customSections(module, "dylink.0")[0] ?? new ArrayBuffer(0))) {
    number |= (byte & 0x7f) << shift;
    shift += 7;
    if (byte < 0x80) {
      numbers.push(number);
      [number, shift] = [0, 0];
    }
  }
  return numbers.slice(2);
}
