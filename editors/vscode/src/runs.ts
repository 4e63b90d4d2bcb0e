// Runs sections. Wherever a run is started from, its outcome shows in the Testing view and the gutter.

import * as vscode from "vscode";
import { DiagnosticSeverity } from "vscode-languageclient/node";
import type { Arguments, RunAnswer, RunCommand, RunResult } from "./protocol";
import type { Server } from "./server";
import { covers, type SectionItem, type TestTree, toRange } from "./test-tree";
import { mayRun } from "./trust";

interface Suite {
  uri?: string;
  isStopped: boolean;
}

export class Runs {
  readonly #profile: vscode.TestRunProfile;
  /** The runs of the Testing view that are under way, each with the file that it has come to. */
  readonly #suites = new Set<Suite>();

  constructor(
    private readonly server: Server,
    private readonly tree: TestTree,
  ) {
    const handler = (request: vscode.TestRunRequest) => this.#fromTestingView(request);
    this.#profile = tree.controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, handler, true);
  }

  /** From a lens, a code action, a key or the Command Palette. */
  async fromEditor(command: RunCommand, args: Arguments): Promise<RunAnswer> {
    const all = await this.tree.load(vscode.Uri.parse(args.uri));
    const sections = command === "voiden.runFile" ? all : all.filter((section) => isMeant(section, args));
    if (sections.length === 0) return this.#chosenByServer(all, command, args);

    const run = this.#beginWith(sections);
    run.token.onCancellationRequested(() => this.server.execute("voiden.cancel", { uri: args.uri }));
    return this.#execute(run, sections, command, args).finally(() => run.end());
  }

  /** Whichever file it is asked in, it also ends a run of the Testing view, which would go on with the next file. */
  async cancel(args: Arguments): Promise<unknown> {
    await Promise.all([...this.#suites].map((suite) => this.#stop(suite, args.uri)));
    return this.server.execute("voiden.cancel", args);
  }

  /** Outside the range of every item, as on the file's title, only the answer tells what has run. */
  async #chosenByServer(all: SectionItem[], command: RunCommand, args: Arguments): Promise<RunAnswer> {
    const answer = await this.server.execute<RunAnswer>(command, args);
    const results = resultsByChoice(answer);
    const ran = all.filter(({ choice }) => results.has(JSON.stringify(choice)));
    if (ran.length > 0) {
      const run = this.#beginWith(ran);
      reportAll(run, ran, answer);
      run.end();
    }
    return answer;
  }

  /** A second cancellation would end the clean-up too, so the caller's own file is left to it. */
  async #stop(suite: Suite, spared?: string): Promise<void> {
    suite.isStopped = true;
    if (suite.uri && suite.uri !== spared) await this.server.execute("voiden.cancel", { uri: suite.uri });
  }

  /** One request at a time and in the order of `voiden-ls run`, since later sections use what earlier ones capture. */
  async #fromTestingView(request: vscode.TestRunRequest): Promise<void> {
    if (!mayRun()) return;
    const { include, exclude = [] } = request;
    const suite: Suite = { isStopped: false };
    const isWanted = (item: vscode.TestItem) => (!include || covers(include, item)) && !covers(exclude, item);
    // Someone who runs one section wants to see its response.
    const quiet = !(include?.length === 1 && include[0]?.range);

    const run = this.#begin(request);
    run.token.onCancellationRequested(() => this.#stop(suite));
    this.#suites.add(suite);
    try {
      for (const file of await this.tree.filesFor(include)) {
        const all = file.uri ? await this.tree.load(file.uri) : [];
        const wanted = all.filter(({ item }) => isWanted(item));
        if (file.error && isWanted(file)) run.errored(file, new vscode.TestMessage(file.error));
        const args = { uri: String(file.uri), quiet };
        for (const sections of wanted.length === all.length ? [all] : wanted.map((section) => [section])) {
          if (suite.isStopped) return;
          if (sections.length === 0) continue;
          suite.uri = args.uri;
          const answer = await (sections === all
            ? this.#execute(run, all, "voiden.runFile", args)
            : this.#execute(run, sections, "voiden.runSection", { ...sections[0]?.choice, ...args }));
          if ("error" in answer ? answer.isInterrupted : answer.cancelled) return;
        }
      }
    } finally {
      this.#suites.delete(suite);
      run.end();
    }
  }

  /** VS Code does not keep the outcomes on disk: with `revealSecrets` they can hold secrets. */
  #begin(request: vscode.TestRunRequest): vscode.TestRun {
    const isKept = false;
    return this.tree.controller.createTestRun(request, undefined, isKept);
  }

  #beginWith(sections: SectionItem[]): vscode.TestRun {
    const keepsFocus = true;
    return this.#begin(new vscode.TestRunRequest(sections.map(({ item }) => item), undefined, this.#profile, false, keepsFocus));
  }

  async #execute(run: vscode.TestRun, sections: SectionItem[], command: RunCommand, args: Arguments): Promise<RunAnswer> {
    for (const { item } of sections) run.started(item);
    const answer = await this.server.execute<RunAnswer>(command, args);
    reportAll(run, sections, answer);
    return answer;
  }
}

function isMeant({ item, choice }: SectionItem, args: Arguments): boolean {
  if (args.line !== undefined) return item.range?.contains(new vscode.Position(args.line, 0)) ?? false;
  return Object.entries(choice).every(([name, value]) => args[name] === value);
}

function resultsByChoice(answer: RunAnswer): Map<string, RunResult> {
  return new Map("results" in answer ? answer.results.map((it) => [JSON.stringify(it.choice), it]) : []);
}

function reportAll(run: vscode.TestRun, sections: SectionItem[], answer: RunAnswer): void {
  const results = resultsByChoice(answer);
  for (const { item, choice } of sections) {
    const result = results.get(JSON.stringify(choice));
    if (result) report(run, item, result);
    else if ("error" in answer && !answer.isInterrupted) run.errored(item, new vscode.TestMessage(answer.error));
    else run.skipped(item);
  }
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
