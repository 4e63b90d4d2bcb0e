// Short ways to write the parts of a Postman collection.

/** @typedef {{ before?: string, after?: string }} Scripts */

/**
 * Rows of keys and values. A key that starts with `~` is disabled.
 * @param {Record<string, unknown>} values
 */
export function rows(values) {
  return Object.entries(values).map(([key, value]) => ({ key: key.replace(/^~/, ""), value, disabled: key.startsWith("~") }));
}

/**
 * @param {string} type
 * @param {Record<string, string>} values
 */
export function auth(type, values = {}) {
  return { type, [type]: rows(values) };
}

/**
 * @param {string} text
 * @param {string} [language]
 */
export function raw(text, language) {
  return { mode: "raw", raw: text, options: { raw: { language } } };
}

/** @param {Scripts} scripts */
function events({ before, after }) {
  return Object.entries({ prerequest: before, test: after }).flatMap(([listen, source]) =>
    source ? [{ listen, script: { exec: source.split("\n") } }] : [],
  );
}

/**
 * @param {string} line The method and the target, as in `GET /orders`. It is also the default name.
 * @param {Scripts & { name?: string, settings?: object } & Record<string, unknown>} more The rest goes into `request`.
 */
export function request(line, { name = line, before, after, settings, ...rest } = {}) {
  const [method, ...target] = line.split(" ");
  return {
    name,
    event: events({ before, after }),
    protocolProfileBehavior: settings,
    request: { method, url: `{{base}}${target.join(" ")}`, ...rest },
  };
}

/**
 * @param {string} name
 * @param {object[]} item
 * @param {Scripts & Record<string, unknown>} more
 */
export function folder(name, item, { before, after, ...rest } = {}) {
  return { name, item, event: events({ before, after }), ...rest };
}

/**
 * A script with one test for each line of `statements`, which is also its name.
 * @param {string} statements
 */
export function testEach(statements) {
  const lines = statements.trim().split(/\s*\n\s*/);
  return lines.map((line) => `pm.test(${JSON.stringify(line)}, () => { ${line}; });`).join("\n");
}

/**
 * A target that makes the server answer in a certain way.
 * @param {string} path
 * @param {Record<string, string>} answer See server.js.
 */
export function answering(path, answer) {
  return `${path}?${Object.entries(answer).map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("&")}`;
}
