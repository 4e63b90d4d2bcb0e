// `require`, and the libraries that Postman offers as globals. Those that are not built in come from `node_modules`.

import { assert } from "./assert.js";
import { axios } from "./bruno.js";
import { atob, btoa, Buffer } from "./buffer.js";
import { nodeCrypto, randomUUID } from "./crypto.js";
import { AssertionError, expect } from "./expect.js";
import { Header, Member, PropertyList } from "./list.js";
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
    axios,
    btoa,
    buffer: { Buffer },
    chai: { expect, assert, AssertionError },
    crypto: nodeCrypto,
    events: Object.assign(EventEmitter, { EventEmitter }),
    nanoid: { nanoid: (length = 21) => nodeCrypto.randomBytes(length).toString("base64url").slice(0, length) },
    "postman-collection": { Header, PropertyList, QueryParam: Member, Request, Response, Url, Variable: Member },
    querystring,
    timers: { setImmediate: (...values) => setImmediate(...values), setTimeout: (...values) => setTimeout(...values) },
    url,
    uuid: Object.assign(() => randomUUID(), { v4: randomUUID }),
  }),
);

const NODE_ONLY = ["child_process", "fs", "http", "https", "net", "os", "path", "stream", "util", "zlib"];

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
  where: "filter",
};

/** Those of them that give a plain value at the end of `_(value)`. */
const ENDS_CHAIN = ["all", "any", "contains", "detect", "findWhere", "include", "max", "min", "padLeft", "padRight", "sum"];

const modulesByPath = new Map();
const pathsByName = new Map();
let isLoading = false;

/** `from` is the path of the module that asks, or null for a script. */
function load(name, from) {
  const builtIn = BUILT_IN.get(name.replace(/^node:/, ""));
  if (builtIn) return builtIn;
  if (NODE_ONLY.includes(name.replace(/^node:/, ""))) throw new Error(`\`${name}\` is a part of Node that scripts do not have here`);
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

function whileLoading(work) {
  const before = isLoading;
  try {
    isLoading = true;
    return work();
  } finally {
    isLoading = before;
  }
}

function require(name) {
  try {
    return whileLoading(() => load(String(name), null));
  } catch (error) {
    return phase.refuse(`\`${name}\` cannot be loaded: ${error?.message}`);
  }
}

function lodash3() {
  const lodash = require("lodash");
  const renamed = Object.entries(LODASH_3).map(([old, name]) => [old, lodash[name]]);
  const { pick, pickBy, omit, omitBy, flatten, flattenDeep, sample, sampleSize, uniqBy, fromPairs, zipObject } = lodash;
  const uniq = (items, ...rest) => uniqBy(items, rest.find((argument) => typeof argument !== "boolean"));
  const changed = {
    pick: (object, ...which) => (typeof which[0] === "function" ? pickBy : pick)(object, ...which),
    omit: (object, ...which) => (typeof which[0] === "function" ? omitBy : omit)(object, ...which),
    flatten: (items, isDeep) => (isDeep === true ? flattenDeep : flatten)(items),
    sample: (items, count) => (count === undefined ? sample(items) : sampleSize(items, count)),
    zipObject: (keys, values) => (values === undefined ? fromPairs(keys) : zipObject(keys, values)),
    trunc: (text, options) => lodash.truncate(text, typeof options === "number" ? { length: options } : options),
    uniq,
    unique: uniq,
  };
  const older = lodash.runInContext();
  older.mixin({ ...Object.fromEntries(renamed.filter(([old]) => !ENDS_CHAIN.includes(old))), ...changed });
  older.mixin(Object.fromEntries(renamed.filter(([old]) => ENDS_CHAIN.includes(old))), { chain: false });
  return older;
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
  const get = () => (isLoading ? undefined : set(whileLoading(lodash3))._);
  Object.defineProperty(globalThis, "_", { get, set, configurable: true });
  defineLazily(globalThis, "cheerio", () => Object.assign((html) => require("cheerio").load("")(html), require("cheerio")));
  for (const [name, library] of Object.entries({ CryptoJS: "crypto-js", tv4: "tv4" })) {
    defineLazily(globalThis, name, () => require(library));
  }
}
