import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

/** Source text is shown, and never run or sent anywhere. The development server needs more than this allows. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "img-src 'self'",
  "font-src 'self'",
  "connect-src 'self'",
  "worker-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

function contentSecurityPolicy(): Plugin {
  const attrs = { "http-equiv": "Content-Security-Policy", content: POLICY };
  return { name: "content-security-policy", apply: "build", transformIndexHtml: () => [{ tag: "meta", attrs }] };
}

const HIGHLIGHTER = /@codemirror\/(lang-|legacy-modes)/;

/** Writes the service worker with the list of this build's files, so that every new build replaces it. */
function serviceWorker(): Plugin {
  return {
    name: "service-worker",
    generateBundle(_, bundle) {
      const files = Object.keys(bundle)
        .filter((file) => file.startsWith("assets/"))
        .sort();
      const highlighters = Object.values(bundle)
        .filter((file) => file.type === "chunk" && file.moduleIds.some((id) => HIGHLIGHTER.test(id)))
        .map((file) => file.fileName);
      const version = createHash("sha256").update(files.join()).digest("hex").slice(0, 12);
      const script = readFileSync(new URL("src/service-worker.js", import.meta.url), "utf8");
      const source = `const BUILD = ${JSON.stringify({ version, files, highlighters })};\n${script}`;
      this.emitFile({ type: "asset", fileName: "service-worker.js", source });
    },
  };
}

export default defineConfig({
  base: "./",
  plugins: [contentSecurityPolicy(), serviceWorker()],
  build: { target: "es2023", assetsInlineLimit: 0, modulePreload: { polyfill: false }, reportCompressedSize: false },
  worker: { format: "es" },
});
