import assert from "node:assert/strict";
import http from "node:http";
import https from "node:https";
import { test } from "node:test";
import { WebSocketServer } from "ws";
import { Sandbox } from "../support/sandbox.js";
import { bearer, block, certificate, dataOf, expecting, fails, json, listen, options, passes } from "./support.js";

/** @param {string} url */
const request = (url) => block("socket-request", {}, [{ type: "smethod", content: "WS" }, { type: "surl", content: url }]);

/** @type {Record<string, (socket: import("ws").WebSocket) => void>} */
const BEHAVIOURS = {
  "/echo": (socket) => socket.on("message", (data) => socket.send(String(data))),
  "/mixed": (socket) => {
    socket.ping();
    socket.on("pong", () => {
      socket.send(Buffer.from([0, 255]));
      socket.send("in ", { fin: false });
      socket.send("parts");
      socket.close(1000, "done");
    });
  },
  "/endless": (socket) => {
    const timer = setInterval(() => socket.send("tick"), 5);
    socket.on("close", () => clearInterval(timer));
  },
  "/drop": (socket) => socket.send("last", () => socket.terminate()),
  "/kick": (socket) => socket.close(4403, "not you"),
  "/huge": (socket) => socket.send("x".repeat(17 << 20)),
};

/**
 * @param {Sandbox} sandbox
 * @param {http.Server | https.Server} server
 */
async function serve(sandbox, server = http.createServer()) {
  /** @type {Promise<number>[]} */
  const closeCodes = [];
  /** @type {import("ws").VerifyClientCallbackSync} */
  const verifyClient = ({ req }) => req.headers.authorization !== "Bearer wrong-token";
  new WebSocketServer({ server, verifyClient }).on("connection", (socket, { url }) => {
    closeCodes.push(new Promise((resolve) => socket.on("close", resolve).on("error", resolve)));
    BEHAVIOURS[url ?? ""](socket);
  });
  return { ...(await listen(sandbox, server)), closeCodes };
}

test("frames go out in order, and each connection is closed properly", async (t) => {
  const sandbox = new Sandbox(t);
  const { host, closeCodes } = await serve(sandbox);
  const frames = json({ n: 1 }) + block("xml_body", { body: "<two/>" }) + options({ max_events: "2" });
  assert.deepEqual(dataOf(await passes(sandbox, request(`ws://${host}/echo`) + frames)), [{ n: 1 }, "<two/>"]);
  assert.equal((await passes(sandbox, request(`ws://${host}/echo`))).body.connected, true);
  assert.deepEqual(await Promise.all(closeCodes), [1000, 1000]);
});

test("pings, binary and fragmented frames, and the server's own close", async (t) => {
  const sandbox = new Sandbox(t);
  const { host, closeCodes } = await serve(sandbox);
  const { body } = await passes(sandbox, request(`ws://${host}/mixed`) + options({ duration: "60s" }));
  assert.deepEqual(body.events, [{ data: "AP8=", binary: true }, { data: "in parts" }]);
  assert.deepEqual([body.endedBy, body.close], ["server", { code: 1000, reason: "done" }]);
  assert.deepEqual(await Promise.all(closeCodes), [1000]);
});

test("large frames in both directions do not wait for each other", async (t) => {
  const sandbox = new Sandbox(t);
  const { host } = await serve(sandbox);
  const frames = json("x".repeat(100_000)).repeat(3) + options({ max_events: "3", duration: "60s" });
  assert.equal((await passes(sandbox, request(`ws://${host}/echo`) + frames)).body.events.length, 3);
});

test("refusal, a drop, too much, and a stream that never ends", async (t) => {
  const sandbox = new Sandbox(t);
  const { host } = await serve(sandbox);
  const waiting = (/** @type {string} */ path) => request(`ws://${host}${path}`) + options({ duration: "60s" });
  await fails(sandbox, waiting("/echo") + bearer("wrong-token"), /status 401/);
  await fails(sandbox, waiting("/kick"), /code 4403 not you/);
  await passes(sandbox, waiting("/kick") + expecting("body.close.code", "4403"));
  assert.deepEqual(dataOf(await fails(sandbox, waiting("/drop"), /broke off/)), ["last"]);
  await fails(sandbox, waiting("/huge"), /limit of 16 MiB/);
  assert.equal((await passes(sandbox, waiting("/endless"))).body.events.length, 100);
  const timed = await passes(sandbox, request(`ws://${host}/endless`) + options({ duration: "300ms", max_events: "0" }));
  assert.equal(timed.body.endedBy, "duration");
});

test("wss takes the TLS settings of HTTP", async (t) => {
  const sandbox = new Sandbox(t);
  const { host } = await serve(sandbox, https.createServer(await certificate(sandbox)));
  await fails(sandbox, request(`wss://${host}/echo`), /TLS with/);
  const result = await passes(sandbox, request(`wss://${host}/echo`) + options({ disable_tls_verification: "true" }));
  assert.deepEqual([result.protocol, result.url], ["wss", `wss://${host}/echo`]);
});
