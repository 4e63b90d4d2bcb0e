// The `client`, `request` and `response` of JetBrains' HTTP client.

import { assert } from "./assert.js";
import { ownRequest, ownResponse } from "./messages.js";
import { defineLazily, HALT, phase, unsupported } from "./phase.js";
import { AllVariables, dynamicValue, VariableScope } from "./pm.js";
import { atPath, parsedOrText } from "./values.js";

const globals = new VariableScope("globals");

const client = {
  global: {
    get: (name) => globals.get(name) ?? null,
    set: (name, value) => globals.set(name, value),
    isEmpty: () => Object.keys(globals.toObject()).length === 0,
    clear: (name) => globals.unset(name),
    clearAll: () => globals.clear(),
    headers: { set: unsupported("client.global.headers") },
  },
  // A test runs once the rest of its script has.
  test: (name, body) => void setTimeout(() => phase.test(name, body)),
  assert: (condition, message) => assert(condition, message),
  log: (...values) => phase.log("log", values),
  exit() {
    throw HALT;
  },
};

/** A text of the request, as it is written and with its variables filled in. */
function template(text) {
  return { getRaw: () => text, tryGetSubstituted: () => new AllVariables("request").replaceIn(text) };
}

function makeRequest() {
  const { method, url, body, headers } = ownRequest();
  const part = (text) => Object.assign(() => text, template(text));
  const header = ({ key, value }) => ({ name: key, value: () => value, getRawValue: () => value, tryGetSubstitutedValue: template(value).tryGetSubstituted });
  return {
    method,
    url: part(String(url)),
    body: part(String(body)),
    headers: { all: () => headers.map(header), findByName: (name) => (headers.has(name) ? header(headers.one(name)) : null) },
    variables: new VariableScope("request"),
    environment: { get: (name) => new AllVariables("environment").get(name) ?? null },
    iteration: () => phase.input.iteration.index,
  };
}

function makeResponse() {
  const response = ownResponse();
  if (!response) return undefined;
  const { contentType, charset } = response.contentInfo();
  const valuesOf = (name) => response.headers.filter(({ key }) => key.toLowerCase() === name.toLowerCase()).map(({ value }) => value);
  return {
    get status() {
      return response.code;
    },
    body: /json/i.test(contentType) ? parsedOrText(response.text()) : response.text(),
    headers: { valueOf: (name) => valuesOf(name)[0] ?? null, valuesOf },
    contentType: { mimeType: contentType, charset },
  };
}

function jsonPath(root, path) {
  if (/\.\.|[*?]/.test(path)) phase.refuse("`jsonPath` takes only names and indexes here; use an assertion row or a capture");
  return atPath(root, path.replace(/^\$/, "")).value;
}

export function installJetBrains() {
  Object.assign(globalThis, { client, jsonPath });
  defineLazily(globalThis, "request", makeRequest);
  defineLazily(globalThis, "response", makeResponse);
  for (const name of ["$uuid", "$timestamp", "$isoTimestamp", "$randomInt"]) {
    Object.defineProperty(globalThis, name, { get: () => dynamicValue(name), configurable: true });
  }
}
