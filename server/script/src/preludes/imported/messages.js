// A request and a response, as Postman's scripts have them. The other clients' objects are views of these.

import { Buffer } from "./buffer.js";
import { expect } from "./expect.js";
import { PropertyList } from "./list.js";
import { phase, unsupported } from "./phase.js";
import { Url } from "./url.js";
import { isObject } from "./values.js";

const TEXT_TYPES = { json: "application/json", xml: "application/xml", html: "text/html", javascript: "application/javascript" };

const MODES = ["raw", "urlencoded", "formdata", "graphql", "file"];

/** A row as the host takes it. */
function plainRow({ key, value, src }) {
  return { key: String(key ?? ""), value: String(value ?? ""), src };
}

class Body {
  constructor(given) {
    this.update(given);
  }

  update(given) {
    const { urlencoded, formdata, ...rest } = isObject(given) ? given : { mode: given === undefined ? undefined : "raw", raw: given };
    Object.assign(this, { mode: undefined, raw: undefined }, rest);
    this.urlencoded = urlencoded && new PropertyList(urlencoded);
    this.formdata = formdata && new PropertyList(formdata);
  }

  isEmpty() {
    const content = this[this.mode];
    return content instanceof PropertyList ? content.count() === 0 : !content;
  }

  toString() {
    if (this.mode === "raw" && isObject(this.raw)) return Buffer.isBuffer(this.raw) ? this.raw.toString() : JSON.stringify(this.raw);
    return ["raw", "urlencoded"].includes(this.mode) ? String(this[this.mode] ?? "") : "";
  }

  toJSON() {
    return { ...this };
  }

  /** As the host takes it. */
  plain() {
    const mode = MODES.includes(this.mode) ? this.mode : "raw";
    if (this.disabled || !this[mode]) return null;
    switch (mode) {
      case "raw":
        return { mode, raw: new Body({ mode, raw: this.raw }).toString(), type: TEXT_TYPES[this.options?.raw?.language] };
      case "urlencoded":
      case "formdata":
        return { mode, [mode]: new PropertyList(this[mode]).enabled().map(plainRow) };
      case "graphql": {
        const { query, variables } = this.graphql;
        return { mode, graphql: { query: String(query), variables: isObject(variables) ? JSON.stringify(variables) : (variables ?? "") } };
      }
      default:
        return { mode, file: this.file };
    }
  }
}

export class Request {
  #url;
  #body;

  /** `given` is a URL, or an object as a collection has it. */
  constructor(given) {
    const isUrl = typeof given === "string" || given instanceof Url;
    const { url, method, header, headers, body, auth } = isUrl ? { url: given } : given;
    this.url = url;
    this.method = method ?? "GET";
    this.headers = new PropertyList(header ?? headers, true);
    this.body = body ?? undefined;
    this.auth = auth ?? undefined;
  }

  get url() {
    return this.#url;
  }

  set url(given) {
    this.#url = new Url(given);
  }

  get body() {
    return this.#body;
  }

  set body(given) {
    this.#body = new Body(given);
  }

  get to() {
    return expect(this).to;
  }

  addHeader(header) {
    this.headers.add(header);
  }

  upsertHeader(header) {
    this.headers.upsert(header);
  }

  removeHeader(header) {
    this.headers.remove(header?.key ?? header);
  }

  getHeaders({ enabled, ignoreCase } = {}) {
    return this.headers.toObject(enabled, !ignoreCase);
  }

  forEachHeader(visit) {
    this.headers.each((header) => visit(header, this));
  }

  addQueryParams(given) {
    this.url.addQueryParams(given);
  }

  removeQueryParams(given) {
    this.url.removeQueryParams(given);
  }

  authorizeUsing(type, values) {
    this.auth = isObject(type) ? type : { type: type ?? "noauth", [type]: values };
  }

  update({ url, method, header, body, auth }) {
    if (header !== undefined) this.headers.repopulate(header);
    for (const [name, value] of Object.entries({ url, method, body, auth })) {
      if (value !== undefined) this[name] = value;
    }
  }

  clone() {
    return new Request(JSON.parse(JSON.stringify(this)));
  }

  toJSON() {
    const { url, headers, method, body, auth } = this;
    return { url, header: headers, method, body: body.isEmpty() ? undefined : body, auth };
  }

  /** As the host takes it. */
  plain() {
    const header = new PropertyList(this.headers, true).enabled().map(plainRow);
    const auth = this.auth ? { type: this.auth.type, rows: new PropertyList(this.auth[this.auth.type]).map(plainRow) } : null;
    return { method: String(this.method).toUpperCase(), url: String(this.url), header, body: this.body.plain(), auth };
  }
}

/** The section's own request. What scripts do to it before it is sent is reported. */
export function ownRequest() {
  if (!phase.request) {
    const given = phase.input.request;
    const auth = given.auth && { type: given.auth.type, [given.auth.type]: new PropertyList(given.auth.rows) };
    if (auth) Object.defineProperties(auth, { parameters: { value: () => auth[auth.type] }, use: { value: unsupported("request.auth.use") } });
    const request = new Request({ ...given, auth });
    Object.assign(request, { id: phase.input.id, name: phase.input.name });
    request.url.variables.populate(given.variable);
    const lists = { header: request.headers, query: request.url.query, field: request.body.urlencoded ?? request.body.formdata };
    for (const [list, key, value] of phase.input.disabledRows) lists[list]?.add({ key, value, disabled: true });
    const before = request.plain();
    phase.request = request;
    phase.editedRequest = () => {
      const stray = request.url.variables.find(({ key }) => !request.url.path?.includes(`:${key}`));
      if (stray) throw new Error(`the script sets the path variable \`${stray.key}\`; write \`:${stray.key}\` in the URL, with a row`);
      return { before, after: request.plain() };
    };
  }
  return phase.request;
}

export class Response {
  #given;
  #text;
  #isOwn;

  /** `isOwn` says that it answers the section's own request. */
  constructor(given, text, isOwn) {
    this.#given = given;
    this.#text = text;
    this.#isOwn = isOwn;
    this.headers = new PropertyList(given.header, true);
    this.cookies = new PropertyList(given.cookies);
    this.responseTime = given.time;
    this.responseSize = given.size;
  }

  #readStatus() {
    if (this.#isOwn) phase.report.hasReadStatus = true;
    return this.#given;
  }

  get code() {
    return this.#readStatus().code;
  }

  get status() {
    return this.#readStatus().status;
  }

  get stream() {
    return Buffer.from(this.#given.bytes ?? this.#text, this.#given.bytes ? "base64" : "utf8");
  }

  get to() {
    return expect(this).to;
  }

  reason() {
    return this.status;
  }

  text() {
    return this.#text;
  }

  json(reviver) {
    return JSON.parse(this.#text.replace(/^\ufeff/, ""), reviver);
  }

  size() {
    const header = String(this.headers).length + this.headers.count();
    return { body: this.responseSize, header, total: this.responseSize + header };
  }

  contentInfo() {
    const [type, ...parameters] = (this.headers.get("content-type") ?? "").split(";").map((part) => part.trim());
    const charset = parameters.find((part) => /^charset=/i.test(part))?.slice("charset=".length) ?? "utf8";
    return { contentType: type, mimeType: type.split("/")[0], mimeFormat: type.split(/[/+]/).at(-1), charset };
  }

  dataURI() {
    return `data:${this.contentInfo().contentType};base64,${this.stream.toString("base64")}`;
  }

  toJSON() {
    const { code, status } = this.#given;
    return { status, code, header: this.headers, cookie: this.cookies, body: this.#text, responseTime: this.responseTime };
  }
}

/** The response to the section's own request, which the scripts before it do not have. */
export function ownResponse() {
  if (phase.input.response === null) return undefined;
  phase.response ??= new Response(phase.input.response, phase.body, true);
  return phase.response;
}

/** Sends a further request. Without a callback it gives a promise. `present` makes the client's view of the response. */
export function sendRequest(request, callback, present = (response) => response) {
  const plain = request.plain();
  const send = (done) => phase.send(plain, (error, given) => done(error, given && present(new Response(given, given.body, false), given)));
  if (typeof callback === "function") return send(callback);
  return new Promise((resolve, reject) => send((error, response) => (error ? reject(error) : resolve(response))));
}
