// The items of the Testing view: each .void file that has requests, and its sections.

import { existsSync } from "node:fs";
import * as vscode from "vscode";
import type { Range } from "vscode-languageclient/node";
import type { Choice, Section } from "./protocol";
import { isSource, type Server } from "./server";

const FILES = "**/*.void";
const TYPING_PAUSE_MS = 300;

export interface SectionItem {
  item: vscode.TestItem;
  choice: Choice;
}

export function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** Gives the order of `voiden-ls run`: folder by folder, with numbers by their value. A tab sorts before any name. */
function sortText(uri: string): string {
  const path = decodeURIComponent(uri).replaceAll("/", "\t");
  return path.replace(/\d+/g, (digits) => digits.padStart(24, "0"));
}

export class TestTree implements vscode.Disposable {
  readonly controller = vscode.tests.createTestController("voiden", "Voiden");
  readonly #outdated = new Map<string, vscode.Uri>();
  readonly #subscriptions: vscode.Disposable;
  #timer?: NodeJS.Timeout;
  /** The project is searched only once the view is opened. */
  #isWanted = false;

  constructor(private readonly server: Server) {
    this.controller.resolveHandler = this.controller.refreshHandler = () => this.discover();
    const watcher = vscode.workspace.createFileSystemWatcher(FILES);
    const onFile = (uri: vscode.Uri) => this.#loadSoon(uri);
    const onDocument = (document: vscode.TextDocument) => {
      if (isSource(document)) this.#loadSoon(document.uri);
    };
    // A folder that is deleted or moved is reported without its files.
    const deletions = vscode.workspace.createFileSystemWatcher("**", true, true, false);
    this.#subscriptions = vscode.Disposable.from(
      this.controller,
      watcher,
      watcher.onDidCreate(onFile),
      watcher.onDidChange(onFile),
      deletions,
      deletions.onDidDelete((uri) => this.#forget(uri)),
      vscode.workspace.onDidOpenTextDocument(onDocument),
      vscode.workspace.onDidChangeTextDocument(({ document }) => onDocument(document)),
      vscode.workspace.onDidCloseTextDocument(onDocument),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.#rediscover()),
      server.onDidStart(() => this.#rediscover()),
      server.onDidChange(() => vscode.workspace.textDocuments.forEach(onDocument)),
    );
  }

  /** In the order of their paths, which is the order in which they run. */
  files(): vscode.TestItem[] {
    return [...this.controller.items].map(([, file]) => file).sort((a, b) => sortText(a.id).localeCompare(sortText(b.id)));
  }

  async discover(): Promise<void> {
    this.#isWanted = true;
    const known = this.files().flatMap((file) => file.uri ?? []);
    for (const uri of [...known, ...(await vscode.workspace.findFiles(FILES, "**/node_modules/**"))]) await this.load(uri);
  }

  /** Brings a file's items up to date, and gives its sections in order. */
  async load(uri: vscode.Uri): Promise<SectionItem[]> {
    const description = await this.server.describe(uri);
    const sections = "error" in description ? [] : description.sections;
    const error = "error" in description && existsSync(uri.fsPath) ? description.error : undefined;
    const id = uri.toString();
    if (sections.length === 0 && !error) {
      this.controller.items.delete(id);
      return [];
    }
    const file = this.controller.items.get(id) ?? this.controller.createTestItem(id, vscode.workspace.asRelativePath(uri), uri);
    file.error = error;
    file.sortText = sortText(id);
    this.controller.items.add(file);
    const items = sections.map((section) => ({ item: this.#itemFor(file, section), choice: section.choice }));
    file.children.replace(items.map(({ item }) => item));
    return items;
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#subscriptions.dispose();
  }

  #itemFor(file: vscode.TestItem, { title, request, range, choice }: Section): vscode.TestItem {
    const id = JSON.stringify(choice);
    const item = file.children.get(id) ?? this.controller.createTestItem(id, title, file.uri);
    item.label = title;
    item.description = request === title ? undefined : request;
    item.range = toRange(range);
    return item;
  }

  async #rediscover(): Promise<void> {
    if (this.#isWanted) await this.discover();
  }

  #forget(deleted: vscode.Uri): void {
    const gone = this.files().filter(({ id }) => `${id}/`.startsWith(`${deleted.toString()}/`));
    for (const { id } of gone) this.controller.items.delete(id);
  }

  #loadSoon(uri: vscode.Uri): void {
    this.#outdated.set(uri.toString(), uri);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      for (const outdated of this.#outdated.values()) void this.load(outdated);
      this.#outdated.clear();
    }, TYPING_PAUSE_MS);
  }
}
