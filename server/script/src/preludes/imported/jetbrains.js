// The `client`, `request` and `response` of JetBrains' HTTP client.

import { assert } from "./assert.js";
import { Buffer } from "./buffer.js";
import { nodeCrypto } from "./crypto.js";
import { ownRequest, ownResponse } from "./messages.js";
import { defineLazily, HALT, phase, unsupported } from "./phase.js";
import { AllVariables, dynamicValue, VariableScope } from "./pm.js";
import { atPath, parsedOrText } from "./values.js";

const ENCODINGS = { Text: "utf8", Hex: "hex", Base64: "base64" };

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

class RequestVariables extends VariableScope {
  set(name, value) {
    if (Array.isArray(value)) phase.refuse(`a request is not repeated for the list \`${name}\`; use the option \`data\``);
    super.set(name, value);
  }
}

function digestOf(hash) {
  const builder = {
    digest() {
      const bytes = hash.digest();
      return { toHex: () => bytes.toString("hex"), toBase64: (isUrlSafe) => bytes.toString(isUrlSafe ? "base64url" : "base64") };
    },
  };
  for (const [word, encoding] of Object.entries(ENCODINGS)) builder[`updateWith${word}`] = (data) => hash.update(data, encoding) && builder;
  return builder;
}

function installCrypto() {
  const { crypto } = globalThis;
  crypto.hmac = {};
  for (const name of ["md5", "sha1", "sha256", "sha384", "sha512"]) {
    const keyed = (encoding) => (key) => digestOf(nodeCrypto.createHmac(name, Buffer.from(key, encoding)));
    crypto[name] = () => digestOf(nodeCrypto.createHash(name));
    crypto.hmac[name] = () => Object.fromEntries(Object.entries(ENCODINGS).map(([word, encoding]) => [`with${word}Secret`, keyed(encoding)]));
  }
}

const $random = {
  get uuid() {
    return dynamicValue("$guid");
  },
  get email() {
    return dynamicValue("$randomEmail");
  },
  integer: (least = 0, bound = 1000) => least + Math.floor(Math.random() * (bound - least)),
};

function makeRequest() {
  const { method, url, body, headers } = ownRequest();
  const part = (text) => Object.assign(() => text, template(text));
  const header = ({ key, value }) => ({ name: key, value: () => value, getRawValue: () => value, tryGetSubstitutedValue: template(value).tryGetSubstituted });
  return {
    method,
    url: part(String(url)),
    body: part(String(body)),
    headers: { all: () => headers.map(header), findByName: (name) => (headers.has(name) ? header(headers.one(name)) : null) },
    variables: new RequestVariables("request"),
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
  Object.assign(globalThis, { client, jsonPath, $random });
  installCrypto();
  defineLazily(globalThis, "request", makeRequest);
  defineLazily(globalThis, "response", makeResponse);
  for (const name of ["$uuid", "$timestamp", "$isoTimestamp", "$randomInt"]) {
    Object.defineProperty(globalThis, name, { get: () => dynamicValue(name), configurable: true });
  }
}
