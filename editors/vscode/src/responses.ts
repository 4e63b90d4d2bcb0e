// Shows the server's pages read-only, in one tab beside the file.

import { readFile } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";

const SCHEME = "voiden-response";

export class ResponsePanel implements vscode.TextDocumentContentProvider, vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.#changed.event;
  readonly #pages = new Map<string, string>();
  readonly #registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.#pages.get(uri.path) ?? "Run a section to see its response here.\n";
  }

  /** Each page is a new file. Those of one name share a tab. */
  async show(file: vscode.Uri): Promise<void> {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${path.basename(file.fsPath)}` });
    this.#pages.set(uri.path, await readFile(file.fsPath, "utf8"));
    this.#changed.fire(uri);
    const top = new vscode.Range(0, 0, 0, 0);
    await vscode.window.showTextDocument(uri, { viewColumn: column(), preserveFocus: true, preview: false, selection: top });
  }

  dispose(): void {
    this.#registration.dispose();
  }
}

/** Where the person left the panel, unless it would cover the file that they are in. */
function column(): vscode.ViewColumn {
  const isPage = (tab?: vscode.Tab) => tab?.input instanceof vscode.TabInputText && tab.input.uri.scheme === SCHEME;
  const isFree = (group: vscode.TabGroup) => !group.isActive || isPage(group.activeTab);
  const home = vscode.window.tabGroups.all.find((group) => group.tabs.some(isPage) && isFree(group));
  return home?.viewColumn ?? vscode.ViewColumn.Beside;
}
