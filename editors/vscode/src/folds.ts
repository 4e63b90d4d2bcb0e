// Writes the server's one-line summary after each folded block, since VS Code ignores `collapsedText`.

import * as vscode from "vscode";
import { type FoldingRange, FoldingRangeRequest } from "vscode-languageclient/node";
import { isSource, type Server } from "./server";

export function summariseFolds(server: Server): vscode.Disposable {
  const color = new vscode.ThemeColor("editor.foreground");
  const decoration = vscode.window.createTextEditorDecorationType({ after: { color, margin: "0 0 0 1ch" } });
  const known = new WeakMap<vscode.TextDocument, { version: number; folds: FoldingRange[] }>();

  async function foldsOf(document: vscode.TextDocument): Promise<FoldingRange[]> {
    const { version, uri } = document;
    const cached = known.get(document);
    if (cached?.version === version) return cached.folds;
    const client = await server.running();
    const folds = await client?.sendRequest(FoldingRangeRequest.type, { textDocument: { uri: uri.toString() } });
    if (folds) known.set(document, { version, folds });
    return folds ?? [];
  }

  async function update(editor: vscode.TextEditor): Promise<void> {
    const { document } = editor;
    if (!isSource(document)) return;
    const folds = await foldsOf(document);
    // Folded lines are the gaps between the visible ranges. A line cut by the window's edge is in none of them.
    const ends = editor.visibleRanges.map((range) => range.end.line);
    const lastShown = new Set([...ends, Math.max(...ends) + 1]);
    const folded = folds.filter((fold) => fold.collapsedText && lastShown.has(fold.startLine));
    const summaries = folded.map(({ startLine, collapsedText }) => {
      const { end } = document.lineAt(Math.min(startLine, document.lineCount - 1)).range;
      return { range: new vscode.Range(end, end), renderOptions: { after: { contentText: collapsedText } } };
    });
    editor.setDecorations(decoration, summaries);
  }

  return vscode.Disposable.from(
    decoration,
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => update(textEditor)),
    vscode.window.onDidChangeVisibleTextEditors((editors) => Promise.all(editors.map(update))),
    server.onDidChange(() => Promise.all(vscode.window.visibleTextEditors.map(update))),
  );
}
