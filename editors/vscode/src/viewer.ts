// The panel that shows responses. It passes data to its page, and does what the person asks for there.

import { randomUUID } from "node:crypto";
import { gzipSync } from "node:zlib";
import * as vscode from "vscode";
import type { Documents } from "./documents";
import type { Failure } from "./protocol";
import { mention, type Server } from "./server";
import type { Finished, FromViewer, Response, Shown, ToViewer } from "./viewer-protocol";

/** The response that is on show. */
interface Current {
  uri: string;
  runId: string;
  revealSecrets: boolean;
}

export class Viewer implements vscode.Disposable {
  #panel?: vscode.WebviewPanel;
  /** What makes up the present view, for a page that has yet to load. */
  #messages: ToViewer[] = [];
  #isReady = false;
  #summary?: Finished;
  #current?: Current;
  #runningIn?: string;
  /** Counts the views, so that an answer which comes late does not replace a newer one. */
  #views = 0;

  constructor(
    private readonly server: Server,
    private readonly documents: Documents,
    private readonly home: vscode.Uri,
  ) {}

  async show(shown: Shown): Promise<void> {
    if (shown.kind === "event") {
      this.#add(shown);
      return;
    }
    this.#bringUp();
    this.#runningIn = shown.kind === "running" ? shown.uri : undefined;
    if (shown.kind === "running") {
      this.#replace(shown);
      return;
    }
    const [only, ...others] = shown.runs;
    this.#summary = others.length > 0 ? shown : undefined;
    if (only && !this.#summary) await this.#open({ ...only, revealSecrets: false });
    else this.#replace(shown);
  }

  /** A server that has ended sends no result for what was running. */
  interrupt(): void {
    if (this.#runningIn) this.#replace({ kind: "notice", text: "Cancelled, since the server has stopped." });
    this.#runningIn = undefined;
  }

  dispose(): void {
    this.#panel?.dispose();
  }

  #bringUp(): void {
    if (this.#panel) {
      // In the group of the file it would cover that.
      const isInTheWay = this.#panel.viewColumn === vscode.window.activeTextEditor?.viewColumn;
      if (!this.#panel.visible) this.#panel.reveal(isInTheWay ? vscode.ViewColumn.Beside : undefined, true);
      return;
    }
    const dist = vscode.Uri.joinPath(this.home, "dist");
    const options = { enableScripts: true, enableFindWidget: true, retainContextWhenHidden: true, localResourceRoots: [dist] };
    const panel = vscode.window.createWebviewPanel("voiden.response", "Response", { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true }, options);
    panel.webview.html = page(panel.webview, dist);
    panel.webview.onDidReceiveMessage((message: FromViewer) => this.#obey(message));
    panel.onDidDispose(() => {
      this.#panel = undefined;
      this.#messages = [];
    });
    [this.#panel, this.#isReady] = [panel, false];
  }

  #replace(message: ToViewer): void {
    this.#views++;
    this.#messages = [];
    this.#add(message);
  }

  #add(message: ToViewer): void {
    this.#messages.push(message);
    if (this.#isReady) void this.#panel?.webview.postMessage(message);
  }

  #read(run: Current, more: { path?: string; indent?: boolean } = {}): Promise<Response | Failure> {
    const { uri, runId, revealSecrets } = run;
    return this.server.execute("voiden.readResponse", { uri, runId, revealSecrets, quiet: true, ...more });
  }

  async #open(run: Current): Promise<void> {
    const view = ++this.#views;
    const response = await this.#read(run);
    if (view !== this.#views) return;
    if ("error" in response) {
      this.#replace({ kind: "notice", text: response.error });
      return;
    }
    this.#current = run;
    const packedText = new Uint8Array(gzipSync(response.body.text, { level: 1 }));
    response.body.text = "";
    this.#replace({ kind: "response", response, packedText, hasSummary: this.#summary !== undefined });
  }

  async #obey(message: FromViewer): Promise<unknown> {
    switch (message.kind) {
      case "ready":
        this.#isReady = true;
        return Promise.all(this.#messages.map(async (it) => this.#panel?.webview.postMessage(it)));
      case "summary":
        if (this.#summary) this.#replace(this.#summary);
        return undefined;
      case "cancel":
        return this.#runningIn && vscode.commands.executeCommand("voiden.cancel", { uri: this.#runningIn });
      case "copy":
        await vscode.env.clipboard.writeText(message.text);
        mention("Copied");
        return undefined;
      case "open": {
        const uri = this.#summary?.runs.find(({ runId }) => runId === message.runId)?.uri ?? this.#current?.uri;
        return uri && this.#open({ uri, runId: message.runId, revealSecrets: false });
      }
      default:
        return this.#current && this.#use(this.#current, message);
    }
  }

  async #use(current: Current, message: FromViewer): Promise<unknown> {
    const { uri, runId } = current;
    switch (message.kind) {
      case "reveal":
        return this.#open({ ...current, revealSecrets: !current.revealSecrets });
      case "assert":
      case "capture":
        return this.server.execute(`voiden.${message.kind}Value`, { uri, runId, path: message.path });
      case "filter": {
        const [view, answer] = [this.#views, await this.#read(current, { path: message.path })];
        if (view !== this.#views) return undefined;
        const reply: ToViewer =
          "error" in answer ? { kind: "filterFailed", error: answer.error } : { kind: "filtered", path: message.path, body: answer.body };
        return this.#panel?.webview.postMessage(reply);
      }
      case "save":
        return this.#save(current);
      case "document": {
        const document = await this.#asDocument(current);
        return document && vscode.window.showTextDocument(document, { preview: false });
      }
      case "diff": {
        const [other, own] = [await this.#asDocument({ ...current, runId: message.runId }), await this.#asDocument(current)];
        return other && own && vscode.commands.executeCommand("vscode.diff", other, own, "Other run ↔ This run");
      }
      default:
        return undefined;
    }
  }

  async #asDocument(run: Current): Promise<vscode.Uri | undefined> {
    const response = await this.#read(run, { indent: true });
    if ("error" in response) return void vscode.window.showErrorMessage(response.error);
    const { kind, text } = response.body;
    const ending = ["json", "xml", "html", "yaml"].includes(kind) ? kind : "txt";
    return this.documents.add(`response-${run.runId}.${ending}`, kind === "image" ? "" : text);
  }

  async #save({ uri, runId }: Current): Promise<void> {
    const shown = this.#messages.find((it) => it.kind === "response");
    const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
    const defaultUri = folder && vscode.Uri.joinPath(folder, `response.${shown?.response.body.extension ?? "bin"}`);
    const target = await vscode.window.showSaveDialog({ defaultUri });
    if (!target) return;
    if (target.scheme !== "file") return void vscode.window.showErrorMessage("Choose a file on the machine that the project is on.");
    const answer = await this.server.execute<{ path: string }>("voiden.saveResponse", { uri, runId, target: target.fsPath });
    if ("path" in answer) mention(`Saved ${answer.path}`);
  }
}

/** Only the one script runs, and nothing is fetched. The preview of an HTML body inherits this, and needs its own styles. */
function page(webview: vscode.Webview, dist: vscode.Uri): string {
  const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  const nonce = randomUUID();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource} 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="stylesheet" href="${address("viewer.css")}">
<body><script nonce="${nonce}" src="${address("viewer.js")}"></script></body>
</html>`;
}
