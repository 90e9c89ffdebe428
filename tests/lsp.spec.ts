/** `codegraph lsp`, through the protocol client that VS Code's is built on. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import * as lsp from "vscode-languageserver-protocol/node";
import { test } from "./support/app";
import { binary, SHOP } from "./support/projects";

const range = (line: number, start: number, end: number) => lsp.Range.create(line, start, line, end);

test("an editor navigates and renames, in saved and unsaved files", async ({ folder }) => {
  const root = folder("my shop", {
    ...SHOP,
    "main.go": "package main\n\nfunc helper() {}\nfunc main() { helper() }\n",
  });
  const server = spawn(binary, ["lsp", "--stdio"]);
  const client = lsp.createProtocolConnection(
    new lsp.StreamMessageReader(server.stdout),
    new lsp.StreamMessageWriter(server.stdin),
  );
  const uri = (path: string) => pathToFileURL(`${root}/${path}`).href;
  const at = (path: string, line: number, character: number) => ({
    textDocument: { uri: uri(path) },
    position: { line, character },
  });
  client.listen();
  try {
    const capabilities = { textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } } };
    const hello = await client.sendRequest(lsp.InitializeRequest.type, {
      processId: null,
      rootUri: uri(""),
      capabilities,
    });
    expect(hello.capabilities.positionEncoding).toBe("utf-16");
    await client.sendNotification(lsp.InitializedNotification.type, {});

    // Before this name stand a letter of two bytes, and a character of two UTF-16 units.
    const use = { uri: uri("pay/gateway.py"), range: range(4, 23, 34) };
    const definition = { uri: uri("pay/money.py"), range: range(0, 4, 15) };
    expect(await client.sendRequest(lsp.DefinitionRequest.type, at("pay/gateway.py", 4, 23))).toEqual([definition]);
    expect(await client.sendRequest(lsp.DefinitionRequest.type, at("main.go", 3, 16))).toEqual([
      { uri: uri("main.go"), range: range(2, 5, 11) },
    ]);
    const references = () =>
      client.sendRequest(lsp.ReferencesRequest.type, {
        ...at("pay/money.py", 0, 6),
        context: { includeDeclaration: true },
      });
    expect(await references()).toEqual([definition, { ...use, range: range(0, 22, 33) }, use]);
    expect(await client.sendRequest(lsp.TypeDefinitionRequest.type, at("shop/cart.py", 9, 21))).toMatchObject([
      { uri: uri("shop/till.py") },
    ]);
    expect(JSON.stringify(await client.sendRequest(lsp.HoverRequest.type, at("shop/cart.py", 9, 27)))).toContain(
      "Takes the money.",
    );
    expect(await client.sendRequest(lsp.SignatureHelpRequest.type, at("shop/cart.py", 9, 34))).toMatchObject({
      signatures: [{ parameters: [{ label: "amount" }] }],
      activeParameter: 0,
    });
    expect(await client.sendRequest(lsp.DocumentSymbolRequest.type, at("pay/gateway.py", 0, 0))).toMatchObject([
      { name: "Gateway", kind: lsp.SymbolKind.Class, children: [{ name: "charge", kind: lsp.SymbolKind.Method }] },
    ]);
    expect(await client.sendRequest(lsp.WorkspaceSymbolRequest.type, { query: "round_c" })).toMatchObject([
      { name: "round_cents" },
    ]);

    const [item] = (await client.sendRequest(lsp.CallHierarchyPrepareRequest.type, at("pay/gateway.py", 3, 9))) as [
      lsp.CallHierarchyItem,
    ];
    expect(await client.sendRequest(lsp.CallHierarchyIncomingCallsRequest.type, { item })).toMatchObject([
      { from: { name: "settle" } },
    ]);
    expect(await client.sendRequest(lsp.CallHierarchyOutgoingCallsRequest.type, { item })).toMatchObject([
      { to: { name: "round_cents" }, fromRanges: [use.range] },
    ]);

    const textDocument = { uri: uri("pay/refund.py"), languageId: "python", version: 1, text: SHOP["pay/refund.py"] };
    await client.sendNotification(lsp.DidOpenTextDocumentNotification.type, { textDocument });
    const text = `${textDocument.text}from pay.money import round_cents\n`;
    await client.sendNotification(lsp.DidChangeTextDocumentNotification.type, {
      textDocument,
      contentChanges: [{ text }],
    });
    const edit = await client.sendRequest(lsp.RenameRequest.type, { ...at("pay/money.py", 0, 6), newName: "to_cents" });
    expect(edit?.changes?.[textDocument.uri]).toEqual([{ range: range(2, 22, 33), newText: "to_cents" }]);
    expect(edit?.changes?.[use.uri]).toContainEqual({ range: use.range, newText: "to_cents" });
    await client.sendNotification(lsp.DidCloseTextDocumentNotification.type, { textDocument });
    expect(await references()).toHaveLength(3);

    await expect(
      client.sendRequest(lsp.RenameRequest.type, { ...at("pay/gateway.py", 3, 9), newName: "bill" }),
    ).rejects.toThrow("pay/refund.py:2");
    expect(await client.sendRequest(lsp.DefinitionRequest.type, at("../elsewhere.py", 0, 0))).toEqual([]);
    await client.sendRequest(lsp.ShutdownRequest.type);
    await client.sendNotification(lsp.ExitNotification.type);
    expect(await once(server, "exit")).toEqual([0, null]);
  } finally {
    client.dispose();
    server.kill();
  }
});
