/** A grammar is linked only when its language is met, so a missing function would show no sooner than that. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import xz from "xz-decompress";
import { repository } from "../support/projects";

const FOLDER = join(repository, "pkg/wasm");
const CORE = "core.wasm.xz";

/** What the linker in `pkg/src/modules.ts` makes for each grammar. */
const MADE = ["__memory_base", "__table_base", "__stack_pointer", "fwrite"];

async function compile(file: string): Promise<WebAssembly.Module> {
  const packed = new Blob([readFileSync(join(FOLDER, file))]).stream();
  return WebAssembly.compile(await new Response(new xz.XzReadableStream(packed)).arrayBuffer());
}

test("the core exports all that each grammar imports", async () => {
  const offered = [...WebAssembly.Module.exports(await compile(CORE)).map(({ name }) => name), ...MADE];
  const grammars = readdirSync(FOLDER).filter((file) => file.endsWith(".xz") && file !== CORE);
  expect(grammars).toContain("python.wasm.xz");
  for (const file of grammars) {
    const imports = WebAssembly.Module.imports(await compile(file));
    const missing = imports.filter(({ module, name }) => module !== "env" || !offered.includes(name));
    expect.soft(missing, file).toEqual([]);
  }
});
