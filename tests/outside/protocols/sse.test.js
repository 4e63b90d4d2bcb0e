import assert from "node:assert/strict";
import http from "node:http";
import { test } from "node:test";
import zlib from "node:zlib";
import { Sandbox } from "../support/sandbox.js";
import { block, dataOf, fails, listen, options, passes } from "./support.js";

const COMPRESSORS = { gzip: zlib.createGzip, deflate: zlib.createDeflate, br: zlib.createBrotliCompress };

for (const [encoding, compress] of Object.entries(COMPRESSORS)) {
  test(`events in ${encoding} arrive while the stream is open, and stay if it drops`, async (t) => {
    const sandbox = new Sandbox(t);
    const server = http.createServer((request, response) => {
      response.writeHead(200, { "Content-Type": "text/event-stream", "Content-Encoding": encoding });
      const stream = compress();
      stream.pipe(response);
      stream.write("data: 1\n\ndata: 2\n\n");
      stream.flush(() => request.url === "/drop" && setTimeout(() => response.destroy(), 100));
    });
    const { host } = await listen(sandbox, server);
    const get = (/** @type {string} */ path) => block("request", {}, [{ type: "url", content: host + path }]);
    assert.deepEqual(dataOf(await passes(sandbox, get("/") + options({ max_events: "2" }))), [1, 2]);
    assert.deepEqual(dataOf(await fails(sandbox, get("/drop"), /broke off/)), [1, 2]);
  });
}
