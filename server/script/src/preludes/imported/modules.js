// `require`, and the libraries that Postman offers as globals. Those that are not built in come from `node_modules`.

import { assert } from "./assert.js";
import { atob, btoa, Buffer } from "./buffer.js";
import { nodeCrypto, randomUUID } from "./crypto.js";
import { AssertionError, expect } from "./expect.js";
import { PropertyList } from "./list.js";
import { Request, Response } from "./messages.js";
import { defineLazily, phase } from "./phase.js";
import { Url } from "./url.js";
import { querystring, url } from "./web_url.js";

/** As much of it as xml2js needs. It is a function, since libraries inherit from it without `class`. */
function EventEmitter() {}
Object.assign(EventEmitter.prototype, {
  on(name, listener) {
    ((this.listenersByName ??= {})[name] ??= []).push(listener);
    return this;
  },
  emit(name, ...values) {
    const listeners = this.listenersByName?.[name] ?? [];
    if (name === "error" && listeners.length === 0) throw values[0];
    for (const listener of listeners) listener.apply(this, values);
    return listeners.length > 0;
  },
  removeAllListeners() {
    this.listenersByName = {};
    return this;
  },
});

const BUILT_IN = new Map(
  Object.entries({
    assert,
    atob,
    btoa,
    buffer: { Buffer },
    chai: { expect, assert, AssertionError },
    crypto: nodeCrypto,
    events: Object.assign(EventEmitter, { EventEmitter }),
    "postman-collection": { PropertyList, Request, Response, Url },
    querystring,
    timers: { setImmediate: (...values) => setImmediate(...values), setTimeout: (...values) => setTimeout(...values) },
    url,
    uuid: Object.assign(() => randomUUID(), { v4: randomUUID }),
  }),
);

/** Postman's global `_` is lodash 3. These are its names that lodash 4 has changed. */
const LODASH_3 = {
  all: "every",
  any: "some",
  collect: "map",
  contains: "includes",
  detect: "find",
  findWhere: "find",
  include: "includes",
  indexBy: "keyBy",
  max: "maxBy",
  min: "minBy",
  object: "zipObject",
  padLeft: "padStart",
  padRight: "padEnd",
  pairs: "toPairs",
  pluck: "map",
  rest: "tail",
  select: "filter",
  sortByAll: "sortBy",
  sortByOrder: "orderBy",
  sum: "sumBy",
  uniq: "uniqBy",
  unique: "uniqBy",
  where: "filter",
};

const modulesByPath = new Map();
const pathsByName = new Map();
let isLoading = false;

/** `from` is the path of the module that asks, or null for a script. */
function load(name, from) {
  const builtIn = BUILT_IN.get(name.replace(/^node:/, ""));
  if (builtIn) return builtIn;
  const key = `${from}\0${name}`;
  if (pathsByName.has(key)) return modulesByPath.get(pathsByName.get(key)).exports;
  const { path, text } = phase.ask({ module: { name, from } });
  if (!modulesByPath.has(path)) {
    const module = { exports: path.endsWith(".json") ? JSON.parse(text) : {} };
    modulesByPath.set(path, module);
    try {
      const code = path.endsWith(".json") ? "" : text;
      new Function("module", "exports", "require", "global", code).call(module.exports, module, module.exports, (inner) => load(inner, path), globalThis);
    } catch (error) {
      modulesByPath.delete(path);
      throw error;
    }
  }
  pathsByName.set(key, path);
  return modulesByPath.get(path).exports;
}

function require(name) {
  try {
    isLoading = true;
    return load(String(name), null);
  } catch (error) {
    return phase.refuse(`\`${name}\` cannot be loaded: ${error?.message}`);
  } finally {
    isLoading = false;
  }
}

function lodash3() {
  const lodash = require("lodash");
  const renamed = Object.entries(LODASH_3).map(([old, name]) => [old, lodash[name]]);
  return Object.assign((value) => lodash(value), lodash, Object.fromEntries(renamed));
}

function xml2Json(text) {
  let json = {};
  require("xml2js").parseString(text, { explicitArray: false, async: false, trim: true, mergeAttrs: false }, (_, parsed) => (json = parsed));
  return json;
}

export function installModules() {
  Object.assign(globalThis, { require, xml2Json });
  // Lodash looks at this global while it loads.
  const set = (value) => Object.defineProperty(globalThis, "_", { value, writable: true });
  const get = () => (isLoading ? undefined : set(lodash3())._);
  Object.defineProperty(globalThis, "_", { get, set, configurable: true });
  for (const [name, library] of Object.entries({ CryptoJS: "crypto-js", tv4: "tv4", cheerio: "cheerio" })) {
    defineLazily(globalThis, name, () => require(library));
  }
}
