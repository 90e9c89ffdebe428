/** One `codegraph serve --mcp`, and as much of MCP as it takes to list and call its tools. */

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const SERVE = ["serve", "--mcp"];
const KEPT_ERROR_CHARS = 2000;

export class Server {
  instructions = "";
  /** Settles once the process has gone, however that came about. */
  readonly ended: Promise<void>;
  readonly #pending = new Map<number, (reply: { result?: unknown; error?: { message: string } }) => void>();
  #lastId = 0;
  #failure?: string;

  private constructor(private readonly child: ChildProcessWithoutNullStreams) {
    let said = "";
    child.stderr.on("data", (chunk) => {
      said = (said + chunk).slice(-KEPT_ERROR_CHARS);
    });
    // A write to a server that has just died is reported by its end.
    child.stdin.on("error", () => {});
    createInterface({ input: child.stdout }).on("line", (line) => {
      const reply = line.startsWith("{") ? JSON.parse(line) : {};
      if (!reply.method) this.#pending.get(reply.id)?.(reply);
    });
    this.ended = once(child, "close").then(([code, signal]) => {
      this.#failure = `codegraph stopped (${signal ?? code}). ${said}`.trim();
      for (const settle of this.#pending.values()) settle({ error: { message: this.#failure } });
    });
  }

  /** Runs the `codegraph` on the path, or else this package's own. Either ends when its input closes, as it does
   * however this process ends, so no signal needs a handler here. */
  static async start(cwd: string): Promise<Server> {
    let child = spawn("codegraph", SERVE, { cwd });
    await once(child, "spawn").catch(() => {
      child = spawn(process.execPath, [fileURLToPath(new URL("../node/bin.js", import.meta.url)), ...SERVE], { cwd });
      return once(child, "spawn");
    });
    const server = new Server(child);
    const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "pi", version: "1" } };
    server.instructions = (await server.request<{ instructions: string }>("initialize", hello)).instructions;
    server.#send({ method: "notifications/initialized" });
    return server;
  }

  request<Result>(method: string, params: object, signal?: AbortSignal): Promise<Result> {
    const id = ++this.#lastId;
    const abort = () => {
      this.#send({ method: "notifications/cancelled", params: { requestId: id } });
      this.#pending.get(id)?.({ error: { message: "The call was cancelled." } });
    };
    return new Promise<Result>((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.#failure) throw new Error(this.#failure);
      signal?.addEventListener("abort", abort);
      this.#pending.set(id, ({ result, error }) =>
        error ? reject(new Error(error.message)) : resolve(result as Result),
      );
      this.#send({ id, method, params });
    }).finally(() => {
      this.#pending.delete(id);
      signal?.removeEventListener("abort", abort);
    });
  }

  stop(): Promise<void> {
    this.child.stdin.end();
    this.child.kill();
    return this.ended;
  }

  #send(message: object): void {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }
}
