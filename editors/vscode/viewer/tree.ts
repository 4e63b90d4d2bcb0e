// JSON as a tree that folds, and is walked with the keys of any other tree.

import { element, span } from "./dom";
import { JsonNode } from "./json";
import { VirtualList } from "./list";

/** At first it opens from the outside in, until it has this many rows. */
const FIRST_ROWS = 300;
const MAX_SHOWN_CHARACTERS = 2000;
const GLIMPSE_CHARACTERS = 200;

export class Tree {
  readonly #root: JsonNode;
  readonly #list = new VirtualList((index) => this.#row(index));
  readonly element = this.#list.element;
  #rows: JsonNode[] = [];
  #selected: JsonNode;

  constructor(
    readonly text: string,
    private readonly onSelect: (node: JsonNode) => void,
  ) {
    this.#root = this.#selected = JsonNode.of(text);
    for (let [queue, next] = [[this.#root], 0]; next < queue.length && queue.length < FIRST_ROWS; next++) {
      const node = queue[next];
      if (node?.hasChildren) [node.isOpen, queue] = [true, queue.concat(node.children)];
    }
    Object.assign(this.element, { role: "tree", ariaLabel: "Body" });
    this.element.setAttribute("aria-activedescendant", "selected-row");
    this.element.onkeydown = (event) => {
      if (this.#walk(event.key)) event.preventDefault();
    };
    this.#layOut();
    onSelect(this.#root);
  }

  /** Opens the way to the key or value at an offset of the text, and selects it. */
  goTo(offset: number): void {
    let node = this.#root;
    for (let child = node.childAt(offset); child; child = node.childAt(offset)) [node.isOpen, node] = [true, child];
    this.#layOut();
    this.#select(node);
  }

  #layOut(): void {
    const rows: JsonNode[] = [];
    const add = (node: JsonNode) => {
      rows.push(node);
      if (node.isOpen) node.children.forEach(add);
    };
    add(this.#root);
    this.#rows = rows;
    this.#list.count = rows.length;
  }

  #select(node: JsonNode | undefined): void {
    if (!node) return;
    this.#selected = node;
    this.#list.reveal(this.#rows.indexOf(node));
    this.onSelect(node);
  }

  #toggle(node: JsonNode): void {
    node.isOpen = !node.isOpen && node.hasChildren;
    this.#layOut();
  }

  /** False for a key that means nothing here. */
  #walk(key: string): boolean {
    const [node, page] = [this.#selected, this.#list.pageLength];
    const moves: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity };
    const move = moves[key];
    if (move !== undefined) {
      this.#select(this.#rows[Math.min(Math.max(this.#rows.indexOf(node) + move, 0), this.#rows.length - 1)]);
    } else if (key === "ArrowRight" && node.isOpen) {
      this.#select(node.children[0]);
    } else if (key === "ArrowLeft" && !node.isOpen) {
      this.#select(node.parent);
    } else if (["ArrowLeft", "ArrowRight", "Enter", " "].includes(key)) {
      this.#toggle(node);
    } else {
      return false;
    }
    return true;
  }

  #row(index: number): HTMLElement {
    const node = this.#rows[index] ?? this.#root;
    const isSelected = node === this.#selected;
    const twistie = span("twistie", node.hasChildren ? "›" : "");
    const row = element("div", { className: "row", role: "treeitem", ariaLevel: String(node.depth + 1), ariaSelected: String(isSelected) });
    row.append(twistie, ...(node.key === undefined ? [] : [span(typeof node.key === "string" ? "key" : "faint", `${String(node.key)}: `)]), valueOf(node));
    row.style.paddingLeft = `${String(node.depth * 2)}ch`;
    if (isSelected) row.id = "selected-row";
    if (node.hasChildren) row.ariaExpanded = String(node.isOpen);
    row.onmousedown = ({ target, detail }) => {
      if (target === twistie || detail === 2) this.#toggle(node);
      this.#select(node);
      this.element.focus();
    };
    return row;
  }
}

function valueOf(node: JsonNode): HTMLElement {
  if (node.isOpen) {
    const count = node.children.length.toLocaleString("en");
    return span("faint", node.kind === "array" ? `[${count}]` : `{${count}}`);
  }
  const limit = node.hasChildren ? GLIMPSE_CHARACTERS : MAX_SHOWN_CHARACTERS;
  const text = node.written(limit) + (node.end - node.start > limit ? "…" : "");
  return node.hasChildren ? span("faint", text.replace(/\s+/g, " ")) : span(node.kind, text);
}
