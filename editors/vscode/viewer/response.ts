// One response: its figures, its tabs and what can be done with it.

import type { EarlierRun, Response } from "../src/viewer-protocol";
import { bodyView, textView } from "./bodies";
import { ask, box, button, element, mark, span } from "./dom";
import { JsonView } from "./json-view";

const TABS = ["Body", "Headers", "Checks", "Request", "Runs"] as const;
type Tab = (typeof TABS)[number];

/** The tab stays from one response to the next. */
let chosen: Tab = "Body";

export class ResponseView {
  readonly element: HTMLElement;
  readonly json?: JsonView;
  readonly #body: HTMLElement;
  readonly #panel = element("div", { className: "grow", role: "tabpanel" });
  readonly #tabs = new Map<Tab, HTMLElement>();

  constructor(
    private readonly response: Response,
    hasSummary: boolean,
  ) {
    const { body, status, failure } = response;
    if (body.kind === "json") this.json = new JsonView(body.text);
    this.#body = this.json?.element ?? bodyView(body, sizeOf(response.size));
    const figures = `${Math.round(response.durationMs).toLocaleString("en")} ms · ${sizeOf(response.size)}`;
    const isText = !["empty", "image", "binary", "tooLong"].includes(body.kind);
    this.element = box(
      "grow",
      element("header", { role: "status" }, element("h1", {}, mark(response.mark), response.title), span("status", status ?? response.summary), status !== null && span("faint", figures)),
      box(
        "bar actions",
        hasSummary && button("‹ Summary", () => ask({ kind: "summary" })),
        body.kind !== "empty" && button("Save body…", () => ask({ kind: "save" })),
        isText && button("Open as document", () => ask({ kind: "document" })),
        button(response.revealsSecrets ? "Hide secrets" : "Reveal secrets", () => ask({ kind: "reveal" })),
      ),
      failure !== null && status !== null && box("failure", failure),
      element("div", { className: "tabs", role: "tablist" }, ...TABS.map((tab) => this.#tab(tab))),
      this.#panel,
    );
    this.#show(status === null && failure !== null ? "Checks" : chosen);
  }

  #tab(tab: Tab): HTMLElement {
    const { headers, checks, history } = this.response;
    const failed = checks.filter((it) => it.mark === "✗").length;
    const passed = checks.filter((it) => it.mark === "✓").length;
    const counts: Partial<Record<Tab, string>> = {
      Headers: String(headers.length),
      Checks: passed + failed > 0 ? `${String(passed)}/${String(passed + failed)}` : "",
      Runs: String(history.length),
    };
    const made = element("button", { type: "button", role: "tab" }, tab, span("faint", counts[tab] ?? ""));
    made.onclick = () => {
      // Someone who opens a run from the list wants to see that run.
      if (tab !== "Runs") chosen = tab;
      this.#show(tab);
    };
    made.onkeydown = ({ key }) => {
      const step = { ArrowLeft: TABS.length - 1, ArrowRight: 1 }[key];
      const next = step && this.#tabs.get(TABS[(TABS.indexOf(tab) + step) % TABS.length] ?? tab);
      if (!next) return;
      next.click();
      next.focus();
    };
    this.#tabs.set(tab, made);
    return made;
  }

  #show(shown: Tab): void {
    for (const [tab, made] of this.#tabs) Object.assign(made, { ariaSelected: String(tab === shown), tabIndex: tab === shown ? 0 : -1 });
    this.#panel.ariaLabel = shown;
    this.#panel.replaceChildren(this.#content(shown));
  }

  #content(tab: Tab): HTMLElement {
    const { headers, checks, request, history, runId } = this.response;
    const list = (rows: HTMLElement[], none: string) =>
      element("div", { className: "scroll", tabIndex: 0 }, ...(rows.length > 0 ? rows : [element("p", { className: "faint" }, none)]));
    switch (tab) {
      case "Body":
        return this.#body;
      case "Headers":
        return list(headers.map(([name, value]) => box("line code", span("key", `${name}: `), value)), "There are no headers.");
      case "Checks":
        return list(checks.map((it) => box("line entry", mark(it.mark), span("code", it.text))), "This section has no assertions.");
      case "Request":
        return textView(request);
      case "Runs":
        return list(history.map((run) => earlier(run, run.runId === runId)), "No run is kept.");
    }
  }
}

function earlier({ runId, summary, at, who, environment, mark: sign }: EarlierRun, isShown: boolean): HTMLElement {
  const facts = [new Date(at).toLocaleTimeString(), environment, who === "agent" && "by an agent"].filter(Boolean).join(" · ");
  const actions = isShown ? [span("faint", "shown")] : [button("Open", () => ask({ kind: "open", runId })), button("Diff", () => ask({ kind: "diff", runId }))];
  return box("line entry", mark(sign), box("wide", `${summary} `, span("faint", facts)), ...actions);
}

function sizeOf(bytes: number): string {
  if (bytes < 1000) return `${String(bytes)} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
