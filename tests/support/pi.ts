/** The real pi, offline, against a model that is a script on the loopback interface. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { repository, write } from "./projects";

/** `cargo xtask test` installs both. */
const TOOLS = process.env.PI_TOOLS ?? join(repository, "target/pi");
const NODE = join(TOOLS, "node/bin/node");
const PI = join(TOOLS, "node_modules/.bin/pi");

interface Asked {
  messages: { role: string; content: unknown }[];
  tools: { function: { name: string; parameters: { required?: string[] } } }[];
}

/** Answers a user's message that is JSON by making that tool call, and anything else with a word. */
export async function startModel() {
  const asked: Asked[] = [];
  const server = createServer(async (request, response) => {
    const body: Asked = JSON.parse(await text(request));
    asked.push(body);
    const last = body.messages.at(-1);
    const said = last?.role === "user" && ((last.content as { text?: string }[])[0]?.text ?? `${last.content}`);
    const call = `${said}`.startsWith("{") && JSON.parse(`${said}`);
    const made = call && { name: call.name, arguments: JSON.stringify(call.args) };
    const delta = made
      ? { tool_calls: [{ index: 0, id: `c${asked.length}`, type: "function", function: made }] }
      : { content: "Done." };
    const choices = [{ index: 0, delta, finish_reason: made ? "tool_calls" : "stop" }];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify({ choices })}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { asked, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1` };
}

export function startPi(cwd: string, home: string, baseUrl: string, PATH: string, flags: string[]) {
  const providers = { mock: { baseUrl, api: "openai-completions", apiKey: "none", models: [{ id: "script" }] } };
  write(home, { ".pi/agent/models.json": JSON.stringify({ providers }) });
  const args = [PI, "--mode", "rpc", "--no-session", "--provider", "mock", "--model", "script", ...flags];
  const child = spawn(NODE, args, {
    cwd,
    env: { HOME: home, PATH, PI_OFFLINE: "1" },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const prompt = async (message: string | object) => {
    const said = typeof message === "string" ? message : JSON.stringify(message);
    child.stdin.write(`${JSON.stringify({ type: "prompt", message: said })}\n`);
    for (;;) {
      const { value, done } = await lines.next();
      if (done || JSON.parse(value).success === false) throw new Error(`pi did not take the prompt: ${value}`);
      if (JSON.parse(value).type === "agent_settled") return;
    }
  };
  return { child, prompt };
}
