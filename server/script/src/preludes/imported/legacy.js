// Postman's older interface: `tests[...]`, `postman.*`, `responseBody` and the like.

import { ownRequest, ownResponse } from "./messages.js";
import { defineLazily, phase } from "./phase.js";

/** The letter case in which a server wrote a name is not known, so any finds the header. */
function inAnyCase(headers) {
  const key = (name) => Object.keys(headers).find((other) => other.toLowerCase() === String(name).toLowerCase()) ?? name;
  return new Proxy(headers, {
    get: (_, name) => headers[key(name)],
    has: (_, name) => key(name) in headers,
    getOwnPropertyDescriptor: (_, name) => Object.getOwnPropertyDescriptor(headers, key(name)),
  });
}

/** Globals that are made when a script first reads them. */
const GLOBALS = {
  environment: () => phase.scopes.toObject("environment"),
  globals: () => phase.scopes.toObject("globals"),
  data: () => phase.scopes.toObject("data"),
  iteration: () => phase.input.iteration.index,
  request() {
    const { id, name, method, url, headers, body } = ownRequest();
    const data = body.mode === "raw" ? body.raw : (body[body.mode]?.toObject?.(true) ?? body.graphql ?? {});
    return { id, name, method, url: String(url), headers: headers.toObject(true), data };
  },
};

const RESPONSE_GLOBALS = {
  responseBody: () => ownResponse().text(),
  responseCode: () => ({ code: ownResponse().code, name: ownResponse().status, detail: ownResponse().status }),
  responseTime: () => ownResponse().responseTime,
  responseHeaders: () => inAnyCase(ownResponse().headers.toObject(false, true)),
  responseCookies: () => phase.ask({ cookies: null }),
};

const DECLARATION = new RegExp(`\\bvar\\s+(${["tests", ...Object.keys({ ...GLOBALS, ...RESPONSE_GLOBALS })].join("|")})\\b`, "g");

/** The calls for one scope. They keep the global of that scope in step, and store most values as text. */
function callsFor(scope, word) {
  return {
    [`get${word}Variable`]: (name) => globalThis.pm[scope].get(name),
    [`set${word}Variable`](name, value) {
      const stored = value || value === false ? value.toString() : value;
      phase.scopes.set(scope, name, stored);
      globalThis[scope][name] = stored;
    },
    [`clear${word}Variable`](name) {
      phase.scopes.unset(scope, name);
      delete globalThis[scope][name];
    },
    [`clear${word}Variables`]() {
      phase.scopes.clear(scope);
      globalThis[scope] = {};
    },
  };
}

const postman = {
  ...callsFor("environment", "Environment"),
  ...callsFor("globals", "Global"),
  setNextRequest: (name) => phase.goTo(name),
  getResponseHeader: (name) => ownResponse().headers.get(name),
  getResponseCookie: (name) => phase.ask({ cookies: null }).find((cookie) => cookie.name.toLowerCase() === String(name).toLowerCase()),
};

/** Of the methods that Postman's old Sugar library adds to strings, this is the one that its snippets used. */
function has(part) {
  return part instanceof RegExp ? this.search(part) >= 0 : this.includes(part);
}

/** Gives the code that has to go ahead of the script. In Postman, a `var` of one of these names keeps its value. */
export function installLegacy(source) {
  Object.assign(globalThis, { postman, tests: {} });
  Object.defineProperty(String.prototype, "has", { value: has, writable: true, configurable: true });
  for (const [name, make] of Object.entries(GLOBALS)) defineLazily(globalThis, name, make);
  for (const [name, make] of Object.entries(RESPONSE_GLOBALS)) {
    if (phase.input.response === null) delete globalThis[name];
    else defineLazily(globalThis, name, make);
  }
  const names = Array.from(source.matchAll(DECLARATION), ([, name]) => name);
  // A `let` of the same name, were it in another block, would clash with the declaration.
  const kept = names.filter((name) => !new RegExp(`\\b(let|const)\\s+${name}\\b`).test(source));
  return kept.map((name) => `var ${name} = globalThis.${name};`).join("");
}

export function reportLegacyTests() {
  for (const [name, value] of Object.entries(globalThis.tests ?? {})) {
    const settle = phase.beginTest(name);
    if (value) settle();
    else settle({ message: `expected ${value === "" ? "''" : value} to be truthy` });
  }
}
