/** A pool of parsing workers. */

import { compile } from "./modules.js";
import type { Job, Parsed, Parser } from "./parser.worker.js";
import { Thread } from "./thread.js";

/** Beyond this the one worker that stores the facts is the limit, and each more only takes memory. */
const MAX_WORKERS = 16;

/** While a worker parses one batch, the browser reads the next. */
const BATCHES_IN_FLIGHT = 2;

/** Runs each batch of jobs, and gives `done` its results. The result of a file that makes the parser trap is missing. */
export async function parseAll<Batch>(
  batches: Batch[],
  grammars: string[],
  jobsOf: (batch: Batch) => Job[],
  done: (batch: Batch, results: (Parsed | undefined)[]) => void,
): Promise<void> {
  const modules = new Map(await Promise.all(grammars.map(async (name) => [name, await compile(name)] as const)));
  const size = Math.min(navigator.hardwareConcurrency, MAX_WORKERS, batches.length);
  const workers = Array.from({ length: size }, () => new Restarting(modules));
  const queue = batches.values();
  const suspects: Batch[] = [];
  const drain = async (worker: Restarting) => {
    for (const batch of queue) {
      const results = await worker.parse(jobsOf(batch));
      if (results) done(batch, results);
      else suspects.push(batch);
    }
  };
  try {
    await Promise.all(Array.from({ length: BATCHES_IN_FLIGHT }, () => workers.map(drain)).flat());
    // Alone in its worker, only the file that is at fault fails.
    for (const batch of suspects) {
      const results: (Parsed | undefined)[] = [];
      for (const job of jobsOf(batch)) results.push((await workers[0]?.parse([job]))?.[0]);
      done(batch, results);
    }
  } finally {
    for (const worker of workers) worker.end();
  }
}

/** A parsing worker that is replaced after a trap. */
class Restarting {
  #current?: { thread: Thread<Parser>; started: Promise<void> };

  constructor(private readonly grammars: Map<string, WebAssembly.Module>) {}

  async parse(jobs: Job[]): Promise<Parsed[] | undefined> {
    this.#current ??= this.#start();
    const current = this.#current;
    await current.started;
    try {
      return await current.thread.call((parser) => parser.parse(jobs));
    } catch {
      if (this.#current === current) this.end();
      return undefined;
    }
  }

  end(): void {
    this.#current?.thread.end();
    this.#current = undefined;
  }

  #start() {
    const thread = new Thread<Parser>(new Worker(new URL("./parser.worker.js", import.meta.url), { type: "module" }));
    return { thread, started: thread.call(async (parser) => parser.start(await compile("core"), this.grammars)) };
  }
}
