// The words that Postman and Bruno add to `expect`, as in `pm.response.to.have.status(200)`.

import { addChainable, addMethod, addProperty } from "./expect.js";
import { Request, Response } from "./messages.js";
import { phase } from "./phase.js";
import { errorsOf } from "./schema.js";
import { atPath, isDeepEqual, isObject, parsedOrText, show } from "./values.js";

const CLASSES = { info: [1], success: [2], redirection: [3], clientError: [4], serverError: [5], error: [4, 5] };
const CODES = {
  accepted: 202,
  withoutContent: 204,
  badRequest: 400,
  "unauthorized unauthorised": 401,
  forbidden: 403,
  notFound: 404,
  notAcceptable: 406,
  rateLimited: 429,
};

const theResponse = () => "response";

function responseOf(state) {
  state.require(state.subject instanceof Response, "be a response");
  return state.subject;
}

function statusCode(expected) {
  const { code } = responseOf(this);
  this.check(code === expected, () => `have status code ${expected} but got ${code}`, theResponse);
}

function statusReason(expected) {
  const { status } = responseOf(this);
  const holds = status.toUpperCase() === String(expected).toUpperCase();
  this.check(holds, () => `have status reason ${show(expected)} but got ${show(status)}`, theResponse);
}

function statusClass(...classes) {
  const { code } = responseOf(this);
  const claim = () => `have a status code of ${classes.map((first) => `${first}XX`).join(" or ")} but got ${code}`;
  this.check(classes.includes(Math.floor(code / 100)), claim, theResponse);
}

addMethod("statusCode", 1, statusCode);
addMethod("statusReason", 1, statusReason);
addMethod("statusCodeClass", 1, statusClass);
addMethod("status", 1, function (expected) {
  if (typeof expected !== "string") return statusCode.call(this, expected);
  const { status } = responseOf(this);
  return this.check(status === expected, () => `have status reason ${show(expected)} but got ${show(status)}`, theResponse);
});
for (const [name, classes] of Object.entries(CLASSES)) {
  addProperty(name, function () {
    statusClass.apply(this, classes);
  });
}
for (const [names, code] of Object.entries(CODES)) {
  addProperty(names, function () {
    statusCode.call(this, code);
  });
}

addProperty("ok", function () {
  if (this.subject instanceof Response) statusCode.call(this, 200);
  else this.check(this.subject, () => "be truthy");
});

const KINDS = { postmanRequest: [Request], postmanResponse: [Response], postmanRequestOrResponse: [Request, Response] };
for (const [name, kinds] of Object.entries(KINDS)) {
  addProperty(name, function () {
    this.check(kinds.some((kind) => this.subject instanceof kind), () => `be a ${name}`);
  });
}

addMethod("header", 2, function (name, ...expected) {
  const { subject } = this;
  this.require(subject instanceof Request || subject instanceof Response, "be a request or a response");
  if (expected.length === 0 || !subject.headers.has(name) || this.not) {
    this.check(subject.headers.has(name), () => `have header with key ${show(name)}`, () => "it");
  } else {
    const claim = () => `be ${show(expected[0])} but got ${show(subject.headers.get(name))}`;
    this.check(subject.headers.get(name) === expected[0], claim, () => `the header ${show(name)}`);
  }
});

function hasBody() {
  this.check(responseOf(this).text() !== "", () => "have content in body", theResponse);
}
addProperty("withBody", hasBody);

addMethod("body", 1, function (...expected) {
  if (expected.length === 0) return hasBody.call(this);
  const text = responseOf(this).text();
  let holds = text === expected[0];
  if (expected[0] instanceof RegExp) holds = expected[0].test(text);
  else if (isObject(expected[0])) holds = isDeepEqual(parsedOrText(text), expected[0]);
  return this.check(holds, () => `be ${show(expected[0])} but got ${show(text)}`, () => "response body");
});

/** The JSON of a response, or else the subject itself. */
function jsonOf({ subject }) {
  if (!(subject instanceof Response)) return { exists: isObject(subject), value: subject };
  try {
    return { exists: true, value: subject.json() };
  } catch {
    return { exists: false };
  }
}

function isJson() {
  if (phase.input.dialect === "postman") responseOf(this);
  this.check(jsonOf(this).exists, () => "be valid JSON", () => "response body");
}
addProperty("json", isJson);

function hasAllOf(value, part) {
  if (!isObject(value) || !isObject(part)) return Object.is(value, part);
  if (Array.isArray(part)) return Array.isArray(value) && part.every((item) => value.some((other) => hasAllOf(other, item)));
  return Object.entries(part).every(([key, member]) => key in value && hasAllOf(value[key], member));
}

addMethod("jsonBody", 2, function (...values) {
  if (values.length === 0) return isJson.call(this);
  const body = jsonOf(this).value;
  const [path, ...expected] = typeof values[0] === "string" ? values : ["", values[0]];
  const { exists, value } = atPath(body, path);
  const subject = () => (path ? `${show(path)} of the response body` : "the response body");
  if (expected.length === 0) return this.check(exists, () => "exist", subject);
  const holds = path ? isDeepEqual(value, expected[0]) : hasAllOf(value, expected[0]);
  return this.check(exists && holds, () => `be ${show(expected[0])} but got ${show(value)}`, subject);
});

addMethod("jsonSchema", 2, function (schema, options) {
  this.require(isObject(schema), "be given a schema");
  const value = this.subject instanceof Response ? this.subject.json() : this.subject;
  const errors = errorsOf(value, schema, options);
  const claim = () => `satisfy schema${this.not ? "" : ` but found following errors: \n${errors.join(", ")}`}`;
  this.check(errors.length === 0, claim, () => "data");
});

for (const name of ["responseTime", "responseSize"]) {
  function equals(...expected) {
    const actual = this.subject;
    if (expected.length > 0) this.check(actual === expected[0], () => `have a ${name} of ${expected[0]} but got ${actual}`, theResponse);
  }
  addChainable(name, name, equals, (state) => (state.subject = responseOf(state)[name]));
}
