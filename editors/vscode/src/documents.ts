// Read-only documents: the bodies of responses, and the server's pages, which share one tab beside the file.

import { readFile } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";

const SCHEME = "voiden-response";

export class Documents implements vscode.TextDocumentContentProvider, vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.#changed.event;
  readonly #pages = new Map<string, string>();
  readonly #subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
    vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => isClosed && uri.scheme === SCHEME && this.#pages.delete(uri.path)),
  );

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.#pages.get(uri.path) ?? "This response is no longer kept.\n";
  }

  /** Texts of one name share a document. */
  add(name: string, text: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${name}` });
    this.#pages.set(uri.path, text);
    this.#changed.fire(uri);
    return uri;
  }

  async showPage(file: vscode.Uri): Promise<void> {
    await this.showBeside(path.basename(file.fsPath), await readFile(file.fsPath, "utf8"));
  }

  async showBeside(name: string, text: string): Promise<void> {
    const uri = this.add(name, text);
    const top = new vscode.Range(0, 0, 0, 0);
    await vscode.window.showTextDocument(uri, { viewColumn: column(), preserveFocus: true, preview: false, selection: top });
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }
}

/** Where the person left the panel, unless it would cover the file that they are in. */
function column(): vscode.ViewColumn {
  const isPage = (tab?: vscode.Tab) => tab?.input instanceof vscode.TabInputText && tab.input.uri.scheme === SCHEME;
  const isFree = (group: vscode.TabGroup) => !group.isActive || isPage(group.activeTab);
  const home = vscode.window.tabGroups.all.find((group) => group.tabs.some(isPage) && isFree(group));
  return home?.viewColumn ?? vscode.ViewColumn.Beside;
}
