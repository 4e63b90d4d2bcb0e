import * as vscode from "vscode";

/** A run sends the person's secrets wherever the file says, and runs its scripts. Says so if that is not allowed. */
export function mayRun(): boolean {
  if (!vscode.workspace.isTrusted) void offerTrust();
  return vscode.workspace.isTrusted;
}

async function offerTrust(): Promise<void> {
  const message = "No request is sent in Restricted Mode. Trust this workspace to run its sections.";
  if (await vscode.window.showWarningMessage(message, "Manage Workspace Trust")) {
    await vscode.commands.executeCommand("workbench.trust.manage");
  }
}
