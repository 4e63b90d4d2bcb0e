// Finds the `voiden-ls` program, and says what to do when there is none.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";

export const PATH_SETTING = "voiden.serverPath";

/** `cwd` must not be the workspace: Windows looks for a program there first, trusted or not. */
export async function findProgram(cwd: string): Promise<Executable | undefined> {
  const command = configuredCommand();
  try {
    const { stdout } = await promisify(execFile)(command, ["--version"], { cwd, timeout: 30_000 });
    if (stdout.startsWith("voiden-ls ")) return { command, options: { cwd } };
    void explain(`"${command}" is another program than voiden-ls.`);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    void explain(code === "ENOENT" ? `"${command}" was not found.` : `"${command}" does not start (${message.trim()}).`);
  }
  return undefined;
}

function configuredCommand(): string {
  const configured = vscode.workspace.getConfiguration().get(PATH_SETTING, "").trim() || "voiden-ls";
  if (path.basename(configured) === configured) return configured;
  const base = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  return path.resolve(base, configured.replace(/^~(?=[/\\])/, homedir));
}

async function explain(fault: string): Promise<void> {
  const remedy = `Put it on PATH, from a release archive or with "cargo install", or set ${PATH_SETTING}.`;
  const answer = await vscode.window.showErrorMessage(`${fault} ${remedy}`, "Open Setting", "Try Again");
  if (answer === "Open Setting") await vscode.commands.executeCommand("workbench.action.openSettings", PATH_SETTING);
  if (answer === "Try Again") await vscode.commands.executeCommand("voiden.editor.restart");
}
