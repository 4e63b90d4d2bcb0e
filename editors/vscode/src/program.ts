// Finds the `voiden-ls` program, and says what to do when there is none.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { installBundled } from "./bundled";

export const PATH_SETTING = "voiden.serverPath";

/** The setting decides. Without it, the extension's own program is used, or else the one on PATH. */
export async function findProgram(context: vscode.ExtensionContext): Promise<Executable | undefined> {
  // Agents may be using the extension's own, so it is kept up to date whatever the setting says.
  const bundled = await installBundled(context);
  const configured = configuredCommand();
  const commands = configured ? [configured] : [...(bundled ? [bundled] : []), "voiden-ls"];
  const cwd = context.extensionPath;
  const faults = [];
  for (const command of commands) {
    const fault = await faultOf(command, cwd);
    if (!fault) return { command, options: { cwd } };
    faults.push(fault);
  }
  void explain(faults.join(" "));
  return undefined;
}

/** `cwd` must not be the workspace: Windows looks for a program there first, trusted or not. */
async function faultOf(command: string, cwd: string): Promise<string | undefined> {
  try {
    const { stdout } = await promisify(execFile)(command, ["--version"], { cwd, timeout: 30_000 });
    return stdout.startsWith("voiden-ls ") ? undefined : `"${command}" is another program than voiden-ls.`;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return code === "ENOENT" ? `"${command}" was not found.` : `"${command}" does not start (${message.trim()}).`;
  }
}

/** It is empty if the setting is. */
function configuredCommand(): string {
  const configured = vscode.workspace.getConfiguration().get(PATH_SETTING, "").trim();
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
