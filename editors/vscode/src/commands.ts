// The server's commands, with what only VS Code can add to them.

import * as vscode from "vscode";
import type { Documents } from "./documents";
import { pickEnvironment } from "./environments";
import { importFiles } from "./import";
import type { Arguments } from "./protocol";
import type { Runs } from "./runs";
import { mention, servedEditor, type Server } from "./server";
import { newEnvironment, newFile, newRequest } from "./start";
import { mayRun } from "./trust";

/** Each `voiden.NAME` has a twin, `voiden.editor.NAME`, which takes its arguments from the cursor. */
const ON_SECTION = ["runSection", "showResponse", "recordResult", "compareResponse", "copyAsCurl", "openShort"];
const ON_FILE = ["runFile", "cancel", "selectEnvironment"];
const DOUBLE_CLICK_MS = 500;

export class Commands {
  #lastRun = { what: "", at: 0 };

  constructor(
    private readonly server: Server,
    private readonly runs: Runs,
    private readonly documents: Documents,
  ) {}

  register(): vscode.Disposable {
    const { registerCommand, executeCommand } = vscode.commands;
    return vscode.Disposable.from(
      ...[...ON_SECTION, ...ON_FILE].map((name) =>
        registerCommand(`voiden.editor.${name}`, (clicked: unknown) => this.#atCursor(name, clicked)),
      ),
      registerCommand("voiden.editor.newFile", newFile),
      registerCommand("voiden.editor.newRequest", () => newRequest(this.server)),
      registerCommand("voiden.editor.newEnvironment", () => newEnvironment(this.server)),
      registerCommand("voiden.editor.import", () => importFiles(this.server, this.documents)),
      registerCommand("voiden.editor.foldBlocks", () => executeCommand("editor.foldAllMarkerRegions")),
      registerCommand("voiden.editor.restart", () => this.server.restart()),
    );
  }

  execute(command: string, args: Arguments): Promise<unknown> {
    if (command.startsWith("voiden.run")) return this.#run(command, args);
    if (command === "voiden.cancel") return this.runs.cancel(args);
    if (command === "voiden.newRequest") return newRequest(this.server, args.uri);
    if (command === "voiden.copyAsCurl") return this.#copyAsCurl(args);
    if (command === "voiden.selectEnvironment" && !args.profile && !args.environment) {
      return pickEnvironment(this.server, args.uri);
    }
    return this.server.execute(command, args);
  }

  /** The second click of a double click must not send the request again. */
  async #run(command: string, args: Arguments): Promise<unknown> {
    const [what, at] = [JSON.stringify([command, args]), Date.now()];
    const isRepeat = what === this.#lastRun.what && at - this.#lastRun.at < DOUBLE_CLICK_MS;
    this.#lastRun = { what, at };
    if (isRepeat || !mayRun()) return undefined;
    return command === "voiden.runSection" || command === "voiden.runFile" ? this.runs.fromEditor(command, args) : this.server.execute(command, args);
  }

  /** A button in an editor's title passes that editor's file, which need not be the active one. */
  async #atCursor(name: string, clicked: unknown): Promise<unknown> {
    const isOnFile = ON_FILE.includes(name);
    if (isOnFile && clicked instanceof vscode.Uri) return this.execute(`voiden.${name}`, { uri: clicked.toString() });
    const editor = servedEditor();
    if (!editor) return vscode.window.showErrorMessage("Open a .void file first.");
    const { line, character } = editor.selection.active;
    return this.execute(`voiden.${name}`, { uri: editor.document.uri.toString(), ...(isOnFile ? {} : { line, character }) });
  }

  async #copyAsCurl(args: Arguments): Promise<unknown> {
    const answer = await this.server.execute<{ text: string }>("voiden.copyAsCurl", { ...args, quiet: true });
    if ("error" in answer) {
      void vscode.window.showErrorMessage(answer.error);
    } else {
      await vscode.env.clipboard.writeText(answer.text);
      mention("Copied the curl command");
    }
    return answer;
  }
}
