// The environment of the active file: in the status bar, and to pick from.

import * as vscode from "vscode";
import { servedEditor, type Server } from "./server";
import { newEnvironment } from "./start";

export function showEnvironment(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("environment", vscode.StatusBarAlignment.Left);
  item.name = "Voiden Environment";

  async function update(): Promise<void> {
    const document = servedEditor()?.document;
    if (!document) {
      item.hide();
      return;
    }
    const file = await server.describe(document.uri);
    if (document !== servedEditor()?.document) return;
    if ("error" in file) {
      item.text = "$(warning) voiden-ls";
      item.tooltip = file.error;
      item.command = "voiden.editor.restart";
    } else {
      item.text = `$(server-environment) ${file.environment ?? "No environment"}`;
      item.tooltip = "Select the Voiden environment";
      item.command = "voiden.editor.selectEnvironment";
    }
    item.show();
  }

  return vscode.Disposable.from(
    item,
    server.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.onDidChangeVisibleTextEditors(update),
    // A change of language reopens the document.
    vscode.workspace.onDidOpenTextDocument(update),
  );
}

export async function pickEnvironment(server: Server, uri: string): Promise<unknown> {
  const file = await server.describe(vscode.Uri.parse(uri));
  // The server says what is wrong.
  if ("error" in file) return server.execute("voiden.selectEnvironment", { uri });

  const items = file.environments.map(({ name, ...names }) => ({
    label: name,
    description: name === file.environment ? "selected" : undefined,
    names,
  }));
  const create = { label: "$(add) New environment…", names: undefined };
  const placeHolder = items.length > 0 ? "Select an environment" : "This project has no environment yet";
  const picked = await vscode.window.showQuickPick([...items, create], { placeHolder });
  if (!picked) return undefined;
  return picked.names ? server.execute("voiden.selectEnvironment", { uri, ...picked.names }) : newEnvironment(server, uri);
}
