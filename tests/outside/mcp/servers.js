// An API to call, and `mcp serve --http`.

import { once } from "node:events";
import http from "node:http";
import { createInterface } from "node:readline";

/**
 * Makes an order on `POST /orders`, and knows it at `/orders/41`. Gives its address.
 * @param {import("../support/sandbox.js").Sandbox} sandbox
 */
export async function startApi(sandbox) {
  const server = http.createServer(({ method, url }, response) => {
    const statuses = new Map([["POST /orders", 201], ["GET /orders/41", 200]]);
    response.writeHead(statuses.get(`${method} ${url}`) ?? 404, { "Content-Type": "application/json" }).end('{"id":41}');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  sandbox.defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}

/** @param {import("../support/sandbox.js").Sandbox} sandbox */
export async function startHttpServer(sandbox) {
  const { stdout } = sandbox.start("voiden-ls", ["mcp", "serve", "--http", "--port", "0"]);
  const [line] = await once(createInterface(stdout), "line");
  return line.slice(line.indexOf("http://"));
}
