import * as vscode from "vscode";
import { Commands } from "./commands";
import { shareDescriptions } from "./descriptions";
import { Documents } from "./documents";
import { showEnvironment } from "./environments";
import { summariseFolds } from "./folds";
import { indentPastes } from "./paste";
import { PATH_SETTING } from "./program";
import type { Arguments } from "./protocol";
import { Runs } from "./runs";
import { Server } from "./server";
import { serveShortForms } from "./short";
import { TestTree } from "./test-tree";
import { Viewer } from "./viewer";

let activeServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const documents = new Documents();
  const server: Server = new Server(context, {
    executeCommand: (command, [args]) => commands.execute(command, args as Arguments),
    provideCodeActions: async (document, range, wanted, token, next) => {
      const actions = await next(document, range, wanted, token);
      if (wanted.triggerKind === vscode.CodeActionTriggerKind.Invoke) return actions;
      // Every line has commands. The light bulb is kept for fixes.
      return actions?.filter((action) => action instanceof vscode.CodeAction && action.kind);
    },
    window: {
      showDocument: async (params, token, next) => {
        // Only the server's own pages are shown without the focus.
        if (params.takeFocus !== false) return next(params, token);
        await documents.showPage(vscode.Uri.parse(params.uri));
        return { success: true };
      },
    },
  });
  const viewer = new Viewer(server, documents, context.extensionUri);
  const tree = new TestTree(server);
  const commands = new Commands(server, new Runs(server, tree), documents);

  context.subscriptions.push(
    documents,
    viewer,
    server.onDidShow((shown) => viewer.show(shown)),
    server.onDidEnd(() => viewer.interrupt()),
    indentPastes(),
    shareDescriptions(server),
    tree,
    commands.register(),
    showEnvironment(server),
    summariseFolds(server),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(PATH_SETTING)) await server.restart();
    }),
  );
  activeServer = server;
  void server.restart();
  context.subscriptions.push(serveShortForms(server));
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
