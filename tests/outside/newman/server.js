// A server that echoes each request as JSON, and keeps it.
// The query shapes the answer: `status`, `location`, `set-cookie` and `content-type` set those, and `reply` the body.

import { once } from "node:events";
import http from "node:http";
import { buffer } from "node:stream/consumers";

/** What each client adds in its own way. */
const CLIENT_HEADERS = ["accept-encoding", "cache-control", "connection", "content-length", "host", "postman-token", "user-agent"];

/** @typedef {{ method?: string, target?: string, headers: Record<string, unknown>, body: string }} Received */

/** @param {import("node:test").TestContext} test */
export async function startServer(test) {
  /** @type {Received[]} */
  const received = [];
  const server = http.createServer(async (request, response) => {
    const echo = describe(request, await buffer(request));
    received.push(echo);
    const query = new URLSearchParams(request.url?.split("?")[1]);
    response.writeHead(Number(query.get("status") ?? 200), {
      "Content-Type": query.get("content-type") ?? "application/json",
      Location: query.getAll("location"),
      "Set-Cookie": query.getAll("set-cookie"),
    });
    response.end(query.get("reply") ?? JSON.stringify(echo));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}`, takeRequests: () => received.splice(0) };
}

/**
 * A request without what depends on the client or on chance.
 * @param {http.IncomingMessage} request
 * @param {Buffer} body
 * @returns {Received}
 */
function describe(request, body) {
  const boundary = request.headers["content-type"]?.match(/boundary=(.+)/)?.[1];
  const fixed = (/** @type {unknown} */ text) => (boundary ? String(text).replaceAll(boundary, "BOUNDARY") : String(text));
  const headers = Object.entries(request.headers).filter(([name]) => !CLIENT_HEADERS.includes(name));
  return {
    method: request.method,
    target: request.url,
    headers: Object.fromEntries(headers.map(([name, value]) => [name, fixed(value)])),
    body: fixed(body),
  };
}
