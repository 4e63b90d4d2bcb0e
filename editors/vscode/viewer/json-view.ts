// A JSON body: its tree, the search and the filter above that, and what can be done with a value below.

import { ask, box, button, element, field } from "./dom";
import type { JsonNode } from "./json";
import { Tree } from "./tree";

/** A path with none of these leads to one value, so the paths inside that go on from it. */
const SELECTING = /[*?|:,]|\.\./;

export class JsonView {
  readonly #search = field("Search", (text, isBackwards) => this.#find(text, isBackwards));
  readonly #filter = field("Filter, as in body.items[*].id", (path) => this.#askFor(path.trim()));
  readonly #note = element("div", { className: "note", role: "status" });
  readonly #holder = box("grow");
  readonly #path = element("code", { className: "path" });
  readonly #pathActions = [
    button("Copy path", () => ask({ kind: "copy", text: this.#path.textContent })),
    button("Assert", () => ask({ kind: "assert", path: this.#path.textContent })),
    button("Capture", () => ask({ kind: "capture", path: this.#path.textContent })),
  ];
  readonly element = box(
    "grow",
    box("bar", this.#search, this.#filter),
    this.#note,
    this.#holder,
    box("bar actions", this.#path, button("Copy value", () => this.#copy()), ...this.#pathActions),
  );
  #tree?: Tree;
  #selected?: JsonNode;
  #match = { text: "", index: 0 };

  constructor(private readonly whole: string) {
    this.showFiltered("body", whole);
  }

  showFiltered(path: string, text: string): void {
    const root = path.startsWith("body") && !SELECTING.test(path) ? path : undefined;
    this.#tree = new Tree(text, (node) => {
      this.#selected = node;
      this.#path.textContent = this.#path.title = root === undefined ? "" : root + node.steps();
    });
    this.#tree.element.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "c" && (ctrlKey || metaKey)) this.#copy();
    });
    for (const action of this.#pathActions) action.disabled = root === undefined;
    this.#match = { text: "", index: 0 };
    this.#holder.replaceChildren(this.#tree.element);
    this.note("");
  }

  note(text: string): void {
    this.#note.textContent = text;
  }

  #askFor(path: string): void {
    if (path) ask({ kind: "filter", path });
    else this.showFiltered("body", this.whole);
  }

  #copy(): void {
    if (this.#selected) ask({ kind: "copy", text: this.#selected.plain() });
  }

  #find(text: string, isBackwards: boolean): void {
    if (!text || !this.#tree) return this.note("");
    const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
    const offsets = Array.from(this.#tree.text.matchAll(pattern), (match) => match.index);
    const step = text === this.#match.text ? this.#match.index + (isBackwards ? -1 : 1) : 0;
    this.#match = { text, index: (step + offsets.length) % offsets.length };
    const offset = offsets[this.#match.index];
    if (offset === undefined) return this.note("No match");
    this.note(`${String(this.#match.index + 1)} of ${offsets.length.toLocaleString("en")}`);
    this.#tree.goTo(offset);
  }
}
