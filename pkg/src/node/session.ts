/** Requests to the program's `library` command, which answers them in order. */

import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import type { Progress } from "../types.js";
import { launch, type Reply } from "./program.js";

export interface Request {
  head: object;
  bytes?: Uint8Array;
  onProgress?: ((progress: Progress) => void) | undefined;
}

interface Waiting extends Request {
  error?: unknown;
  settle(answer: Buffer, error: unknown): void;
}

export class Session {
  readonly #ports = new MessageChannel();
  readonly #requests = new Int32Array(new SharedArrayBuffer(4));
  readonly #replies = new Int32Array(new SharedArrayBuffer(4));
  readonly #worker = launch(["library"], { port: this.#ports.port2, requests: this.#requests, replies: this.#replies });
  readonly #waiting: Waiting[] = [];
  #ended?: { reason: unknown };

  constructor() {
    this.#worker.on("error", (error) => this.end(error)).unref();
    this.#ports.port1.on("message", (reply) => this.#receive(reply)).unref();
  }

  ask(request: Request): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      this.#send({ ...request, settle: (answer, error) => (error ? reject(error) : resolve(answer)) });
    });
  }

  /** Blocks this thread until the answer is there. */
  askNow(request: Request): Buffer {
    const outcomes: [Buffer, unknown][] = [];
    this.#send({ ...request, settle: (...outcome) => outcomes.push(outcome) });
    while (!outcomes[0]) {
      const sent = Atomics.load(this.#replies, 0);
      const reply = receiveMessageOnPort(this.#ports.port1);
      if (reply) this.#receive(reply.message);
      else Atomics.wait(this.#replies, 0, sent);
    }
    const [answer, error] = outcomes[0];
    if (error) throw error;
    return answer;
  }

  end(reason: unknown): void {
    this.#ended ??= { reason };
    void this.#worker.terminate();
    this.#ports.port1.close();
    for (const waiting of this.#waiting.splice(0)) waiting.settle(Buffer.alloc(0), waiting.error ?? reason);
  }

  #send(waiting: Waiting): void {
    if (this.#ended) throw this.#ended.reason;
    const { head, bytes = new Uint8Array() } = waiting;
    const line = Buffer.from(`${JSON.stringify({ ...head, bytes: bytes.length })}\n`);
    this.#waiting.push(waiting);
    // Only a request keeps the process alive, so a graph need not be closed.
    this.#ports.port1.ref();
    this.#ports.port1.postMessage(Buffer.concat([line, bytes]));
    Atomics.add(this.#requests, 0, 1);
    Atomics.notify(this.#requests, 0);
  }

  #receive(reply: Reply): void {
    const [first] = this.#waiting;
    if ("ended" in reply) this.end(new Error(reply.ended));
    else if (!first) return;
    else if ("progress" in reply) first.onProgress?.(reply.progress as Progress);
    else if ("error" in reply) first.error = new Error(reply.error);
    else {
      this.#waiting.shift();
      if (this.#waiting.length === 0) this.#ports.port1.unref();
      first.settle(Buffer.from(reply.answer), first.error);
    }
  }
}
