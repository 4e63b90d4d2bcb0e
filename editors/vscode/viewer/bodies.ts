// The bodies that are not JSON.

import type { Body } from "../src/viewer-protocol";
import { ask, box, button, element, span } from "./dom";
import { VirtualList } from "./list";

/** A longer text is drawn a screen at a time, and its long lines in pieces. */
const MAX_WRAPPED = 200_000;
const PIECE = /[^\n]{1,500}\n?|\n/g;

export function bodyView({ kind, text, mediaType }: Body, size: string): HTMLElement {
  switch (kind) {
    case "empty":
      return element("p", { className: "faint" }, "There is no body.");
    case "image":
      return box("scroll", element("img", { src: `data:${mediaType};base64,${text}`, alt: `The image, as ${mediaType}` }));
    case "html":
      return htmlView(text);
    case "binary":
      return offer(`The body is binary: ${size} of ${mediaType || "no stated type"}.`);
    case "tooLong":
      return offer(`The body has ${size}, which is more than is shown here.`);
    default:
      return textView(text, kind === "xml");
  }
}

function offer(reason: string): HTMLElement {
  return box("scroll", element("p", {}, reason), button("Save it as a file…", () => ask({ kind: "save" })));
}

export function textView(text: string, isMarkup = false): HTMLElement {
  if (text.length <= MAX_WRAPPED) {
    const pre = element("pre", { className: "scroll", tabIndex: 0 });
    const pieces = isMarkup ? text.split(/(<[^<>]*>)/) : [text];
    for (const [index, piece] of pieces.entries()) pre.append(index % 2 === 1 ? span("key", piece) : piece);
    return pre;
  }
  const lines = text.match(PIECE) ?? [];
  const list = new VirtualList((index) => box("row", lines[index]?.trimEnd()));
  list.count = lines.length;
  return list.element;
}

function htmlView(html: string): HTMLElement {
  const frame = element("iframe", { title: "Preview" });
  // With no exception named, it runs no script, sends no form and opens no window.
  frame.setAttribute("sandbox", "");
  frame.srcdoc = withoutAddresses(html);
  const holder = box("grow", frame);
  const toggle = button("Show source", () => {
    const isPreview = holder.contains(frame);
    holder.replaceChildren(isPreview ? textView(html, true) : frame);
    toggle.textContent = isPreview ? "Show preview" : "Show source";
  });
  return box("grow", box("bar", toggle, span("faint", "No script runs, and nothing is fetched.")), holder);
}

/** The page's policy forbids every fetch, but not the connections that a hint or a link has the browser open ahead. */
function withoutAddresses(html: string): string {
  const inert = new DOMParser().parseFromString(html, "text/html");
  for (const it of inert.querySelectorAll("link, meta, base, script, noscript, template, iframe, frame, object, embed")) it.remove();
  for (const link of inert.querySelectorAll("a, area")) {
    link.removeAttribute("href");
    link.removeAttribute("xlink:href");
  }
  return `<!DOCTYPE html>${inert.documentElement.outerHTML}`;
}
