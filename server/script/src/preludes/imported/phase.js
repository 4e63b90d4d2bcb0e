// One turn of scripts, before a request or after its response: what they wait for, and what they have done.

import { Scopes } from "./scopes.js";
import { describe } from "./values.js";

/** Thrown to end a script that has asked for that. It is no error. */
export const HALT = Object.freeze({ message: "the script has ended itself" });

class Phase {
  #call;
  #fileName = "";
  #timers = new Map();
  #lastTimer = 0;
  #requests = [];
  #hasEnded = false;

  constructor(input, body, call) {
    this.input = input;
    this.body = body;
    this.#call = call;
    this.scopes = new Scopes(input.variables);
    /** Gives the request as the scripts have left it. It stays unset if they never looked at it. */
    this.editedRequest = undefined;
    this.report = { tests: [], logs: [], errors: [], isSkipped: false, hasReadStatus: false };
  }

  /** Asks the host, and throws if it refuses. */
  ask(question) {
    const { value, error } = JSON.parse(this.#call(toJson(question)));
    if (error !== undefined) throw new Error(error);
    return value;
  }

  beginScript(index, fileName) {
    this.script = index;
    this.#fileName = fileName;
    this.#hasEnded = false;
  }

  /** The innermost line of the present script in an error's stack. */
  #lineOf(error) {
    const stack = typeof error?.stack === "string" ? error.stack : "";
    const start = stack.indexOf(`${this.#fileName}:`);
    return start < 0 ? undefined : parseInt(stack.slice(start + this.#fileName.length + 1), 10);
  }

  log(level, values) {
    this.report.logs.push({ level, message: values.map(describe).join(" ") });
  }

  #addError(error) {
    // With no memory left for an error object, QuickJS throws `null`.
    const message = error === null ? "the script ran out of memory, or threw null" : describe(error);
    if (this.report.errors.some((earlier) => earlier.message === message)) return;
    this.report.errors.push({ message, script: this.script, line: this.#lineOf(error) });
  }

  /** Ends the script. */
  fail(error) {
    if (error !== HALT && !this.#hasEnded) this.#addError(error);
    this.#hasEnded = true;
  }

  /** Throws, and fails the section even if the script catches that, since it would pass without what it lacks. */
  refuse(message) {
    const error = new Error(message);
    this.#addError(error);
    throw error;
  }

  /** Adds a test's entry, and gives the function that settles it. */
  beginTest(name) {
    const entry = { name: String(name), error: "the test never finished", script: this.script };
    this.report.tests.push(entry);
    let isSettled = false;
    const start = new Error();
    return (...errors) => {
      if (isSettled) return;
      isSettled = true;
      entry.error = errors.length > 0 ? String(errors[0]?.message ?? describe(errors[0])) : undefined;
      entry.line = this.#lineOf(errors[0]) ?? this.#lineOf(start);
    };
  }

  /** Runs a test, which may take a callback or give a promise. */
  test(name, body) {
    const settle = this.beginTest(name);
    const reject = (error) => (error === HALT ? settle() : settle(error));
    try {
      if (typeof body !== "function") return settle();
      const result = body((error) => (error ? settle(error) : settle()));
      if (typeof result?.then === "function") return result.then(() => body.length > 0 || settle(), reject);
      if (body.length === 0) settle();
    } catch (error) {
      reject(error);
      if (error === HALT) throw error;
    }
    return undefined;
  }

  skipTest(name) {
    this.log("info", [`the test "${name}" is skipped`]);
  }

  /** Names the section to run next, or with `null` ends the run. */
  goTo(name) {
    if (name === undefined) delete this.report.next;
    else this.report.next = name === null ? "end" : { section: String(name) };
  }

  addTimer(callback, delay, values, repeats) {
    if (typeof callback !== "function") return undefined;
    const milliseconds = Math.max(Number(delay) || 0, 0);
    const timer = { run: () => callback(...values), due: Date.now() + milliseconds };
    if (repeats) timer.interval = Math.max(milliseconds, 1);
    this.#timers.set(++this.#lastTimer, timer);
    return this.#lastTimer;
  }

  removeTimer(id) {
    this.#timers.delete(id);
  }

  /** Sends a request once the running code has returned. */
  send(request, callback) {
    this.#requests.push({ request, callback });
  }

  step() {
    if (this.#hasEnded) return false;
    try {
      return this.#sendNext() || this.#fireNext();
    } catch (error) {
      this.fail(error);
      return false;
    }
  }

  #sendNext() {
    if (this.#requests.length === 0) return false;
    const { request, callback } = this.#requests.shift();
    const { response, failure } = this.ask({ send: request });
    callback(failure === undefined ? null : new Error(failure), response);
    return true;
  }

  #fireNext() {
    let id;
    for (const [other, { due }] of this.#timers) {
      if (id === undefined || due < this.#timers.get(id).due) id = other;
    }
    if (id === undefined) return false;
    const timer = this.#timers.get(id);
    if (timer.due > Date.now()) this.ask({ wait: Math.ceil(timer.due - Date.now()) });
    if (timer.interval) timer.due = Date.now() + timer.interval;
    else this.#timers.delete(id);
    timer.run();
    return true;
  }

  /** After a response the other scripts still run. Before a request, nothing is going to be sent. */
  endScript() {
    this.#timers.clear();
    this.#requests = [];
    return !this.report.isSkipped && (this.input.response !== null || this.report.errors.length === 0);
  }

  finish() {
    try {
      if (this.input.response === null) this.report.request = this.editedRequest?.();
    } catch (error) {
      this.#addError(error);
    }
    return toJson({ ...this.report, changes: this.scopes.changes });
  }
}

/** JSON without the half characters that `slice` can leave behind, which UTF-8 cannot hold. */
function toJson(value) {
  return JSON.stringify(value, (_, member) => (typeof member === "string" ? member.toWellFormed() : member));
}

/** @type {Phase} The one under way. Functions that an earlier script has left behind reach it through this name. */
export let phase;

export function beginPhase(input, body, call) {
  phase = new Phase(input, body, call);
}

/** A function that fails the section by this name. */
export function unsupported(name) {
  return function () {
    phase.refuse(`\`${name}\` is not supported`);
  };
}

/** Defines a property that gets its value when it is first read, unless one is assigned before. */
export function defineLazily(object, name, make) {
  const set = (value) => Object.defineProperty(object, name, { value, writable: true, configurable: true, enumerable: true });
  const get = () => set(make())[name];
  Object.defineProperty(object, name, { get, set, configurable: true, enumerable: true });
}
