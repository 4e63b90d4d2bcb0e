// A JSON text as a tree that is read only where it is opened. Values stay as they are written, with all their digits.

const PLAIN_KEY = /^[\p{L}\p{N}_@$-]+$/u;
const [QUOTE, BACKSLASH] = [0x22, 0x5c];

export class JsonNode {
  readonly end: number;
  readonly depth: number;
  isOpen = false;
  #children?: JsonNode[];

  /** `text` is valid JSON, and the value starts at `start`. */
  constructor(
    private readonly text: string,
    readonly start: number,
    readonly key?: string | number,
    readonly parent?: JsonNode,
  ) {
    this.end = parent ? valueEnd(text, start) : text.trimEnd().length;
    this.depth = parent ? parent.depth + 1 : 0;
  }

  static of(text: string): JsonNode {
    return new JsonNode(text, skipBlanks(text, 0));
  }

  get kind(): "object" | "array" | "string" | "number" | "word" {
    const first = this.text.charAt(this.start);
    if (first === "{") return "object";
    if (first === "[") return "array";
    if (first === '"') return "string";
    return "tfn".includes(first) ? "word" : "number";
  }

  get hasChildren(): boolean {
    return (this.kind === "object" || this.kind === "array") && skipBlanks(this.text, this.start + 1) < this.end - 1;
  }

  get children(): JsonNode[] {
    this.#children ??= this.hasChildren ? this.#read() : [];
    return this.#children;
  }

  /** At most `limit` characters of it, as written. */
  written(limit = Infinity): string {
    return this.text.slice(this.start, Math.min(this.end, this.start + limit));
  }

  /** A string without its quotes, and anything else as written. */
  plain(): string {
    return this.kind === "string" ? (JSON.parse(this.written()) as string) : this.written();
  }

  /** The steps from the root, as an assertion writes them. */
  steps(): string {
    if (!this.parent || this.key === undefined) return "";
    const step = typeof this.key === "string" && PLAIN_KEY.test(this.key) ? `.${this.key}` : `[${JSON.stringify(this.key)}]`;
    return this.parent.steps() + step;
  }

  /** The child whose key or value is at `offset`, or else the next one. */
  childAt(offset: number): JsonNode | undefined {
    return offset > this.start ? this.children.find((child) => offset < child.end) : undefined;
  }

  #read(): JsonNode[] {
    const { text } = this;
    const [children, isObject] = [[] as JsonNode[], this.kind === "object"];
    for (let at = skipBlanks(text, this.start + 1); at < this.end - 1; ) {
      let key: string | number = children.length;
      if (isObject) {
        const keyEnd = stringEnd(text, at);
        key = JSON.parse(text.slice(at, keyEnd)) as string;
        at = skipBlanks(text, skipBlanks(text, keyEnd) + ":".length);
      }
      const child = new JsonNode(text, at, key, this);
      children.push(child);
      at = skipBlanks(text, skipBlanks(text, child.end) + ",".length);
    }
    return children;
  }
}

function skipBlanks(text: string, at: number): number {
  while (text.charCodeAt(at) <= 0x20) at++;
  return at;
}

function stringEnd(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text.charCodeAt(at) !== QUOTE) at += text.charCodeAt(at) === BACKSLASH ? 2 : 1;
  return at + 1;
}

function valueEnd(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const sign = text[at];
    if (sign === '"') {
      at = stringEnd(text, at) - 1;
      if (depth === 0) return at + 1;
    } else if (sign === "{" || sign === "[") {
      depth++;
    } else if (sign === "}" || sign === "]") {
      if (depth <= 1) return at + depth;
      depth--;
    } else if (depth === 0 && (sign === "," || text.charCodeAt(at) <= 0x20)) {
      return at;
    }
  }
  return text.length;
}
