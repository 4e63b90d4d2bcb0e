// The items of the Testing view: the folders and files that `voiden-ls run` takes, and their sections.

import { existsSync } from "node:fs";
import * as path from "node:path";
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

/** Whether `item` is one of `items`, or lies inside one. */
export function covers(items: readonly vscode.TestItem[], item: vscode.TestItem | undefined): boolean {
  return item !== undefined && (items.includes(item) || covers(items, item.parent));
}

export class TestTree implements vscode.Disposable {
  readonly controller = vscode.tests.createTestController("voiden", "Voiden");
  readonly #outdated = new Map<string, vscode.Uri>();
  readonly #subscriptions: vscode.Disposable;
  #timer?: NodeJS.Timeout;
  /** The item of each file, by its URI. */
  readonly #files = new Map<string, vscode.TestItem>();
  /** The place of each file in a run. The project is searched only once the view is opened, and until then has its open files. */
  #order?: Map<string, number>;
  #isListOutdated = false;

  constructor(private readonly server: Server) {
    this.controller.resolveHandler = this.controller.refreshHandler = () => this.discover();
    const watcher = vscode.workspace.createFileSystemWatcher(FILES);
    const onFile = (uri: vscode.Uri) => this.#loadSoon(uri);
    const onDocument = (document: vscode.TextDocument) => {
      if (isSource(document)) this.#loadSoon(document.uri);
    };
    // A folder that is deleted or moved is reported without its files.
    const deletions = vscode.workspace.createFileSystemWatcher("**", true, true, false);
    const ignoreFiles = vscode.workspace.createFileSystemWatcher("**/.gitignore");
    this.#subscriptions = vscode.Disposable.from(
      this.controller,
      watcher,
      watcher.onDidCreate(() => this.#listSoon()),
      watcher.onDidChange(onFile),
      ignoreFiles,
      ...[ignoreFiles.onDidCreate, ignoreFiles.onDidChange, ignoreFiles.onDidDelete].map((on) => on(() => this.#listSoon())),
      deletions,
      deletions.onDidDelete((uri) => this.#forget(uri)),
      vscode.workspace.onDidOpenTextDocument(onDocument),
      vscode.workspace.onDidChangeTextDocument(({ document }) => onDocument(document)),
      vscode.workspace.onDidCloseTextDocument(onDocument),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.#listSoon()),
      server.onDidStart(() => this.#listSoon()),
      server.onDidChange(() => {
        vscode.workspace.textDocuments.forEach(onDocument);
        // With only a short form open, this is how a new environment is noticed.
        this.#loadSoon(this.#files.values().next().value?.uri);
      }),
    );
  }

  /** The files that hold any of `items`, or else all, in the order in which they run. */
  async filesFor(items?: readonly vscode.TestItem[]): Promise<vscode.TestItem[]> {
    // An item of the gutter or a single file needs no search.
    if (!items?.every(({ uri }) => this.#files.has(String(uri))) || items.length > 1) await this.discover();
    const holds = (file: vscode.TestItem) => !items || covers(items, file) || items.some(({ parent }) => parent === file);
    const place = ({ uri }: vscode.TestItem) => this.#order?.get(String(uri)) ?? 0;
    return [...this.#files.values()].filter(holds).sort((a, b) => place(a) - place(b));
  }

  async discover(): Promise<void> {
    const uris: vscode.Uri[] = [];
    for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
      const answer = await this.server.execute<{ files: string[] }>("voiden.listFiles", { uri: uri.toString(), quiet: true });
      for (const file of "files" in answer ? answer.files : []) uris.push(vscode.Uri.parse(file));
    }
    const order = (this.#order = new Map(uris.map((uri, index) => [uri.toString(), index])));
    for (const id of [...this.#files.keys()].filter((id) => !order.has(id))) this.#remove(id);
    for (const uri of uris) await this.load(uri);
  }

  /** Brings a file's items up to date, and gives its sections in order. */
  async load(uri: vscode.Uri): Promise<SectionItem[]> {
    const id = uri.toString();
    if (uri.scheme !== "file" || !uri.path.endsWith(".void") || this.#order?.has(id) === false) return [];
    const description = await this.server.describe(uri);
    if ("error" in description && description.isInterrupted) return [];
    const sections = "error" in description ? [] : description.sections;
    const error = "error" in description && existsSync(uri.fsPath) ? description.error : undefined;
    if (sections.length === 0 && !error) {
      this.#remove(id);
      return [];
    }
    const file = this.#fileItem(uri, "error" in description ? null : description.environment);
    file.error = error;
    const items = sections.map((section) => ({ item: this.#itemFor(file, section), choice: section.choice }));
    file.children.replace(items.map(({ item }) => item));
    for (let item: vscode.TestItem | undefined = file; item; item = item.parent) {
      const place = String(this.#order?.get(id) ?? 0).padStart(8, "0");
      if (item === file || item.sortText === undefined || place < item.sortText) item.sortText = place;
      item.tags = [...new Map([...item.children].flatMap(([, child]) => child.tags.map((tag) => [tag.id, tag] as const))).values()];
    }
    return items;
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#subscriptions.dispose();
  }

  /** VS Code keeps outcomes by id. With the environment in that, those of another one do not show. */
  #fileItem(uri: vscode.Uri, environment: string | null): vscode.TestItem {
    const [id, known] = [`${uri.toString()} in ${environment ?? ""}`, this.#files.get(uri.toString())];
    if (known?.id === id) return known;
    this.#remove(uri.toString());
    let siblings = this.controller.items;
    const names = vscode.workspace.getWorkspaceFolder(uri) ? vscode.workspace.asRelativePath(uri).split("/").slice(0, -1) : [];
    for (const name of names) {
      const folder = siblings.get(name) ?? this.controller.createTestItem(name, name);
      siblings.add(folder);
      siblings = folder.children;
    }
    const file = this.controller.createTestItem(id, path.basename(uri.fsPath), uri);
    siblings.add(file);
    this.#files.set(uri.toString(), file);
    // The files that are not open have changed their environment too.
    if (known) this.#listSoon();
    return file;
  }

  #itemFor(file: vscode.TestItem, { title, request, range, choice, tags }: Section): vscode.TestItem {
    const id = JSON.stringify(choice);
    const item = file.children.get(id) ?? this.controller.createTestItem(id, title, file.uri);
    item.label = title;
    item.description = [request !== title && request, ...tags.map((tag) => `#${tag}`)].filter(Boolean).join(" ");
    item.range = toRange(range);
    item.tags = tags.map((tag) => new vscode.TestTag(tag));
    return item;
  }

  /** A folder goes with its last file. */
  #remove(id: string): void {
    let item = this.#files.get(id);
    this.#files.delete(id);
    while (item) {
      const { parent } = item;
      (parent?.children ?? this.controller.items).delete(item.id);
      item = parent?.children.size === 0 ? parent : undefined;
    }
  }

  #forget(deleted: vscode.Uri): void {
    for (const id of [...this.#files.keys()]) {
      if (`${id}/`.startsWith(`${deleted.toString()}/`)) this.#remove(id);
    }
  }

  #listSoon(): void {
    this.#isListOutdated = this.#order !== undefined;
    this.#loadSoon();
  }

  #loadSoon(uri?: vscode.Uri): void {
    if (uri) this.#outdated.set(uri.toString(), uri);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (this.#isListOutdated) void this.discover();
      for (const outdated of this.#outdated.values()) void this.load(outdated);
      this.#outdated.clear();
      this.#isListOutdated = false;
    }, TYPING_PAUSE_MS);
  }
}
