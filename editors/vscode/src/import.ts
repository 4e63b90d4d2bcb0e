// Asks which of another client's files to import and where to, and shows what came of it.

import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import type { Documents } from "./documents";
import type { Imported } from "./protocol";
import type { Server } from "./server";

interface Format extends vscode.QuickPickItem {
  name: string;
  /** Whether a collection can be run with the rows of a data file. */
  takesData?: boolean;
}

interface Sources {
  paths: [string, ...string[]];
  data?: string;
}

const FORMATS: Format[] = [
  { name: "postman", label: "Postman", description: "Collections, with their environments and globals", takesData: true },
  { name: "openapi", label: "OpenAPI", description: "Descriptions. Importing again adds the new operations" },
  { name: "http", label: ".http", description: ".http and .rest files, with their environment files" },
  { name: "bruno", label: "Bruno", description: "Collections", takesData: true },
  { name: "insomnia", label: "Insomnia", description: "Exports" },
  { name: "har", label: "HAR", description: "What a browser has recorded" },
];

/** A dialog on Windows or Linux takes either files or folders, so this is asked before it opens. */
const SOURCE_KINDS = [
  { label: "Files", isFolder: false, hasData: false },
  { label: "A folder", description: "All that is found in it", isFolder: true, hasData: false },
  { label: "Files and a data file", description: "Rows to run the collection with, as CSV or JSON", isFolder: false, hasData: true },
  { label: "A folder and a data file", isFolder: true, hasData: true },
];

/** The manifest gives a document of this name the language of the server's pages, whose lines wrap. */
const SUMMARY_NAME = "voiden-import.txt";
/** It holds what a folder's requests share, and no request. */
const INHERITED_FILE = ".voiden-inherited.void";

export async function importFiles(server: Server, documents: Documents): Promise<void> {
  const root = vscode.workspace.workspaceFolders?.[0]?.uri;
  const format = await vscode.window.showQuickPick(FORMATS, { title: "Import", placeHolder: "Select a format" });
  if (!format) return;
  const sources = await pickSources(format, root);
  if (!sources) return;
  const into = root ? await askForFolder(root, sources) : await pickFolder();
  if (!into) return;

  const args = { uri: (root ?? vscode.Uri.file(into)).toString(), format: format.name, ...sources, into, quiet: true };
  const progress = { location: vscode.ProgressLocation.Window, title: "Importing" };
  const answer = await vscode.window.withProgress(progress, () => server.execute<Imported>("voiden.import", args));
  if ("error" in answer) return void vscode.window.showErrorMessage(`Import failed: ${answer.error}`);

  const first = answer.files.find((file) => path.basename(file) !== INHERITED_FILE);
  if (first) await vscode.window.showTextDocument(vscode.Uri.file(first), { viewColumn: vscode.ViewColumn.One, preview: false });
  await documents.showBeside(SUMMARY_NAME, `${answer.summary}\n`);
}

async function pickSources(format: Format, root?: vscode.Uri): Promise<Sources | undefined> {
  const title = `Import from ${format.label}`;
  const kinds = SOURCE_KINDS.filter(({ hasData }) => !hasData || format.takesData);
  const kind = await vscode.window.showQuickPick(kinds, { title, placeHolder: "Select what to read" });
  if (!kind) return undefined;
  const wanted = { canSelectFiles: !kind.isFolder, canSelectFolders: kind.isFolder, canSelectMany: true };
  const [first, ...others] = await pickPaths({ title, defaultUri: root, ...wanted });
  if (!first) return undefined;
  if (!kind.hasData) return { paths: [first, ...others] };
  const [data] = await pickPaths({ title: "Data file", defaultUri: vscode.Uri.file(path.dirname(first)) });
  return data ? { paths: [first, ...others], data } : undefined;
}

/** The folder is most often a new one, which is quicker to name than to make in a dialog. */
async function askForFolder(root: vscode.Uri, { paths: [first] }: Sources): Promise<string | undefined> {
  const name = path.basename(first).replace(/\..*/, "");
  const typed = await vscode.window.showInputBox({
    title: "Import into",
    prompt: `A new or existing folder, starting at ${path.basename(root.fsPath)}. Nothing in it is overwritten.`,
    value: path.join("requests", name),
    ignoreFocusOut: true,
  });
  return typed?.trim().replace(/^~(?=$|[/\\])/, homedir);
}

async function pickFolder(): Promise<string | undefined> {
  const [folder] = await pickPaths({ title: "Import into", canSelectFiles: false, canSelectFolders: true });
  return folder;
}

/** It gives none if the person cancels. */
async function pickPaths(options: vscode.OpenDialogOptions): Promise<string[]> {
  const picked = (await vscode.window.showOpenDialog({ openLabel: "Select", ...options })) ?? [];
  if (picked.every(({ scheme }) => scheme === "file")) return picked.map(({ fsPath }) => fsPath);
  void vscode.window.showErrorMessage("Choose a file or folder on the machine that the project is on.");
  return [];
}
