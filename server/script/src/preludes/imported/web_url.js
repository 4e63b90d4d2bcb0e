// `URL` and `URLSearchParams`, and Node's `url` and `querystring`, which are built on them.

import { Buffer } from "./buffer.js";
import { phase } from "./phase.js";

function encoded(text) {
  const escape = (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(text).replace(/[!'()~]/g, escape).replaceAll("%20", "+");
}

function decoded(text) {
  return text.replaceAll("+", " ").replace(/(%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll("%", ""), "hex").toString());
}

export class URLSearchParams {
  #pairs = [];
  #onChange;

  constructor(given = "", onChange = () => {}) {
    if (typeof given === "string") {
      for (const pair of given.replace(/^\?/, "").split("&").filter(Boolean)) {
        const [name, ...value] = pair.split("=");
        this.#pairs.push([decoded(name), decoded(value.join("="))]);
      }
    } else {
      this.#pairs = [...(Symbol.iterator in given ? given : Object.entries(given))].map((pair) => pair.map(String));
    }
    this.#onChange = onChange;
  }

  #replace(pairs) {
    this.#pairs = pairs;
    this.#onChange(this.toString());
  }

  get size() {
    return this.#pairs.length;
  }

  append(name, value) {
    this.#replace([...this.#pairs, [String(name), String(value)]]);
  }

  delete(name) {
    this.#replace(this.#pairs.filter(([key]) => key !== name));
  }

  set(name, value) {
    const first = this.#pairs.findIndex(([key]) => key === name);
    const others = this.#pairs.filter(([key]) => key !== name);
    this.#replace(others.toSpliced(first < 0 ? others.length : first, 0, [String(name), String(value)]));
  }

  sort() {
    this.#replace(this.#pairs.toSorted(([one], [other]) => Number(one > other) - Number(one < other)));
  }

  getAll(name) {
    return this.#pairs.filter(([key]) => key === name).map(([, value]) => value);
  }

  get(name) {
    return this.getAll(name)[0] ?? null;
  }

  has(name) {
    return this.getAll(name).length > 0;
  }

  forEach(visit) {
    for (const [name, value] of this.#pairs) visit(value, name, this);
  }

  keys() {
    return this.#pairs.map(([name]) => name).values();
  }

  values() {
    return this.#pairs.map(([, value]) => value).values();
  }

  entries() {
    return this.#pairs.values();
  }

  [Symbol.iterator]() {
    return this.entries();
  }

  toString() {
    return this.#pairs.map((pair) => pair.map(encoded).join("=")).join("&");
  }
}

export class URL {
  #parameters;

  constructor(text, base) {
    Object.assign(this, phase.ask({ parseUrl: { text: String(text), base: base?.toString() } }));
  }

  get host() {
    return this.hostname + (this.port ? `:${this.port}` : "");
  }

  set host(text) {
    const { hostname, port } = new URL(`${this.protocol}//${text}`);
    Object.assign(this, { hostname, port: port || this.port });
  }

  get origin() {
    return `${this.protocol}//${this.host}`;
  }

  get searchParams() {
    // One object serves all readers, until `search` is assigned.
    if (this.#parameters?.search !== this.search) {
      const onChange = (query) => (this.#parameters.search = this.search = query ? `?${query}` : "");
      this.#parameters = { search: this.search, list: new URLSearchParams(this.search, onChange) };
    }
    return this.#parameters.list;
  }

  get href() {
    const login = this.username ? `${this.username}${this.password ? `:${this.password}` : ""}@` : "";
    return `${this.protocol}//${login}${this.host}${this.pathname}${this.search}${this.hash}`;
  }

  set href(text) {
    Object.assign(this, new URL(text));
  }

  toString() {
    return this.href;
  }

  toJSON() {
    return this.href;
  }
}

export const querystring = {
  escape: encodeURIComponent,
  unescape: decodeURIComponent,
  parse(text) {
    const object = {};
    for (const [name, value] of new URLSearchParams(text ?? "")) {
      object[name] = Object.hasOwn(object, name) ? [object[name], value].flat() : value;
    }
    return object;
  },
  stringify(object) {
    const pairs = Object.entries(object).flatMap(([name, value]) => [value].flat().map((item) => [name, item ?? ""]));
    return pairs.map((pair) => pair.map(encodeURIComponent).join("=")).join("&");
  },
};

export const url = {
  URL,
  URLSearchParams,
  resolve: (base, text) => new URL(text, base).href,
  parse(text, parsesQuery) {
    const isRelative = !text.includes("://");
    const { protocol, host, hostname, port, pathname, search, hash } = new URL(text, "http://relative.invalid");
    const query = parsesQuery ? querystring.parse(search) : search.slice(1) || null;
    const origin = isRelative ? { protocol: null, host: null, hostname: null, port: null } : { protocol, host, hostname, port: port || null };
    return { ...origin, pathname, search: search || null, query, hash: hash || null, path: pathname + search, href: text };
  },
};
