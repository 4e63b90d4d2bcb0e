// Runs sections. Wherever a run is started from, its outcome shows in the Testing view and the gutter.

import * as vscode from "vscode";
import { DiagnosticSeverity } from "vscode-languageclient/node";
import type { Arguments, RunAnswer, RunCommand, RunResult } from "./protocol";
import type { Server } from "./server";
import { type SectionItem, type TestTree, toRange } from "./test-tree";
import { mayRun } from "./trust";

export class Runs {
  readonly #profile: vscode.TestRunProfile;

  constructor(
    private readonly server: Server,
    private readonly tree: TestTree,
  ) {
    const handler = (request: vscode.TestRunRequest) => this.#fromTestingView(request);
    this.#profile = tree.controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, handler, true);
  }

  /** From a lens, a code action, a key or the Command Palette. */
  async fromEditor(command: RunCommand, args: Arguments): Promise<RunAnswer | undefined> {
    if (!mayRun()) return undefined;
    const all = await this.tree.load(vscode.Uri.parse(args.uri));
    const sections = command === "voiden.runFile" ? all : all.filter((section) => isMeant(section, args));
    // The server says what is wrong with the choice.
    if (sections.length === 0) return this.server.execute(command, args);

    const items = sections.map(({ item }) => item);
    const keepsFocus = true;
    const run = this.#begin(new vscode.TestRunRequest(items, undefined, this.#profile, false, keepsFocus));
    return this.#execute(run, items, command, args).finally(() => run.end());
  }

  /** One request at a time and in file order, since later sections use what earlier ones capture. */
  async #fromTestingView(request: vscode.TestRunRequest): Promise<void> {
    if (!mayRun()) return;
    const { include, exclude } = request;
    if (!include) await this.tree.discover();
    const covers = (items: readonly vscode.TestItem[], item: vscode.TestItem) =>
      items.some((other) => other === item || other === item.parent);
    const isWanted = ({ item }: SectionItem) => (!include || covers(include, item)) && !covers(exclude ?? [], item);
    const uris = this.tree.files().flatMap(({ uri }) => (uri && (include?.some((it) => it.uri === uri) ?? true) ? uri : []));
    // Someone who runs one section wants to see its response.
    const quiet = !(include?.length === 1 && include[0]?.parent);

    const run = this.#begin(request);
    try {
      for (const file of uris) {
        const all = await this.tree.load(file);
        const args = { uri: file.toString(), quiet };
        const unreadable = this.tree.files().find(({ uri, error }) => uri === file && error);
        if (unreadable?.error) {
          run.errored(unreadable, new vscode.TestMessage(unreadable.error));
          continue;
        }
        if (all.every(isWanted)) {
          await this.#execute(run, all.map(({ item }) => item), "voiden.runFile", args);
          continue;
        }
        for (const { item, choice } of all.filter(isWanted)) {
          await this.#execute(run, [item], "voiden.runSection", { ...choice, ...args });
        }
      }
    } finally {
      run.end();
    }
  }

  /** VS Code does not keep the outcomes on disk: with `revealSecrets` they can hold secrets. */
  #begin(request: vscode.TestRunRequest): vscode.TestRun {
    const isKept = false;
    return this.tree.controller.createTestRun(request, undefined, isKept);
  }

  async #execute(run: vscode.TestRun, items: vscode.TestItem[], command: RunCommand, args: Arguments): Promise<RunAnswer> {
    for (const item of items) run.started(item);
    const answer = await this.server.execute<RunAnswer>(command, args, run.token);
    items.forEach((item, index) => {
      const result = "results" in answer ? answer.results[index] : undefined;
      if (result) report(run, item, result);
      else if ("error" in answer && !run.token.isCancellationRequested) run.errored(item, new vscode.TestMessage(answer.error));
      else run.skipped(item);
    });
    return answer;
  }
}

function isMeant({ item, choice }: SectionItem, args: Arguments): boolean {
  if (args.line !== undefined) return item.range?.contains(new vscode.Position(args.line, 0)) ?? false;
  return Object.entries(choice).every(([name, value]) => args[name] === value);
}

function report(run: vscode.TestRun, item: vscode.TestItem, result: RunResult): void {
  const { success, skipped, summary, durationMs, problems } = result;
  const verdict = success ? "✓" : "✗";
  run.appendOutput(`${skipped ? "○" : verdict} ${item.label}: ${summary}\r\n`, undefined, item);
  if (skipped) {
    run.skipped(item);
    return;
  }
  if (success) {
    run.passed(item, durationMs);
    return;
  }
  const errors = problems.filter(({ severity }) => severity === DiagnosticSeverity.Error);
  const messages = errors.map(({ message, range }) => {
    const shown = new vscode.TestMessage(typeof message === "string" ? message : message.value);
    shown.location = item.uri && new vscode.Location(item.uri, toRange(range));
    return shown;
  });
  run.failed(item, messages.length > 0 ? messages : new vscode.TestMessage(summary), durationMs);
}
