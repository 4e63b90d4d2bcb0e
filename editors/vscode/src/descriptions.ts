// Tells the server the unsaved text of files that may describe an API. It serves no other request about them.

import * as vscode from "vscode";
import type { Server } from "./server";

const NAMES = /\.(json|ya?ml|graphqls?|gql)$/i;
const TYPING_PAUSE_MS = 200;

export function shareDescriptions(server: Server): vscode.Disposable {
  const shared = new Set<string>();
  const timers = new Map<string, NodeJS.Timeout>();

  async function share(document: vscode.TextDocument): Promise<void> {
    const [client, uri] = [await server.running(), document.uri.toString()];
    if (!client) return;
    const { version, languageId } = document;
    if (!document.isDirty || document.isClosed) {
      if (shared.delete(uri)) await client.sendNotification("textDocument/didClose", { textDocument: { uri } });
    } else if (shared.has(uri)) {
      await client.sendNotification("textDocument/didChange", { textDocument: { uri, version }, contentChanges: [{ text: document.getText() }] });
    } else {
      shared.add(uri);
      await client.sendNotification("textDocument/didOpen", { textDocument: { uri, version, languageId, text: document.getText() } });
    }
  }

  function shareSoon(document: vscode.TextDocument): void {
    if (document.uri.scheme !== "file" || !NAMES.test(document.uri.path)) return;
    clearTimeout(timers.get(document.uri.path));
    timers.set(document.uri.path, setTimeout(() => void share(document), TYPING_PAUSE_MS));
  }

  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document }) => shareSoon(document)),
    vscode.workspace.onDidSaveTextDocument(shareSoon),
    vscode.workspace.onDidCloseTextDocument(shareSoon),
    server.onDidStart(() => {
      shared.clear();
      vscode.workspace.textDocuments.forEach(shareSoon);
    }),
  );
}
