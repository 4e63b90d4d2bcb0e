// Naming, showing and comparing values.

/** A longer value is named and not shown, since a secret that is cut in two could no longer be masked. */
const MAX_SHOWN = 300;

export function typeOf(value) {
  if (value === null) return "null";
  if (typeof value !== "object") return typeof value;
  return Object.prototype.toString.call(value).slice("[object ".length, -1).toLowerCase();
}

export function isObject(value) {
  return typeof value === "object" && value !== null;
}

/** A value as a log shows it. */
export function describe(value) {
  if (!isObject(value) || value instanceof Error || value instanceof RegExp) return String(value);
  try {
    return JSON.stringify(value instanceof Set || value instanceof Map ? [...value] : value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/** A value as the message of an assertion shows it. */
export function show(value) {
  if (typeof value === "function") return "the function";
  const text = typeof value === "string" ? `'${value.replaceAll("\r", "\\r").replaceAll("\n", "\\n")}'` : String(describe(value));
  return text.length > MAX_SHOWN ? `the long ${typeOf(value)}` : text;
}

export function enumerableKeys(value) {
  const keys = [];
  for (const key in value) keys.push(key);
  return keys;
}

export function isDeepEqual(one, other, pending = []) {
  if (!isObject(one) || !isObject(other)) return Object.is(one, other);
  if (one === other || pending.some((pair) => pair[0] === one && pair[1] === other)) return true;
  const type = typeOf(one);
  if (type !== typeOf(other)) return false;
  const areEqual = (left, right) => isDeepEqual(left, right, [...pending, [one, other]]);
  switch (type) {
    case "date":
    case "number":
    case "string":
    case "boolean":
      return Object.is(one.valueOf(), other.valueOf());
    case "regexp":
      return String(one) === String(other);
    case "error":
      return false;
    case "array":
      return one.length === other.length && one.every((item, index) => areEqual(item, other[index]));
    case "map":
    case "set":
      return one.size === other.size && [...one].every((item) => [...other].some((twin) => areEqual(item, twin)));
    default: {
      const keys = enumerableKeys(one);
      return keys.length === enumerableKeys(other).length && keys.every((key) => key in other && areEqual(one[key], other[key]));
    }
  }
}

/** Follows a path such as `a.b[0]['c.d']`. A backslash keeps a dot or a bracket in a name. */
export function atPath(root, path) {
  const steps = String(path).matchAll(/\[(\d+)\]|\[["'](.*?)["']\]|((?:\\.|[^.[\]])+)/g);
  let value = root;
  for (const [, index, quoted, name] of steps) {
    const key = index ?? quoted ?? name.replace(/\\(.)/g, "$1");
    if (value === null || value === undefined || !(key in Object(value))) return { exists: false };
    value = value[key];
  }
  return { exists: true, value };
}

/** The value of a JSON text, or else the text itself. */
export function parsedOrText(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
