// An API with a body of every kind, which notes what it is asked.

import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const PAGE = `<h1>A page</h1><img src="/fetched"><script>document.body.append("It ran"); fetch("/fetched")</script>`;

/** About 10 MB. */
function manyItems() {
  const item = (/** @type {unknown} */ _, /** @type {number} */ id) => ({ id, name: `Item ${id}`, note: "x".repeat(58) });
  return JSON.stringify({ items: Array.from({ length: 100_000 }, item) });
}

/** @type {Record<string, () => [string, string | Buffer]>} */
const BODIES = {
  "/big": () => ["application/json", manyItems()],
  "/huge": () => ["text/plain", "x".repeat(33 << 20)],
  "/image": () => ["image/png", Buffer.from(PIXEL, "base64")],
  "/page": () => ["text/html", PAGE],
  "/xml": () => ["application/xml", "<order><item>Tea</item></order>"],
};

/**
 * `/hold` never answers, `/events` never ends and `/fail` is a 500. Any other path echoes its request.
 * @param {import("./sandbox.js").Sandbox} sandbox
 */
export async function startApi(sandbox) {
  /** @type {string[]} Each as `METHOD /path`. */
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const { method, url = "", headers } = request;
    const count = requests.push(`${method} ${url}`);
    const sent = await text(request);
    if (url === "/hold") return;
    if (url === "/events") return void response.writeHead(200, { "content-type": "text/event-stream" }).write("data: first tick\n\n");
    const echo = JSON.stringify({ count, url, authorization: headers.authorization, sent, tags: ["<b>bold</b>"] });
    const [type, body] = BODIES[url]?.() ?? ["application/json", echo];
    response.writeHead(url === "/fail" ? 500 : 200, { "content-type": type }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  sandbox.defer(() => server.close().closeAllConnections());
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}`, requests };
}
