// The first steps: a file, a request and an environment, with no terminal.

import * as vscode from "vscode";
import { LANGUAGE } from "./protocol";
import { servedEditor, type Server } from "./server";
import { mayRun } from "./trust";

const FIRST_FILE = "requests.void";

export async function newFile(): Promise<vscode.TextEditor> {
  return vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: LANGUAGE }));
}

/** The document that the person is in, if it is one of ours. */
function activeUri(): string | undefined {
  return servedEditor()?.document.uri.toString();
}

/** Opens the folder's first file, which is created if need be. Without a folder it is an untitled one. */
async function openFirstFile(): Promise<string> {
  const folder = vscode.workspace.workspaceFolders?.[0];
  if (!folder) return (await newFile()).document.uri.toString();
  const [uri, creation] = [vscode.Uri.joinPath(folder.uri, FIRST_FILE), new vscode.WorkspaceEdit()];
  creation.createFile(uri, { ignoreIfExists: true });
  await vscode.workspace.applyEdit(creation);
  await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.One, preview: false });
  return uri.toString();
}

export async function newRequest(server: Server, uri = activeUri()): Promise<unknown> {
  if (!mayRun()) return undefined;
  const text = await vscode.window.showInputBox({
    title: "New request",
    prompt: "A URL, a method and a URL, or a curl command. It is sent at once.",
    placeHolder: "GET http://localhost:3000/orders",
    ignoreFocusOut: true,
  });
  if (!text?.trim()) return undefined;
  // The box has joined the lines of a pasted command, and left their backslashes.
  return server.execute("voiden.newRequest", { uri: uri ?? (await openFirstFile()), text: text.replace(/ \\ +(?=-|['"]?http)/g, " ") });
}

export async function newEnvironment(server: Server, uri = activeUri()): Promise<void> {
  uri ??= vscode.workspace.workspaceFolders?.[0]?.uri.toString();
  if (!uri) return void vscode.window.showErrorMessage("Open a folder first. An environment is a file in it.");
  const options = { title: "New environment", ignoreFocusOut: true };
  const environment = await vscode.window.showInputBox({ ...options, prompt: "Its name", value: "local" });
  if (!environment) return;
  const prompt = "Where the API is. Requests then start with {{BASE_URL}}.";
  const text = await vscode.window.showInputBox({ ...options, prompt, value: "http://localhost:3000" });
  if (!text) return;
  const answer = await server.execute<{ uri: string }>("voiden.newEnvironment", { uri, environment, text });
  if ("uri" in answer) await vscode.window.showTextDocument(vscode.Uri.parse(answer.uri));
}
