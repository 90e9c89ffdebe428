import { proxy } from "comlink";
import type { Engine } from "./engine.worker.js";
import { folderOf } from "./folders.js";
import { type Files, Questions } from "./library.js";
import { Thread } from "./thread.js";
import type { Folder, Progress, Report } from "./types.js";

export interface OpenOptions {
  /** A snapshot of an earlier state of the same files. Only what has changed since is parsed. */
  previous?: Blob;
  onProgress?(progress: Progress): void;
  signal?: AbortSignal;
}

/** An indexed project, held in a worker until it is closed. */
export class CodeGraph extends Questions<true> {
  private constructor(
    private readonly engine: Thread<Engine>,
    readonly report: Report,
  ) {
    super();
  }

  /** Indexes files that are in memory. */
  static fromFiles(files: Files, options?: OpenOptions): Promise<CodeGraph> {
    const entries = Object.entries(files).map(([path, content]) => [path, new File([content], path)] as const);
    return CodeGraph.open(folderOf(new Map(entries)), options);
  }

  /** Loads what `save` or `codegraph export --format snapshot` wrote. */
  static fromSnapshot(snapshot: Blob | Uint8Array<ArrayBuffer>, options?: OpenOptions): Promise<CodeGraph> {
    return CodeGraph.open(new Blob([snapshot]), options);
  }

  /** Indexes a folder, a `.zip`, a `.tar` or a `.tar.gz`, or loads a saved snapshot. */
  static async open(source: Folder | Blob, { previous, onProgress, signal }: OpenOptions = {}): Promise<CodeGraph> {
    signal?.throwIfAborted();
    const engine = new Thread<Engine>(new Worker(new URL("./engine.worker.js", import.meta.url), { type: "module" }));
    const abort = () => engine.end(signal?.reason);
    signal?.addEventListener("abort", abort);
    try {
      const listener = proxy((progress: Progress) => onProgress?.(progress));
      const input = source instanceof Blob ? source : proxy(source);
      return new CodeGraph(engine, await engine.call((it) => it.open(input, previous, listener)));
    } catch (error) {
      engine.end();
      throw error;
    } finally {
      signal?.removeEventListener("abort", abort);
    }
  }

  text(tool: string, args: object = {}): Promise<string> {
    return this.engine.call((it) => it.ask(tool, args, false));
  }

  async json<Result = unknown>(tool: string, args: object = {}): Promise<Result> {
    return JSON.parse(await this.engine.call((it) => it.ask(tool, args, true)));
  }

  /** A snapshot is the index with its sources, which every host of codegraph can open. */
  save(format: "snapshot" | "jsonl" = "snapshot"): Promise<Blob> {
    return this.engine.call((it) => it.save(format));
  }

  close(): void {
    this.engine.end();
  }

  protected async lookUp<Raw, Result = Raw>(tool: string, args: object, shape?: (raw: Raw) => Result): Promise<Result> {
    const raw = await this.json<Raw & Result>(tool, args);
    return shape ? shape(raw) : raw;
  }
}
