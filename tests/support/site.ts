import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { repository } from "./projects";

const BASE = "/some/folder/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** The plainest static host for `www/dist`: below a sub-path, with no compression and no header but the type. */
export class Site {
  /** Every file that was sent, in order. */
  readonly served: { name: string; content: Buffer }[] = [];
  /** Lets a test hold a file back or change it. */
  intercept?: (name: string, content: Buffer) => Promise<Buffer> | Buffer;
  url = "";

  readonly #server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "", this.url).pathname;
    const name = path.slice(BASE.length) || "index.html";
    const file = path.startsWith(BASE) && (await readFile(join(repository, "www/dist", name)).catch(() => undefined));
    if (!file) return void response.writeHead(404).end();
    const content = (await this.intercept?.(name, file)) ?? file;
    this.served.push({ name, content });
    response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" }).end(content);
  });

  async start(): Promise<this> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}${BASE}`;
    return this;
  }

  stop(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
