// The list that Postman has for headers, parameters, cookies and the fields of a form.

import { phase } from "./phase.js";
import { isObject } from "./values.js";

export class PropertyList {
  #ignoresCase;

  /** `given` is a list of `{key, value}`, an object of values, or the lines of headers. */
  constructor(given, ignoresCase = false) {
    this.#ignoresCase = ignoresCase;
    this.members = [];
    this.populate(given);
  }

  #isNamed(member, name) {
    return this.#ignoresCase ? String(member.key).toLowerCase() === String(name).toLowerCase() : member.key === name;
  }

  /** `given` may also be `Name: value` or `name=value`. */
  #memberOf(given, value) {
    if (isObject(given)) return Object.assign(this.#ignoresCase ? new Header() : new Member(), given, { key: given.key ?? given.name });
    // Postman takes a header's value first.
    const isSwapped = this.#ignoresCase && phase.input.dialect === "postman";
    if (value !== undefined) return this.#memberOf(isSwapped ? { key: value, value: given } : { key: given, value });
    const [key, ...rest] = String(given).split(this.#ignoresCase ? ":" : "=");
    return this.#memberOf({ key: key.trim(), value: rest.length > 0 ? rest.join(this.#ignoresCase ? ":" : "=").trim() : null });
  }

  populate(given) {
    let items = given ?? [];
    if (items instanceof PropertyList) items = items.members;
    else if (typeof items === "string") items = items.split(this.#ignoresCase ? /\r?\n/ : "&").filter(Boolean);
    else if (!Array.isArray(items)) items = "key" in items && "value" in items ? [items] : Object.entries(items).map(([key, value]) => ({ key, value }));
    for (const item of items) this.add(item);
  }

  repopulate(given) {
    this.clear();
    this.populate(given);
  }

  add(item, value) {
    if (item !== undefined && item !== null) this.members.push(this.#memberOf(item, value));
  }

  append(item) {
    this.add(item);
  }

  prepend(item) {
    this.members.unshift(this.#memberOf(item));
  }

  insert(item, before) {
    const position = this.indexOf(before);
    this.members.splice(position < 0 ? this.members.length : position, 0, this.#memberOf(item));
  }

  /** Gives whether the item is new. */
  upsert(item, value) {
    const member = this.#memberOf(item, value);
    const existing = this.one(member.key);
    if (existing) Object.assign(existing, { disabled: undefined }, member);
    else this.members.push(member);
    return !existing;
  }

  remove(which, context) {
    const isMeant = (member) => {
      if (typeof which === "function") return which.call(context, member);
      return isObject(which) ? member === which : this.#isNamed(member, which);
    };
    this.members = this.members.filter((member) => !isMeant(member));
  }

  clear() {
    this.members = [];
  }

  one(name) {
    return this.members.findLast((member) => this.#isNamed(member, name));
  }

  get(name) {
    return this.one(name)?.value;
  }

  has(which, ...expected) {
    const name = isObject(which) ? which.key : which;
    return this.members.some((member) => this.#isNamed(member, name) && (expected.length === 0 || member.value === expected[0]));
  }

  indexOf(which) {
    return this.members.findIndex((member) => this.#isNamed(member, isObject(which) ? which.key : which));
  }

  idx(index) {
    return this.members[index];
  }

  count() {
    return this.members.length;
  }

  all() {
    return [...this.members];
  }

  each(visit, context) {
    this.all().forEach(visit, context);
  }

  map(change, context) {
    return this.members.map(change, context);
  }

  reduce(fold, start, context) {
    return this.members.reduce(fold.bind(context), ...(start === undefined ? [] : [start]));
  }

  /** `rule` is a function, or an object whose values the members have to share. */
  filter(rule, context) {
    const fits = (member) => Object.entries(rule).every(([name, value]) => member[name] === value);
    return this.members.filter(typeof rule === "function" ? rule : fits, context);
  }

  find(rule, context) {
    return this.filter(rule, context)[0];
  }

  enabled() {
    return this.members.filter((member) => !member.disabled);
  }

  /** The values of a repeated name become a list. */
  toObject(withoutDisabled, keepsCase = !this.#ignoresCase) {
    const object = {};
    for (const { key, value } of withoutDisabled ? this.enabled() : this.members) {
      const name = keepsCase ? key : String(key).toLowerCase();
      object[name] = Object.hasOwn(object, name) ? [object[name], value].flat() : value;
    }
    return object;
  }

  toJSON() {
    return this.members.map((member) => ({ ...member }));
  }

  toString() {
    if (this.#ignoresCase) return this.enabled().map(({ key, value }) => `${key}: ${value}\n`).join("");
    return this.enabled().map(({ key, value }) => (value === null || value === undefined ? key : `${key}=${value}`)).join("&");
  }

  [Symbol.iterator]() {
    return this.all().values();
  }
}

export class Member {
  constructor(given) {
    if (given !== undefined) this.update(given);
  }

  update(given) {
    Object.assign(this, isObject(given) ? given : { value: given });
  }

  valueOf() {
    return this.value;
  }
}

export class Header extends Member {
  toString() {
    return `${this.key}: ${this.value}`;
  }
}
