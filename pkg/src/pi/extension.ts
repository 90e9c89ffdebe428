/** codegraph's tools in the pi coding agent. */

import { existsSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { Server } from "./server.js";

interface Context {
  cwd: string;
}

interface Result {
  content: { type: "text"; text: string }[];
  isError?: boolean;
}

/** The part of pi's `ExtensionAPI` that is used here. */
interface Pi {
  on(event: "session_start" | "session_shutdown", handler: (event: unknown, context: Context) => Promise<void>): void;
  on(
    event: "before_agent_start",
    handler: (event: { systemPrompt: string }, context: Context) => { systemPrompt: string } | undefined,
  ): void;
  registerTool(tool: {
    name: string;
    label: string;
    description: string;
    parameters: object;
    execute(
      id: string,
      args: object,
      signal: AbortSignal | undefined,
      update: unknown,
      context: Context,
    ): Promise<object>;
  }): void;
}

export default function codegraph(pi: Pi): void {
  const servers = new Map<string, Promise<Server>>();
  let guidance = "";

  /** A server that has died, or never came up, is replaced at the next call. */
  const serverFor = (cwd: string): Promise<Server> => {
    const root = indexedRoot(cwd) ?? cwd;
    const running = servers.get(root) ?? servers.get(cwd);
    if (running) return running;
    const server = Server.start(root);
    const forget = () => servers.get(root) === server && servers.delete(root);
    servers.set(root, server);
    server.then((it) => it.ended).then(forget, forget);
    return server;
  };

  pi.on("session_start", async (_event, { cwd }) => {
    // The model needs the schemas before any call. A server that is in no project gives them and touches nothing.
    const lister = await Server.start(parse(cwd).root);
    type Listed = { tools: { name: string; description: string; inputSchema: object }[] };
    const { tools } = await lister.request<Listed>("tools/list", {}).finally(() => lister.stop());
    guidance = lister.instructions;
    for (const { name, description, inputSchema } of tools) {
      pi.registerTool({
        name,
        label: name.replace("_", " "),
        description,
        parameters: inputSchema,
        async execute(_id, args, signal, _update, context) {
          const server = await serverFor(context.cwd);
          const { content, isError } = await server.request<Result>("tools/call", { name, arguments: args }, signal);
          if (isError) throw new Error(content.map((part) => part.text).join("\n"));
          return { content, details: {} };
        },
      });
    }
  });

  pi.on("before_agent_start", ({ systemPrompt }, { cwd }) => {
    return guidance && indexedRoot(cwd) ? { systemPrompt: `${systemPrompt}\n\n${guidance}` } : undefined;
  });

  pi.on("session_shutdown", async () => {
    const stopping = [...servers.values()].map(async (server) => (await server).stop());
    servers.clear();
    await Promise.allSettled(stopping);
  });
}

/** The nearest folder with an index, of the native command or of this package's. It ends with the checkout. */
function indexedRoot(folder: string): string | undefined {
  const store = join(folder, process.env.CODEGRAPH_DIR || ".codegraph");
  if (["codegraph.db", "wasi.index"].some((name) => existsSync(join(store, name)))) return folder;
  return dirname(folder) === folder || existsSync(join(folder, ".git")) ? undefined : indexedRoot(dirname(folder));
}
