/** Holds one project's index and answers questions about it. */

import { expose } from "comlink";
import init, { Archive, type InitOutput, isSource, Project } from "../wasm/core.js";
import { folderOf } from "./folders.js";
import { index, type Member } from "./indexing.js";
import { compile, GRAMMARS, link } from "./modules.js";
import type { Folder, Progress, Report } from "./types.js";

/** An archive or a snapshot is read whole, and must leave most of wasm's 4 GB to the index. */
const MAX_FILE_BYTES = 1e9;

let core: InitOutput;
let project: Project;
let wasRebuilt = false;

const engine = {
  async open(source: Folder | Blob, previous: Blob | undefined, report: (progress: Progress) => void): Promise<Report> {
    core = await init({ module_or_path: await compile("core") });
    try {
      project = await open(source, previous, report);
    } catch (error) {
      // Wasm traps when its memory cannot grow, and the browser says so only when an array of its own fails.
      const isOutOfMemory =
        core.memory.buffer.byteLength > 2 ** 31 || /allocation failed|out of memory/i.test(`${error}`);
      throw isOutOfMemory ? new Error("it is too large for this tab. Run `codegraph ui` in its folder") : error;
    }
    return { ...JSON.parse(project.report()), wasRebuilt };
  },

  ask(tool: string, args: object, json: boolean): string {
    const [decoder, parts] = [new TextDecoder(), [] as string[]];
    project.run(tool, JSON.stringify(args), json, {
      write: (chunk) => parts.push(decoder.decode(chunk, { stream: true })),
    });
    return parts.join("");
  },

  save(format: string): Blob {
    const parts: Blob[] = [];
    const write = (chunk: Uint8Array) => parts.push(new Blob([chunk as Uint8Array<ArrayBuffer>]));
    project.run("export", JSON.stringify({ format }), false, { write });
    return new Blob(parts, { type: "application/octet-stream" });
  },
};

async function open(source: Folder | Blob, previous: Blob | undefined, report: (progress: Progress) => void) {
  // An earlier index only saves time, so one that cannot be loaded is no loss.
  const earlier = async () => previous && (await load(previous).catch(() => undefined));
  if (!(source instanceof Blob)) return index(source, await earlier(), report);
  if (source instanceof File && isSource(source.name)) {
    return index(folderOf(new Map([[source.name, source]])), undefined, report);
  }
  if (!Archive.recognises(await bytesOf(source.slice(0, 512)))) {
    report({ phase: "loading", current: 0, total: 0 });
    return load(source);
  }
  report({ phase: "unpacking", current: 0, total: 0 });
  const archive = new Archive(await bytesOf(source));
  try {
    return await index(membersOf(archive), await earlier(), report);
  } finally {
    archive.free();
  }
}

async function load(snapshot: Blob): Promise<Project> {
  const loaded = Project.load(await bytesOf(snapshot));
  if (!loaded.lacksGrammars()) return loaded;
  loaded.free();
  await Promise.all(GRAMMARS.map(async (name) => link(core, name, await compile(name))));
  wasRebuilt = true;
  return Project.load(await bytesOf(snapshot));
}

async function bytesOf(file: Blob): Promise<Uint8Array> {
  if (file.size > MAX_FILE_BYTES) throw new Error(`it is larger than the limit of ${MAX_FILE_BYTES / 1e6} MB`);
  return new Uint8Array(await file.arrayBuffer());
}

function membersOf(archive: Archive): Folder<Member> {
  const member = (path: string) => {
    const size = archive.size(path);
    return size === undefined
      ? undefined
      : { size, lastModified: 0, read: () => archive.read(path) as Uint8Array<ArrayBuffer> };
  };
  return { list: async (paths) => paths.map((path) => archive.list(path)), open: async (paths) => paths.map(member) };
}

export type Engine = typeof engine;

expose(engine);
