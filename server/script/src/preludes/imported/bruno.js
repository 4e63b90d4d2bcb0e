// Bruno's `bru`, `req`, `res`, `test` and `expect`.

import { assert } from "./assert.js";
import { expect } from "./expect.js";
import { PropertyList } from "./list.js";
import { ownRequest, ownResponse, Request, sendRequest } from "./messages.js";
import { defineLazily, phase, unsupported } from "./phase.js";
import { AllVariables, cookieJar, dynamicValue, VariableScope } from "./pm.js";
import { fillIn } from "./scopes.js";
import { atPath, isObject, parsedOrText } from "./values.js";

/** The word in the names of each scope's calls, as in `getEnvVar`. A folder's variables are set for each request. */
const SCOPES = { "": "runtime", Env: "environment", GlobalEnv: "globals", Collection: "collection", Folder: "request", Request: "request" };

/** A name may go on with a path into its value. */
function valueOf(reference) {
  const name = reference.trim().replace(/^process\.env\./, "");
  const root = phase.scopes.holderOf(name) ? name : name.split(/[.[]/)[0];
  const { value } = atPath(phase.scopes.get(phase.scopes.holderOf(root), root), name.slice(root.length));
  if (value === undefined) return dynamicValue(name);
  return isObject(value) ? JSON.stringify(value) : value;
}

/** An import puts `.env` among the globals, with a prefix where another variable has the name. */
function processVariable(name) {
  const { scopes } = phase;
  const all = new AllVariables("environment");
  return scopes.get("system", name) ?? all.get(`ENV_${name}`) ?? scopes.get("globals", name) ?? all.get(name);
}

function variableCalls() {
  const calls = {};
  for (const [word, name] of Object.entries(SCOPES)) {
    const scope = new VariableScope(name);
    Object.assign(calls, {
      [`get${word}Var`]: (key) => (typeof scope.get(key) === "string" ? fillIn(scope.get(key), valueOf) : scope.get(key)),
      [`set${word}Var`]: (key, value) => scope.set(key, value),
      [`has${word}Var`]: (key) => scope.has(key),
      [`delete${word}Var`]: (key) => scope.unset(key),
      [`getAll${word}Vars`]: () => scope.toObject(),
      [`deleteAll${word}Vars`]: () => scope.clear(),
    });
  }
  return calls;
}

function bodyOf(data) {
  return { mode: "raw", raw: isObject(data) ? JSON.stringify(data) : data, options: { raw: { language: isObject(data) ? "json" : "text" } } };
}

/** Takes and gives what axios does, for which a status of failure is an error. */
function send({ url, method, headers, data, params, auth }, callback) {
  const request = new Request({ url, method, header: headers, body: bodyOf(data), auth: auth && { type: "basic", basic: auth } });
  if (params) request.addQueryParams(String(new URLSearchParams(params)));
  if (isObject(data) && /urlencoded/.test(request.headers.get("content-type"))) request.body = { mode: "urlencoded", urlencoded: data };
  const result = sendRequest(request).then((response) => {
    const shown = { status: response.code, statusText: response.status, headers: response.headers.toObject(), data: parsedOrText(response.text()) };
    if (response.code < 300) return shown;
    throw Object.assign(new Error(`Request failed with status code ${response.code}`), { status: response.code, response: shown });
  });
  if (typeof callback !== "function") return result;
  return result.then((response) => callback(null, response), (error) => callback(error, null));
}

export const axios = (given, more) => send(typeof given === "string" ? { ...more, url: given } : given);
axios.request = axios;
for (const method of ["get", "delete", "head"]) axios[method] = (url, more) => send({ ...more, url, method });
for (const method of ["post", "put", "patch"]) axios[method] = (url, data, more) => send({ ...more, url, method, data });

const bru = {
  ...variableCalls(),
  getEnvName: () => phase.input.environment,
  getCollectionName: () => phase.input.location[0],
  getProcessEnv: processVariable,
  interpolate: (template) => fillIn(template, valueOf),
  /** For imported assertions, which take a variable's text for a number or a keyword where they can. */
  valueOfText(text) {
    const keywords = { true: true, false: false, null: null, undefined };
    if (Object.hasOwn(keywords, text)) return keywords[text];
    return text.trim() !== "" && Math.abs(text) <= Number.MAX_SAFE_INTEGER ? Number(text) : text;
  },
  isSafeMode: () => true,
  sleep: (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds)),
  sendRequest: (given, callback) => send(typeof given === "string" ? { url: given } : given, callback),
  setNextRequest: (name) => phase.goTo(name),
  runRequest: unsupported("bru.runRequest"),
  cwd: unsupported("bru.cwd"),
  getTestResults: unsupported("bru.getTestResults"),
  getAssertionResults: unsupported("bru.getAssertionResults"),
  runner: {
    setNextRequest: (name) => phase.goTo(name),
    stopExecution: () => phase.goTo(null),
    skipRequest() {
      phase.report.isSkipped = phase.input.response === null;
    },
  },
  cookies: {
    jar() {
      const { getAll, set, unset, clear } = cookieJar();
      const getCookie = async (url, name) => (await getAll(url)).find((cookie) => cookie.name === name) ?? null;
      return { getCookie, getCookies: getAll, setCookie: set, deleteCookie: unset, deleteCookies: clear };
    },
  },
};

/** Adds a property for each `getName` of an object, as `body` for `getBody`. */
function withProperties(object, names) {
  for (const name of names) {
    const ending = name[0].toUpperCase() + name.slice(1);
    const set = (value) => (object[`set${ending}`] ?? unsupported(`setting ${name}`))(value);
    Object.defineProperty(object, name, { get: () => object[`get${ending}`](), set, enumerable: true });
  }
  return object;
}

function makeRequest() {
  const request = ownRequest();
  const report = phase.editedRequest;
  // A script may change the objects that it was given, without handing them back.
  let json;
  const headers = new Proxy({}, {
    get: (_, name) => request.headers.get(String(name)),
    set: (_, key, value) => request.headers.upsert({ key, value }) || true,
    has: (_, name) => request.headers.has(String(name)),
    deleteProperty: (_, name) => request.headers.remove(name) ?? true,
    ownKeys: () => [...new Set(request.headers.map(({ key }) => key))],
    getOwnPropertyDescriptor: (_, name) => (request.headers.has(name) ? { value: headers[name], enumerable: true, configurable: true, writable: true } : undefined),
  });
  phase.editedRequest = () => {
    if (json && JSON.stringify(json.value) !== json.before) request.body = bodyOf(json.value);
    return report();
  };
  const req = {
    getUrl: () => String(request.url),
    setUrl: (url) => void (request.url = url),
    getHost: () => request.url.getRemote(),
    getPath: () => request.url.getPath(),
    getQueryString: () => request.url.getQueryString(),
    getMethod: () => request.method,
    setMethod: (method) => void (request.method = method),
    getName: () => phase.input.name,
    getAuthMode: () => request.auth?.type ?? "none",
    getHeader: (name) => request.headers.get(name),
    getHeaders: () => headers,
    setHeader: (key, value) => void request.headers.upsert({ key, value }),
    setHeaders: (given) => request.headers.repopulate(given),
    deleteHeader: (name) => request.headers.remove(name),
    deleteHeaders: (names) => names.forEach((name) => request.headers.remove(name)),
    headerList: request.headers,
    getBody({ raw } = {}) {
      const { body } = request;
      if (body.mode !== "raw") return body[body.mode]?.toObject?.() ?? body.graphql;
      const value = parsedOrText(body.raw);
      if (raw || !isObject(value)) return body.raw;
      json ??= { value, before: JSON.stringify(value) };
      return json.value;
    },
    setBody(data) {
      json = undefined;
      request.body = request.body.mode === "urlencoded" && isObject(data) ? { mode: "urlencoded", urlencoded: data } : bodyOf(data);
    },
    getExecutionMode: () => "runner",
    getExecutionPlatform: () => "cli",
    setTimeout: unsupported("req.setTimeout"),
    setMaxRedirects: unsupported("req.setMaxRedirects"),
  };
  return withProperties(req, ["url", "method", "headers", "body", "name"]);
}

function makeResponse() {
  const response = ownResponse();
  if (!response) return undefined;
  let body = parsedOrText(response.text());
  const res = Object.assign((path) => (/\.\.|\[\?/.test(path) ? unsupported("res() with a search")() : atPath(body, path).value), {
    getStatus: () => response.code,
    getStatusText: () => response.status,
    getHeader: (name) => response.headers.get(name),
    getHeaders: () => response.headers.toObject(),
    headerList: new PropertyList(response.headers.map(({ key, value }) => ({ key: key.toLowerCase(), value })), true),
    getBody: () => body,
    setBody: (value) => void (body = value),
    getResponseTime: () => response.responseTime,
    getSize: () => response.size(),
    getUrl: () => phase.input.response.url,
  });
  return withProperties(res, ["status", "statusText", "headers", "body", "responseTime", "url"]);
}

export function installBruno() {
  Object.assign(globalThis, { bru, expect, assert, test: (name, body) => phase.test(name, body) });
  defineLazily(globalThis, "req", makeRequest);
  defineLazily(globalThis, "res", makeResponse);
}
