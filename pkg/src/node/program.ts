/** Starts the WASI build of the command line in a worker. */

import { homedir } from "node:os";
import { type MessagePort, Worker } from "node:worker_threads";

export interface Launch {
  args: string[];
  env: Record<string, string | undefined>;
  /** Takes the place of the standard streams. Each side adds to its own counter when it has sent a message. */
  channel?: { port: MessagePort; requests: Int32Array; replies: Int32Array };
}

/** A line of the program's standard error, or all of its standard output since the last request. */
export type Reply = { progress: unknown } | { error: string } | { answer: Uint8Array } | { ended: string };

/** Extraction and evaluation recurse to a bounded depth, which needs more than a thread gets by default. */
const STACK_MEGABYTES = 64;

export function launch(args: string[], channel?: Launch["channel"]): Worker {
  const env = { ...process.env, HOME: homedir(), CODEGRAPH_WORKING_FOLDER: process.cwd() };
  return new Worker(new URL("./program.worker.js", import.meta.url), {
    workerData: { args, env, channel } satisfies Launch,
    transferList: channel ? [channel.port] : [],
    resourceLimits: { stackSizeMb: STACK_MEGABYTES },
    execArgv: [],
    // The program writes to the descriptors itself. All that Node would add is a warning that WASI is experimental.
    stdout: true,
    stderr: true,
  });
}
