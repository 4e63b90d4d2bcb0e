import * as vscode from "vscode";
import { Commands } from "./commands";
import { showEnvironment } from "./environments";
import { summariseFolds } from "./folds";
import { PATH_SETTING } from "./program";
import type { Arguments } from "./protocol";
import { ResponsePanel } from "./responses";
import { Runs } from "./runs";
import { Server } from "./server";
import { serveShortForms } from "./short";
import { TestTree } from "./test-tree";

let activeServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const panel = new ResponsePanel();
  const server: Server = new Server(context.extensionPath, {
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
        await panel.show(vscode.Uri.parse(params.uri));
        return { success: true };
      },
    },
  });
  const tree = new TestTree(server);
  const commands = new Commands(server, new Runs(server, tree));

  context.subscriptions.push(
    panel,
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
