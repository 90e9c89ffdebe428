import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const repository = fileURLToPath(new URL("../..", import.meta.url));
export const binary = resolve(process.env.CODEGRAPH ?? join(repository, "target/debug/codegraph"));

// What the binary learns in a test must not end up among the user's own data.
process.env.CODEGRAPH_DATA_DIR = join(repository, "target/tmp/data");

export type Files = Record<string, string | Uint8Array>;

/** `checkout` reaches `round_cents` through a till and a gateway, and `refund` calls a `charge` of unknown type. */
export const SHOP = {
  "shop/cart.py": `from shop.till import Till

class Cart:
    """What a customer is about to buy."""

    def __init__(self, till: Till):
        self.till = till

    def checkout(self, amount):
        return self.till.settle(amount)
`,
  "shop/till.py": `from pay.gateway import Gateway

class Till:
    def __init__(self, gateway: Gateway):
        self.gateway = gateway

    def settle(self, amount):
        """Takes the money."""
        return self.gateway.charge(amount)
`,
  "pay/gateway.py": `from pay.money import round_cents

class Gateway:
    def charge(self, amount):
        return ("é😀", round_cents(amount))
`,
  "pay/money.py": "def round_cents(amount):\n    return round(amount, 2)\n",
  "pay/refund.py": "def refund(anything):\n    anything.charge(-1)\n",
};

export function write(root: string, files: Files): string {
  mkdirSync(root, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

/** What the native binary prints in a folder. */
export function native(folder: string, ...args: string[]): Buffer {
  return execFileSync(binary, args, { cwd: folder, maxBuffer: 1 << 30, stdio: "pipe" });
}

/** The native export of a folder, which is made a project of its own first. */
export function nativeExport(folder: string): string {
  native(folder, "init");
  return native(folder, "export", "--format", "jsonl").toString();
}
