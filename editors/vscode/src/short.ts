// The short form of a file, as a file system that the server reads and saves.

import * as vscode from "vscode";
import { LANGUAGE, SHORT } from "./protocol";
import type { Server } from "./server";

const SUFFIX = ".http";

function shortUri(source: vscode.Uri): vscode.Uri {
  return source.with({ scheme: SHORT, path: source.path + SUFFIX });
}

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions("Do this with the .void file itself.");
}

class ShortForms implements vscode.FileSystemProvider {
  /** It never fires, since the server brings a change on disk into the document by an edit. */
  readonly onDidChangeFile = new vscode.EventEmitter<vscode.FileChangeEvent[]>().event;

  constructor(private readonly server: Server) {}

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  /** The times never change, so that VS Code leaves it to the server to merge a save with what is on disk. */
  stat(uri: vscode.Uri): vscode.FileStat {
    const type = uri.path.endsWith(SUFFIX) ? vscode.FileType.File : vscode.FileType.Directory;
    return { type, ctime: 0, mtime: 0, size: 0 };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const answer = await this.server.execute<{ text: string }>("voiden.readShort", { uri: uri.toString(), quiet: true });
    if ("error" in answer) throw new Error(answer.error);
    return new TextEncoder().encode(answer.text);
  }

  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    const args = { uri: uri.toString(), text: new TextDecoder().decode(content), quiet: true };
    const answer = await this.server.execute<{ saved: true }>("voiden.saveShort", args);
    if ("error" in answer) throw new Error(answer.error);
  }

  readDirectory(): [] {
    return [];
  }

  readonly createDirectory = refuse;
  readonly delete = refuse;
  readonly rename = refuse;
}

/** With the setting, the short form takes the place of a source's tab. A diff has another kind of tab, and stays. */
async function openByDefault(tab: vscode.Tab): Promise<void> {
  const { input, isPreview, isDirty, group } = tab;
  if (!(input instanceof vscode.TabInputText) || input.uri.scheme !== "file" || !input.uri.path.endsWith(".void")) return;
  if (isDirty || !vscode.workspace.getConfiguration(LANGUAGE, input.uri).get("shortByDefault")) return;
  const short = shortUri(input.uri);
  // With the short form open, the person has come from there.
  const isShort = (it: vscode.Tab) => it.input instanceof vscode.TabInputText && it.input.uri.toString() === short.toString();
  if (vscode.window.tabGroups.all.some((it) => it.tabs.some(isShort))) return;
  await vscode.window.showTextDocument(short, { viewColumn: group.viewColumn, preview: isPreview });
  const isSource = (it: vscode.Tab) => it.input instanceof vscode.TabInputText && it.input.uri.toString() === input.uri.toString();
  await vscode.window.tabGroups.close(group.tabs.filter((it) => isSource(it) && !it.isDirty), true);
}

export function serveShortForms(server: Server): vscode.Disposable {
  const { tabGroups } = vscode.window;
  const registration = vscode.workspace.registerFileSystemProvider(SHORT, new ShortForms(server), { isCaseSensitive: true });
  if (tabGroups.activeTabGroup.activeTab) void openByDefault(tabGroups.activeTabGroup.activeTab);
  return vscode.Disposable.from(
    registration,
    tabGroups.onDidChangeTabs(({ opened }) => Promise.all(opened.map(openByDefault))),
    // Saving writes nothing here, and is the only way to clear the mark of an unsaved document.
    server.onDidCatchUp(async ({ uri, version }) => {
      const document = vscode.workspace.textDocuments.find((it) => it.uri.toString() === uri);
      if (document?.version === version) await document.save();
    }),
  );
}
