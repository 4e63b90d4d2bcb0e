// `assert`, with the calls of chai's and of Node's. Each stands for a chain of `expect`.

import { AssertionError, expect } from "./expect.js";
import { show } from "./values.js";
import "./words.js";
import "./http_words.js";

export function assert(value, message) {
  if (!value) throw new AssertionError(message ?? `expected ${show(value)} to be truthy`);
}

/** The names of a call and of its negation, its words, and how many arguments the last of them takes. */
const CALLS = [
  ["ok isOk", "notOk isNotOk", "ok", 0],
  ["isTrue", "isNotTrue", "true", 0],
  ["isFalse", "isNotFalse", "false", 0],
  ["isNull", "isNotNull", "null", 0],
  ["isUndefined", "isDefined", "undefined", 0],
  ["isNaN", "isNotNaN", "NaN", 0],
  ["exists", "notExists", "exist", 0],
  ["isEmpty", "isNotEmpty", "empty", 0],
  ["strictEqual", "notStrictEqual", "equal", 1],
  ["deepEqual deepStrictEqual", "notDeepEqual notDeepStrictEqual", "eql", 1],
  ["isAbove", "", "above", 1],
  ["isAtLeast", "", "least", 1],
  ["isBelow", "", "below", 1],
  ["isAtMost", "", "most", 1],
  ["typeOf", "notTypeOf", "a", 1],
  ["instanceOf", "notInstanceOf", "instanceOf", 1],
  ["include", "notInclude", "include", 1],
  ["deepInclude", "notDeepInclude", "deep include", 1],
  ["match", "notMatch doesNotMatch", "match", 1],
  ["property", "notProperty", "property", 1],
  ["propertyVal", "notPropertyVal", "property", 2],
  ["nestedProperty", "notNestedProperty", "nested property", 1],
  ["lengthOf", "", "lengthOf", 1],
  ["hasAllKeys", "doesNotHaveAllKeys", "keys", 1],
  ["containsAllKeys", "", "include keys", 1],
  ["sameMembers", "notSameMembers", "members", 1],
  ["sameDeepMembers", "notSameDeepMembers", "deep members", 1],
  ["includeMembers", "notIncludeMembers", "include members", 1],
  ["oneOf", "", "oneOf", 1],
  ["closeTo approximately", "", "closeTo", 2],
  ["throws", "doesNotThrow", "throw", 2],
];

function callOf(words, count) {
  return (subject, ...values) => {
    let link = expect(subject, values[count]);
    for (const word of count === 0 ? words : words.slice(0, -1)) link = link[word];
    if (count > 0) link[words.at(-1)](...values.slice(0, count));
  };
}

for (const [names, negations, words, count] of CALLS) {
  for (const name of names.split(" ")) assert[name] = callOf(words.split(" "), count);
  for (const name of negations.split(" ").filter(Boolean)) assert[name] = callOf(["not", ...words.split(" ")], count);
}
for (const type of ["Array", "Boolean", "Function", "Number", "Object", "String"]) {
  assert[`is${type}`] = (subject, message) => assert.typeOf(subject, type, message);
  assert[`isNot${type}`] = (subject, message) => assert.notTypeOf(subject, type, message);
}
// eslint-disable-next-line eqeqeq -- it is defined so
assert.equal = (one, other, message) => assert(one == other, message ?? `expected ${show(one)} to equal ${show(other)}`);
// eslint-disable-next-line eqeqeq -- it is defined so
assert.notEqual = (one, other, message) => assert(one != other, message ?? `expected ${show(one)} to not equal ${show(other)}`);
assert.fail = expect.fail;
