// A project with one tool, the API behind it, and `publish --http`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import { createInterface } from "node:readline";

/** @typedef {import("../support/sandbox.js").Sandbox} Sandbox */

export const PUBLISH = ["publish", "--scheduler-interval-minutes", "0.002"];

/**
 * Gives the server's address.
 * @param {Sandbox} sandbox
 * @param {http.RequestListener} answer
 */
export async function listen(sandbox, answer) {
  const server = http.createServer(answer);
  await once(server.listen(0, "127.0.0.1"), "listening");
  sandbox.defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}

/**
 * Writes the tool `get_order`. Its API answers with the `status` of the returned object.
 * @param {Sandbox} sandbox
 */
export async function startProject(sandbox) {
  const api = { status: 200 };
  const address = await listen(sandbox, ({ url }, response) => response.writeHead(api.status).end(url));
  const id = { name: "id", binds: "id", type: "integer", required: true, testValue: "1" };
  const content = [
    { type: "toolparams", attrs: { rows: [id] } },
    { type: "toolverifies", attrs: { rows: [{ role: "happy-path", cadence: "200ms" }] } },
  ];
  const blocks = [
    { type: "request", content: [{ type: "url", content: `${address}/orders/{{id}}` }] },
    { type: "tool", attrs: { name: "get_order" }, content },
  ];
  sandbox.write("orders.void", blocks.map((block) => "```void\n---\n" + JSON.stringify(block) + "\n---\n```\n").join("\n"));
  return api;
}

/**
 * Gives the server's address, and the approval secret if it has printed one.
 * @param {Sandbox} sandbox
 * @param {string[]} flags
 */
export async function startPublisher(sandbox, flags = []) {
  const child = spawn("voiden-ls", [...PUBLISH, "--http", "--port", "0", ...flags], { cwd: sandbox.root, env: sandbox.env });
  const exited = once(child, "exit");
  sandbox.defer(() => child.kill() && exited);
  let log = "";
  for await (const line of createInterface(child.stderr)) {
    log += `${line}\n`;
    const url = line.match(/ at (http:\S+)/)?.[1];
    if (url) return { url: new URL(url), secret: log.match(/Approval secret: (\S+)/)?.[1] ?? "" };
  }
  throw new Error(log);
}
