// Blocks as text, and what `voiden-ls run` makes of them.

import assert from "node:assert/strict";
import { once } from "node:events";

/** @typedef {import("../support/sandbox.js").Sandbox} Sandbox */

/**
 * @param {string} type
 * @param {object} attrs
 * @param {object[]} [content]
 */
export function block(type, attrs, content) {
  const lines = Object.entries({ type, attrs, content }).filter(([, value]) => value);
  return ["```void", "---", ...lines.map(([key, value]) => `${key}: ${JSON.stringify(value)}`), "---", "```\n\n"].join("\n");
}

/**
 * @param {string} type
 * @param {string[][]} rows
 */
export const table = (type, rows, attrs = {}) => block(type, attrs, [{ type: "table", rows: rows.map((row) => ({ row })) }]);

/** @param {Record<string, string>} rows */
export const options = (rows) => table("options-table", Object.entries(rows));

/** @param {string} token */
export const bearer = (token) => table("auth", [["token", token]], { authType: "bearer" });

/**
 * @param {string} field
 * @param {string} expected
 */
export const expecting = (field, expected) => table("assertions-table", [["", field, "equals", expected]]);

/** @param {unknown} value */
export const json = (value) => block("json_body", { body: JSON.stringify(value) });

export const separator = block("request-separator", { label: "Next" });

/**
 * Gives the last section's result, with its body parsed.
 * @param {Sandbox} sandbox
 * @param {string} text
 * @param {string[]} flags
 */
export async function run(sandbox, text, ...flags) {
  sandbox.write("test.void", text);
  const output = await sandbox.run("voiden-ls", ["run", "test.void", "--json", ...flags]).catch((error) => {
    if (error.code !== 1) throw error;
    return error.stdout;
  });
  const result = JSON.parse(output).requests.at(-1);
  return { ...result, body: result.body?.startsWith("{") ? JSON.parse(result.body) : result.body };
}

/** @type {typeof run} */
export async function passes(sandbox, text, ...flags) {
  const result = await run(sandbox, text, ...flags);
  assert.ok(result.success, JSON.stringify(result, null, 2));
  return result;
}

/**
 * @param {Sandbox} sandbox
 * @param {string} text
 * @param {RegExp} reason
 * @param {string[]} flags
 */
export async function fails(sandbox, text, reason, ...flags) {
  const result = await run(sandbox, text, ...flags);
  assert.equal(result.success, false, JSON.stringify(result, null, 2));
  assert.match(result.error ?? `status ${result.status}`, reason);
  return result;
}

/** @param {{ body: { events: { data: unknown }[] } }} result */
export const dataOf = (result) => result.body.events.map((event) => event.data);

/**
 * Listens on loopback until the test ends. `drop` cuts every connection.
 * @param {Sandbox} sandbox
 * @param {import("node:net").Server} server
 */
export async function listen(sandbox, server) {
  /** @type {import("node:net").Socket[]} */
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const drop = () => sockets.forEach((socket) => socket.destroy());
  sandbox.defer(() => (drop(), server.close()));
  return { host: `127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`, drop };
}

/**
 * A self-signed certificate for 127.0.0.1.
 * @param {Sandbox} sandbox
 */
export async function certificate(sandbox) {
  const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"];
  await sandbox.run("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject, "-keyout", "key", "-out", "cert"]);
  return { key: Buffer.from(sandbox.read("key")), cert: Buffer.from(sandbox.read("cert")) };
}
