// The page of the response viewer. Each message from the extension is a new view, or adds to the present one.

import type { Finished, ToViewer } from "../src/viewer-protocol";
import { ask, box, button, element, mark, span } from "./dom";
import { ResponseView } from "./response";

let response: ResponseView | undefined;
let events: HTMLElement | undefined;

function show(view: HTMLElement): void {
  const hadFocus = document.hasFocus();
  [response, events] = [undefined, undefined];
  document.body.replaceChildren(view);
  if (hadFocus) view.querySelector("button")?.focus();
}

function summary({ tally, cancelled, runs }: Finished): HTMLElement {
  const lines = runs.map(({ runId, title, summary, failure, mark: sign }) => {
    const text = box("wide", element("b", {}, title), " ", span("faint", summary), failure !== null && box("code failed", failure));
    return element("button", { type: "button", className: "line entry", onclick: () => ask({ kind: "open", runId }) }, mark(sign), text);
  });
  const title = [cancelled && "Cancelled", runs.length > 0 && tally].filter(Boolean).join(": ");
  const verdict = runs.some((run) => run.mark === "✗") ? "✗" : "✓";
  return box("grow", element("header", { role: "status" }, element("h1", {}, mark(cancelled ? "○" : verdict), title)), box("scroll", ...lines));
}

function addEvent(list: HTMLElement, text: string): void {
  const isAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 4;
  list.append(box("line entry", span("faint", String(list.childElementCount + 1)), span("code", text)));
  if (isAtEnd) list.scrollTop = list.scrollHeight;
}

async function receive(message: ToViewer): Promise<void> {
  switch (message.kind) {
    case "running": {
      const list = element("div", { className: "scroll", role: "log" });
      const header = element("header", { role: "status" }, element("h1", {}, `Running ${message.title}…`));
      show(box("grow", header, box("bar actions", button("Cancel", () => ask({ kind: "cancel" }))), list));
      events = list;
      break;
    }
    case "event":
      if (events) addEvent(events, message.text);
      break;
    case "finished":
      show(summary(message));
      break;
    case "response": {
      const text = new Blob([message.packedText]).stream().pipeThrough(new DecompressionStream("gzip"));
      message.response.body.text = await new Response(text).text();
      const view = new ResponseView(message.response, message.hasSummary);
      show(view.element);
      response = view;
      break;
    }
    case "filtered":
      if (message.body.kind === "json") response?.json?.showFiltered(message.path, message.body.text);
      break;
    case "filterFailed":
      response?.json?.note(message.error);
      break;
    case "notice":
      show(element("p", { role: "status" }, message.text));
  }
}

// Unpacking a body takes a while, and a later message must not overtake it.
let received = Promise.resolve();
window.addEventListener("message", ({ data }: MessageEvent<ToViewer>) => {
  received = received.then(() => receive(data)).catch(console.error);
});
ask({ kind: "ready" });
