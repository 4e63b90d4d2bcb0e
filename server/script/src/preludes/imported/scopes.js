// The variables of a phase, by scope. The names and their order are those of `Scope` in the model.

const STRONGEST_FIRST = ["runtime", "request", "local", "data", "environment", "collection", "globals", "system"];
/** Starts the names that an import has added to the collection. */
const MOVED_SECRET = "SECRET_";
/** How often a text is searched again for references that values have brought in. */
const MAX_ROUNDS = 20;

export class Scopes {
  #values = new Map();

  constructor(given) {
    /** Each as `[scope, name]` for one that is unset, or else with its value. */
    this.changes = [];
    for (const scope of STRONGEST_FIRST) this.#values.set(scope, new Map(Object.entries(given[scope] ?? {})));
  }

  /** The strongest scope that has this name. */
  holderOf(name) {
    return STRONGEST_FIRST.find((scope) => this.has(scope, name));
  }

  has(scope, name) {
    return this.#values.get(scope)?.has(String(name)) ?? false;
  }

  get(scope, name) {
    return this.#values.get(scope)?.get(String(name));
  }

  set(scope, name, value) {
    this.#values.get(scope).set(String(name), value);
    // What JSON cannot hold is null. An object is read when the scripts have ended, so a later change to it counts.
    this.changes.push([scope, String(name), JSON.stringify(value) === undefined ? null : value]);
  }

  unset(scope, name) {
    if (this.#values.get(scope).delete(String(name))) this.changes.push([scope, String(name)]);
  }

  clear(scope) {
    for (const name of Object.keys(this.toObject(scope))) this.unset(scope, name);
  }

  toObject(scope) {
    return Object.fromEntries([...this.#values.get(scope)].filter(([name]) => scope !== "collection" || !name.startsWith(MOVED_SECRET)));
  }

  /** All but the operating system's, each with its strongest value. */
  merged() {
    const weakestFirst = STRONGEST_FIRST.filter((scope) => scope !== "system").reverse();
    return Object.assign({}, ...weakestFirst.map((scope) => this.toObject(scope)));
  }
}

/** Fills in `{{name}}` in a text, or in each text of an object. A name for which `valueOf` has nothing stays. */
export function fillIn(template, valueOf) {
  if (Array.isArray(template)) return template.map((item) => fillIn(item, valueOf));
  if (typeof template === "object" && template !== null) {
    return Object.fromEntries(Object.entries(template).map(([key, member]) => [key, fillIn(member, valueOf)]));
  }
  if (typeof template !== "string") return template;
  let text = template;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const filled = text.replace(/\{\{(\$faker\..*?\)|[^{}]*)\}\}/g, (reference, name) => {
      const value = valueOf(name);
      return value === undefined ? reference : String(value);
    });
    if (filled === text) break;
    text = filled;
  }
  return text;
}
