// The chain behind `expect(value)`, with the grammar of chai. `words.js` and `http_words.js` supply its checks.

import { show } from "./values.js";

const STATE = Symbol("state");
const FILLERS = "to be been is that which and has have with at of same but does still also".split(" ");
const FLAGS = ["not", "deep", "nested", "own", "ordered", "itself"];
/** What promises, JSON and logs look for on any object. */
const PROBES = ["then", "catch", "toJSON", "inspect"];

export class AssertionError extends Error {
  name = "AssertionError";
}

/** What a chain knows so far. Each word gets it as `this`. */
class State {
  constructor(subject, label) {
    this.subject = subject;
    this.label = label;
  }

  fail(message) {
    throw new AssertionError(this.label ? `${this.label}: ${message}` : message);
  }

  /** `claim` gives the words that follow "to". It is a function, since showing values takes time. */
  check(holds, claim, subject = () => show(this.subject)) {
    if (Boolean(holds) === Boolean(this.not)) this.fail(`expected ${subject()} to ${this.not ? "not " : ""}${claim()}`);
  }

  /** For what has to hold even after `not`. */
  require(holds, claim) {
    if (!holds) this.fail(`expected ${show(this.subject)} to ${claim}`);
  }
}

// A misspelt word must not pass as a property that nobody looks at.
const chain = Object.create(
  new Proxy(
    {},
    {
      get(plain, name) {
        if (typeof name === "symbol" || name in plain || PROBES.includes(name)) return plain[name];
        throw new Error(`Invalid Chai property: ${name}`);
      },
    },
  ),
);

/** A word without brackets, such as `.empty`. */
export function addProperty(names, action) {
  for (const name of names.split(" ")) {
    Object.defineProperty(chain, name, {
      configurable: true,
      get() {
        action.call(this[STATE]);
        return this;
      },
    });
  }
}

/** A word with brackets. It has `count` arguments of its own, and a further one labels its failure. */
export function addMethod(names, count, action) {
  for (const name of names.split(" ")) {
    Object.defineProperty(chain, name, {
      configurable: true,
      value(...values) {
        return apply(this, count, action, values);
      },
    });
  }
}

/** A word that is called, as in `.include(1)`, or goes on, as in `.include.members([1])`. Either way, `prepare` runs first. */
export function addChainable(names, flag, action, prepare) {
  for (const name of names.split(" ")) {
    Object.defineProperty(chain, name, {
      get() {
        this[STATE][flag] = true;
        prepare?.(this[STATE]);
        const word = (...values) => apply(this, 1, action, values);
        delete word.length;
        return Object.setPrototypeOf(word, this);
      },
    });
  }
}

function apply(link, count, action, values) {
  const state = link[STATE];
  if (values[count] !== undefined) state.label = values[count];
  action.apply(state, values.slice(0, count));
  return link;
}

addProperty(FILLERS.join(" "), () => {});
for (const flag of FLAGS) {
  addProperty(flag, function () {
    this[flag] = true;
  });
}
addProperty("any", function () {
  this.any = true;
});
addProperty("all", function () {
  this.any = false;
});

export function expect(subject, label) {
  return Object.create(chain, { [STATE]: { value: new State(subject, label) } });
}

expect.fail = (...values) => {
  throw new AssertionError((values.length < 2 ? values[0] : values[2]) ?? "expect.fail()");
};
