// A URL as Postman has it: in parts that may still hold `{{variables}}`, and with nothing encoded.

import { PropertyList } from "./list.js";

const PARTS = /^(?:([^/?#]*):\/\/)?(?:([^/?#]*)@)?([^/?#]*?)(?::(\d+|\{\{[^{}]*\}\}))?(\/[^?#]*)?(?:\?([^#]*))?(?:#(.*))?$/s;

/** Encodes the signs that would end a part of the query, outside of references. */
function encoded(text, signs) {
  return String(text).replace(/\{\{[^{}]*\}\}|[&#=]/g, (found) => (signs.includes(found) ? encodeURIComponent(found) : found));
}

export class Url {
  #query;

  constructor(given) {
    this.variables = new PropertyList();
    this.update(given);
  }

  get query() {
    return this.#query;
  }

  set query(given) {
    this.#query = new PropertyList(given);
  }

  update(given) {
    this.variables.repopulate(given instanceof Url ? [] : given?.variable);
    if (typeof given === "object" && given !== null && !(given instanceof Url) && given.host) {
      const { protocol, host, port, path, query, hash } = given;
      const steps = typeof path === "string" ? path.replace(/^\//, "").split("/") : path;
      Object.assign(this, { protocol, host: [host].flat(), port, path: steps, query, hash });
      return;
    }
    const [, protocol, login, host, port, path, query, hash] = PARTS.exec(String(given?.raw ?? given ?? ""));
    Object.assign(this, { protocol, login, port, hash, path: path?.slice(1).split("/"), query: [] });
    // A dot inside braces is part of a variable's name.
    this.host = host.split(/\.(?![^{]*\}\})/);
    for (const pair of query?.split("&") ?? []) {
      const end = pair.indexOf("=");
      this.query.add(end < 0 ? { key: pair, value: null } : { key: pair.slice(0, end), value: pair.slice(end + 1) });
    }
  }

  getHost() {
    return [this.host].flat().join(".");
  }

  getRemote(forcesPort) {
    const port = this.port ?? (forcesPort ? { https: 443, http: 80 }[this.protocol ?? "http"] : undefined);
    return this.getHost() + (port ? `:${port}` : "");
  }

  getPath(isUnresolved) {
    const valueOf = (step) => (!isUnresolved && String(step).startsWith(":") && this.variables.get(step.slice(1))) || step;
    return `/${[this.path ?? []].flat().map(valueOf).join("/")}`;
  }

  getQueryString() {
    return String(this.query);
  }

  #search() {
    const written = ({ key, value }) => encoded(key, "&#=") + (value === null || value === undefined ? "" : `=${encoded(value, "&#")}`);
    return this.query.enabled().length > 0 ? `?${this.query.enabled().map(written).join("&")}` : "";
  }

  getPathWithQuery(isUnresolved) {
    return this.getPath(isUnresolved) + this.#search();
  }

  addQueryParams(given) {
    this.query.populate(given);
  }

  removeQueryParams(given) {
    for (const item of [given].flat()) this.query.remove(item?.key ?? item);
  }

  toString() {
    const start = (this.protocol ? `${this.protocol}://` : "") + (this.login ? `${this.login}@` : "") + this.getRemote();
    return start + (this.path ? this.getPath() : "") + this.#search() + (this.hash === undefined ? "" : `#${this.hash}`);
  }

  toJSON() {
    const { protocol, port, path, host, query, variables } = this;
    return { protocol, port, path, host, query, variable: variables };
  }
}
