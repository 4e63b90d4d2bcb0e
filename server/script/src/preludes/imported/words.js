// The checks of chai's `expect`.

import { addChainable, addMethod, addProperty } from "./expect.js";
import { atPath, isDeepEqual, isObject, show, typeOf } from "./values.js";

const STATES = {
  true: (value) => value === true,
  false: (value) => value === false,
  null: (value) => value === null,
  undefined: (value) => value === undefined,
  NaN: (value) => Number.isNaN(value),
  finite: (value) => Number.isFinite(value),
  extensible: (value) => Object.isExtensible(value),
  sealed: (value) => Object.isSealed(value),
  frozen: (value) => Object.isFrozen(value),
  arguments: (value) => typeOf(value) === "arguments",
};
for (const [name, holds] of Object.entries(STATES)) {
  addProperty(name, function () {
    this.check(holds(this.subject), () => `be ${name}`);
  });
}

addProperty("exist exists", function () {
  this.check(this.subject !== null && this.subject !== undefined, () => "exist");
});

addProperty("empty", function () {
  const { subject } = this;
  this.require(isObject(subject) || typeof subject === "string", "be a string, a list or an object");
  const size = ["map", "set"].includes(typeOf(subject)) ? subject.size : Object.keys(subject).length;
  this.check(size === 0, () => "be empty");
});

addChainable("a an", "hasArticle", function (type) {
  this.check(typeOf(this.subject) === type.toLowerCase(), () => `be ${/^[aeiou]/i.test(type) ? "an" : "a"} ${type}`);
});

addMethod("instanceof instanceOf", 1, function (type) {
  this.check(this.subject instanceof type, () => `be an instance of ${type.name}`);
});

function comparison(state) {
  return state.deep ? (one, other) => isDeepEqual(one, other) : (one, other) => one === other;
}

function equal(expected) {
  this.check(comparison(this)(this.subject, expected), () => `${this.deep ? "deeply " : ""}equal ${show(expected)}`);
}
addMethod("equal equals eq", 1, equal);
addMethod("eql eqls", 1, function (expected) {
  this.check(isDeepEqual(this.subject, expected), () => `deeply equal ${show(expected)}`);
});

function lengthOf(state) {
  const { subject } = state;
  if (["map", "set"].includes(typeOf(subject))) return subject.size;
  state.require(subject !== null && subject !== undefined && "length" in Object(subject), "have a length");
  return subject.length;
}

addChainable("length lengthOf", "isLength", function (expected) {
  const length = lengthOf(this);
  // eslint-disable-next-line eqeqeq -- chai takes a length that is given as text
  this.check(length == expected, () => `have a length of ${expected} but got ${length}`);
});

/** Adds a word that compares a number, a date or a length with its bounds. */
function addBounded(names, words, count, holds) {
  addMethod(names, count, function (...bounds) {
    const actual = this.isLength ? lengthOf(this) : this.subject;
    const type = typeOf(actual);
    this.require(type === "number" || type === "date", "be a number or a date");
    if (bounds.length < count || bounds.some((bound) => typeOf(bound) !== type)) {
      this.fail(`the argument to ${names.split(" ")[0]} must be a ${type}`);
    }
    const claim = () => `${this.isLength ? "have a length" : "be"} ${words} ${bounds.map(show).join("..")}`;
    this.check(holds(actual, ...bounds), claim);
  });
}
addBounded("above gt greaterThan", "above", 1, (value, bound) => value > bound);
addBounded("least gte greaterThanOrEqual", "at least", 1, (value, bound) => value >= bound);
addBounded("below lt lessThan", "below", 1, (value, bound) => value < bound);
addBounded("most lte lessThanOrEqual", "at most", 1, (value, bound) => value <= bound);
addBounded("within", "within", 2, (value, least, most) => value >= least && value <= most);

addMethod("closeTo approximately", 2, function (expected, delta) {
  this.require([this.subject, expected, delta].every((value) => typeof value === "number"), "be compared with numbers");
  this.check(Math.abs(this.subject - expected) <= delta, () => `be close to ${expected} +/- ${delta}`);
});

function member(state, name) {
  const { subject } = state;
  if (state.nested) return atPath(subject, name);
  return { exists: state.own ? Object.hasOwn(Object(subject), name) : name in Object(subject), value: subject[name] };
}

function property(name, ...expected) {
  this.require(this.subject !== null && this.subject !== undefined, "be neither null nor undefined");
  const { exists, value } = member(this, name);
  if (expected.length === 0 || (!exists && !this.not)) {
    this.check(exists, () => `have property ${show(name)}`);
  } else {
    const claim = () => `have property ${show(name)} of ${show(expected[0])}, but got ${show(value)}`;
    this.check(exists && comparison(this)(value, expected[0]), claim);
  }
  this.subject = value;
}
addMethod("property", 2, property);
addMethod("ownProperty haveOwnProperty", 2, function (...values) {
  this.own = true;
  property.apply(this, values);
});

addMethod("ownPropertyDescriptor haveOwnPropertyDescriptor", 2, function (name, expected) {
  const descriptor = Object.getOwnPropertyDescriptor(Object(this.subject), name);
  const holds = isObject(expected) ? isDeepEqual(descriptor, expected) : descriptor;
  this.check(holds, () => `have that descriptor for ${show(name)}`);
  this.subject = descriptor;
});

addChainable("include includes contain contains", "includes", function (part) {
  const { subject } = this;
  const isSame = comparison(this);
  let holds;
  if (typeof subject === "string") {
    holds = subject.indexOf(part) >= 0;
  } else if (["array", "set", "map"].includes(typeOf(subject))) {
    holds = [...subject.values()].some((item) => isSame(item, part));
  } else {
    this.require(isObject(subject) && isObject(part), `be something in which ${show(part)} can be looked for`);
    holds = Object.entries(part).every(([name, expected]) => {
      const { exists, value } = member(this, name);
      return exists && isSame(value, expected);
    });
  }
  this.check(holds, () => `${this.deep ? "deep " : ""}include ${show(part)}`);
});

addMethod("match matches", 1, function (pattern) {
  this.check(pattern.exec(this.subject), () => `match ${pattern}`);
});

addMethod("string", 1, function (part) {
  this.require(typeof this.subject === "string", "be a string");
  this.check(this.subject.includes(part), () => `contain ${show(part)}`);
});

addMethod("keys key", Infinity, function (...given) {
  const { subject } = this;
  const isCollection = ["map", "set"].includes(typeOf(subject));
  let expected = given;
  if (Array.isArray(given[0])) expected = given[0];
  else if (isObject(given[0]) && !isCollection) expected = Object.keys(given[0]);
  if (expected.length === 0) this.fail("keys required");
  const actual = isCollection ? [...subject.keys()] : Object.keys(subject);
  const isThere = (key) => actual.some((other) => comparison(this)(other, isCollection ? key : String(key)));
  const holds = this.any ? expected.some(isThere) : expected.every(isThere) && (this.includes || expected.length === actual.length);
  this.check(holds, () => `${this.includes ? "contain" : "have"} ${this.any ? "any of the keys" : "keys"} ${show(expected)}`);
});

addMethod("members", 1, function (expected) {
  this.require(Array.isArray(this.subject) && Array.isArray(expected), "be a list that is compared with a list");
  const isSame = comparison(this);
  const unmatched = [...this.subject];
  const isMatched = (item, index) => {
    if (this.ordered) return index < unmatched.length && isSame(unmatched[index], item);
    const position = unmatched.findIndex((other) => isSame(other, item));
    if (position >= 0 && !this.includes) unmatched.splice(position, 1);
    return position >= 0;
  };
  const holds = (this.includes || expected.length === this.subject.length) && expected.every(isMatched);
  const claim = this.includes ? "be a superset of" : "have the same members as";
  this.check(holds, () => `${claim} ${show(expected)}${this.ordered ? ", in that order" : ""}`);
});

addMethod("oneOf", 1, function (choices) {
  if (!Array.isArray(choices)) this.fail(`expected ${show(choices)} to be an array`);
  const fits = (choice) => (this.includes ? this.subject.indexOf(choice) >= 0 : comparison(this)(this.subject, choice));
  this.check(choices.some(fits), () => `${this.includes ? "contain" : "be"} one of ${show(choices)}`);
});

addMethod("satisfy satisfies", 1, function (holds) {
  this.check(holds(this.subject), () => "satisfy the function");
});

addMethod("respondTo respondsTo", 1, function (name) {
  const holder = typeof this.subject === "function" && !this.itself ? this.subject.prototype : this.subject;
  this.check(typeof holder[name] === "function", () => `respond to ${show(name)}`);
});

addMethod("throw throws Throw", 2, function (...marks) {
  this.require(typeof this.subject === "function", "be a function");
  const thrown = [];
  try {
    this.subject.call(undefined);
  } catch (error) {
    thrown.push(error);
  }
  const message = String(thrown[0]?.message ?? thrown[0]);
  const fits = (mark) => {
    if (typeof mark === "function") return thrown[0] instanceof mark;
    if (typeof mark === "string") return message.includes(mark);
    return mark instanceof RegExp ? mark.test(message) : !mark || thrown[0] === mark;
  };
  const claim = () => `throw${marks.length > 0 ? " that error" : ""}${thrown.length > 0 ? `, but it threw ${show(message)}` : ""}`;
  this.check(thrown.length > 0 && marks.every(fits), claim);
  this.subject = thrown[0];
});

/** Adds a word about what calling the subject does to a value. */
function addChange(names, holds) {
  addMethod(names, 2, function (holder, name) {
    const read = () => (name === undefined ? holder() : holder[name]);
    const before = read();
    this.subject.call(undefined);
    this.difference = Math.abs(read() - before);
    this.check(holds(before, read()), () => `${names.split(" ")[0]} the value`);
  });
}
addChange("change changes", (before, after) => before !== after);
addChange("increase increases", (before, after) => after > before);
addChange("decrease decreases", (before, after) => after < before);
addMethod("by", 1, function (amount) {
  this.check(this.difference === Math.abs(amount), () => `change the value by ${amount}`);
});
