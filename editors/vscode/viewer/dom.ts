// Elements are made only here, and a string always becomes a text node. So what a server sent stays text.

import type { FromViewer } from "../src/viewer-protocol";

declare function acquireVsCodeApi(): { postMessage(message: FromViewer): void };

const host = acquireVsCodeApi();

export type Child = Node | string | false | undefined;

export function ask(message: FromViewer): void {
  host.postMessage(message);
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

export function box(className: string, ...children: Child[]): HTMLElement {
  return element("div", { className }, ...children);
}

export function span(className: string, text: string): HTMLElement {
  return element("span", { className }, text);
}

export function button(label: string, onclick: () => void): HTMLButtonElement {
  return element("button", { type: "button", onclick }, label);
}

const VERDICTS: Record<string, string> = { "✓": "passed", "✗": "failed" };

export function mark(sign: string): HTMLElement {
  const verdict = VERDICTS[sign];
  return element("span", { className: `mark ${verdict ?? ""}`, ariaLabel: verdict ?? sign }, sign);
}

/** A field that acts on Enter. */
export function field(label: string, onEnter: (value: string, isBackwards: boolean) => void): HTMLInputElement {
  const input = element("input", { type: "text", placeholder: label, ariaLabel: label, spellcheck: false });
  input.onkeydown = ({ key, shiftKey }) => {
    if (key === "Enter") onEnter(input.value, shiftKey);
  };
  return input;
}
