/** Runs the WASI module to its end. Its exit code is the worker's. */

import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";
import { receiveMessageOnPort, workerData } from "node:worker_threads";
import type { Launch, Reply } from "./program.js";

type Transfer = (descriptor: number, vectors: number, count: number, done: number) => number;

/** WASI's error number for a descriptor that is not ready. */
const AGAIN = 6;
const RETRY_MILLISECONDS = 2;

const { args, env, channel } = workerData as Launch;
let memory: WebAssembly.Memory;

function run(): number {
  const wasi = new WASI({ version: "preview1", args: ["codegraph", ...args], env, preopens: { "/": "/" } });
  // V8 would call these on a fast path, where a garbage collection during the call crashes Node. A proxy has no such path.
  const calls = Object.entries(wasi.wasiImport).map(([name, call]) => [name, new Proxy(call, {})]);
  const system = Object.fromEntries(calls);
  const [read, write] = [patient(system.fd_read), patient(system.fd_write)];
  Object.assign(system, channel ? overChannel(channel, read, write) : { fd_read: read, fd_write: write });
  const module = new WebAssembly.Module(readFileSync(new URL("../../wasi/codegraph.wasm", import.meta.url)));
  const instance = new WebAssembly.Instance(module, { wasi_snapshot_preview1: system });
  memory = instance.exports.memory as WebAssembly.Memory;
  return wasi.start(instance);
}

/** The program expects its streams to block, and a parent process may have set them not to. */
function patient(transfer: Transfer): Transfer {
  const never = new Int32Array(new SharedArrayBuffer(4));
  return (...call) => {
    for (;;) {
      const result = transfer(...call);
      if (result !== AGAIN) return result;
      Atomics.wait(never, 0, 0, RETRY_MILLISECONDS);
    }
  };
}

function overChannel({ port, requests }: NonNullable<Launch["channel"]>, read: Transfer, write: Transfer) {
  let input: Uint8Array | undefined;
  let output: Uint8Array[] = [];
  let notes = Buffer.alloc(0);
  const nextRequest = (): Uint8Array => {
    if (input) send({ answer: Buffer.concat(output) });
    output = [];
    for (;;) {
      const sent = Atomics.load(requests, 0);
      const request = receiveMessageOnPort(port);
      if (request) return request.message;
      Atomics.wait(requests, 0, sent);
    }
  };
  const fd_read: Transfer = (descriptor, vectors, count, done) => {
    if (descriptor !== 0) return read(descriptor, vectors, count, done);
    if (!input?.length) input = nextRequest();
    const room = firstBuffer(vectors);
    const part = input.subarray(0, room.length);
    room.set(part);
    input = input.subarray(part.length);
    return finish(done, part.length);
  };
  const fd_write: Transfer = (descriptor, vectors, count, done) => {
    if (descriptor > 2) return write(descriptor, vectors, count, done);
    const bytes = firstBuffer(vectors).slice();
    if (descriptor === 1) output.push(bytes);
    else notes = Buffer.concat([notes, bytes]);
    if (notes.at(-1) === 0x0a) {
      const line = notes.toString();
      // Anything but JSON is the message of a panic.
      send(line.startsWith("{") ? JSON.parse(line) : { error: line.trim() });
      notes = Buffer.alloc(0);
    }
    return finish(done, bytes.length);
  };
  return { fd_read, fd_write };
}

/** A read or a write may do less than was asked, so the other buffers can wait for the next call. */
function firstBuffer(vectors: number): Uint8Array {
  const view = new DataView(memory.buffer, vectors >>> 0);
  return new Uint8Array(memory.buffer, view.getUint32(0, true), view.getUint32(4, true));
}

function finish(done: number, length: number): number {
  new DataView(memory.buffer).setUint32(done >>> 0, length, true);
  return 0;
}

function send(reply: Reply): void {
  if (!channel) return;
  channel.port.postMessage(reply);
  Atomics.add(channel.replies, 0, 1);
  Atomics.notify(channel.replies, 0);
}

try {
  process.exitCode = run();
  send({ ended: "the indexer has stopped" });
} catch (error) {
  // A caller that waits without its event loop would never hear of an uncaught error.
  send({ ended: `the indexer has stopped: ${error}` });
  throw error;
}
