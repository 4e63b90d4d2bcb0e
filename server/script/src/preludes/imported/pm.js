// Postman's `pm`, and Insomnia's `insomnia`, which follows it.

import { expect } from "./expect.js";
import { PropertyList } from "./list.js";
import { ownRequest, ownResponse, Request, sendRequest } from "./messages.js";
import { defineLazily, HALT, phase, unsupported } from "./phase.js";
import { fillIn } from "./scopes.js";

/** The value of a dynamic variable such as `$guid`, if that is one. */
export function dynamicValue(name) {
  return name.startsWith("$") ? (phase.ask({ draw: name }) ?? undefined) : undefined;
}

/** The variables of one scope. A secret that CI hands over through the operating system counts as the environment's. */
export class VariableScope {
  #scope;

  constructor(scope) {
    this.#scope = scope;
  }

  holderOf(name) {
    const isSystem = this.#scope === "environment" && phase.scopes.holderOf(name) === "system";
    return isSystem ? "system" : this.#scope;
  }

  get name() {
    return this.#scope === "environment" ? phase.input.environment : undefined;
  }

  get values() {
    return new PropertyList(Object.entries(this.toObject()).map(([key, value]) => ({ key, value })));
  }

  has(name) {
    return phase.scopes.has(this.holderOf(name), name);
  }

  get(name) {
    return phase.scopes.get(this.holderOf(name), name);
  }

  set(name, value) {
    phase.scopes.set(this.#scope, name, value);
  }

  unset(name) {
    phase.scopes.unset(this.#scope, name);
  }

  clear() {
    phase.scopes.clear(this.#scope);
  }

  toObject() {
    return phase.scopes.toObject(this.#scope);
  }

  toJSON() {
    return { values: this.values };
  }

  replaceIn(template) {
    return fillIn(template, (name) => (this.has(name) ? this.get(name) : dynamicValue(name)));
  }
}

/** It reads every scope, and writes to one. */
export class AllVariables extends VariableScope {
  holderOf(name) {
    return phase.scopes.holderOf(name);
  }

  toObject() {
    return phase.scopes.merged();
  }
}

/** Each call takes a callback as its last argument, or else gives a promise. */
export function cookieJar() {
  const cookiesAt = (url) => phase.ask({ cookies: String(url) });
  const keep = (url, line) => phase.ask({ setCookie: { url: String(url), line } });
  const drop = (url, { name, path }) => keep(url, `${name}=; Path=${path}; Max-Age=0`);
  const calls = {
    get: (url, name) => cookiesAt(url).find((cookie) => cookie.name === name)?.value,
    getAll: cookiesAt,
    set(url, given, value) {
      const cookie = typeof given === "string" ? { name: given, value } : { name: given.key, ...given };
      keep(url, `${cookie.name}=${cookie.value}; Path=${cookie.path ?? "/"}${cookie.domain ? `; Domain=${cookie.domain}` : ""}`);
      return cookie;
    },
    unset: (url, name) => cookiesAt(url).forEach((cookie) => cookie.name === name && drop(url, cookie)),
    clear: (url) => cookiesAt(url).forEach((cookie) => drop(url, cookie)),
  };
  const deferred = (call) => (...values) => {
    const callback = typeof values.at(-1) === "function" ? values.pop() : undefined;
    const result = call(...values);
    return callback ? void setTimeout(callback, 0, null, result) : Promise.resolve(result);
  };
  return Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, deferred(call)]));
}

export function skipRequest() {
  if (phase.input.response !== null) return;
  phase.report.isSkipped = true;
  throw HALT;
}

function makePm() {
  const { input } = phase;
  const pm = {
    info: {
      eventName: input.response === null ? "prerequest" : "test",
      iteration: input.iteration.index,
      iterationCount: input.iteration.count,
      requestName: input.name,
      requestId: input.id,
    },
    variables: new AllVariables("local"),
    iterationData: new VariableScope("data"),
    environment: new VariableScope("environment"),
    collectionVariables: new VariableScope("collection"),
    globals: new VariableScope("globals"),
    expect,
    test(name, body) {
      phase.test(name, body);
      return pm;
    },
    sendRequest: (request, callback) => sendRequest(new Request(request), callback),
    execution: {
      setNextRequest: (name) => phase.goTo(name),
      skipRequest,
      runRequest: unsupported("pm.execution.runRequest"),
      location: Object.assign([...input.location, input.name], { current: input.name }),
    },
    // A command line has nowhere to show a visualization, so newman passes it over too.
    visualizer: { set() {}, clear() {} },
    vault: { get: unsupported("pm.vault"), set: unsupported("pm.vault"), unset: unsupported("pm.vault") },
    require: (name) => globalThis.require(String(name).replace(/^npm:(.[^@]*).*/, "$1")),
  };
  pm.test.skip = (name) => {
    phase.skipTest(name);
    return pm;
  };
  pm.test.index = () => phase.report.tests.length;
  defineLazily(pm, "request", ownRequest);
  defineLazily(pm, "response", ownResponse);
  defineLazily(pm, "cookies", () => Object.assign(new PropertyList(phase.ask({ cookies: null }), true), { jar: cookieJar }));
  return pm;
}

export function installPostman() {
  globalThis.pm = makePm();
}

/** An import stores each member of an object under its dotted path, and this puts the object together again. */
class NestedVariables extends AllVariables {
  get(name) {
    const members = Object.entries(this.toObject()).filter(([path]) => path.startsWith(`${name}.`));
    if (this.has(name) || members.length === 0) return super.get(name);
    const steps = members.map(([path]) => path.slice(name.length + 1).split(".")[0]);
    return Object.fromEntries(steps.map((step) => [step, this.get(`${name}.${step}`)]));
  }
}

export function installInsomnia() {
  const insomnia = makePm();
  insomnia.baseEnvironment = insomnia.collectionVariables;
  insomnia.parentFolders = { get: unsupported("insomnia.parentFolders") };
  // Insomnia's own `get` falls back to the base environment.
  insomnia.environment = new NestedVariables("environment");
  Object.assign(globalThis, { insomnia, pm: insomnia, $: insomnia });
}
