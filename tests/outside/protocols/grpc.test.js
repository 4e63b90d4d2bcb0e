import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { ReflectionService } from "@grpc/reflection";
import assert from "node:assert/strict";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";
import { Sandbox } from "../support/sandbox.js";
import { bearer, block, certificate, dataOf, expecting, fails, json, listen, options, passes, table } from "./support.js";

/** @typedef {{ item_name?: string, count?: string | number }} Item */

const protos = path.join(import.meta.dirname, "protos");
const definition = loadSync(["shop/v1/stock.proto", "bare.proto"], { includeDirs: [protos], keepCase: true, longs: String });
const STOCK = { filePath: "protos/shop/v1/stock.proto", packageName: "shop.v1", selectedService: "Stock" };

/** @param {() => void} drop */
const stock = (drop) => ({
  /** @type {grpc.handleUnaryCall<Item, Item>} */
  Get(call, answer) {
    const name = call.request.item_name;
    const trailers = new grpc.Metadata();
    trailers.set("x-seen", [...call.metadata.get("authorization"), ...call.metadata.get("x-shop")].join(" "));
    trailers.set("x-has-deadline", String(call.getDeadline() !== Infinity));
    if (name === "missing") answer({ code: grpc.status.NOT_FOUND, details: "no such item: é" });
    else if (name !== "slow") answer(null, call.request, trailers);
  },
  /** @type {grpc.handleServerStreamingCall<Item, Item>} */
  Watch(call) {
    call.write({ count: 1 });
    const name = call.request.item_name;
    if (name === "drop") setTimeout(drop, 200);
    else if (name === "fail") call.emit("error", { code: grpc.status.ABORTED, details: "gone" });
    else if (name !== "endless") call.end();
    else {
      const timer = setInterval(() => call.write({ count: 2 }), 5);
      call.on("cancelled", () => clearInterval(timer));
    }
  },
  /** @type {grpc.handleClientStreamingCall<Item, Item>} */
  Total(call, answer) {
    let count = 0;
    call.on("data", (item) => (count += Number(item.count))).on("end", () => answer(null, { count }));
  },
  /** @type {grpc.handleBidiStreamingCall<Item, Item>} */
  Mirror(call) {
    call.on("data", (item) => call.write(item)).on("end", () => call.end());
  },
});

/** @param {import("node:test").TestContext} t */
async function serve(t, { reflects = false, isSecure = false } = {}) {
  const sandbox = new Sandbox(t);
  fs.cpSync(protos, sandbox.path("protos"), { recursive: true });
  const server = new grpc.Server();
  const pair = isSecure && (await certificate(sandbox));
  const credentials = pair
    ? grpc.ServerCredentials.createSsl(null, [{ private_key: pair.key, cert_chain: pair.cert }])
    : grpc.ServerCredentials.createInsecure();
  const injector = server.createConnectionInjector(credentials);
  const { host, drop } = await listen(sandbox, net.createServer((socket) => injector.injectConnection(socket)));
  server.addService(/** @type {grpc.ServiceDefinition} */ (definition["shop.v1.Stock"]), stock(drop));
  /** @type {grpc.handleUnaryCall<object, object>} */
  const Say = (call, answer) => answer(null, call.request);
  server.addService(/** @type {grpc.ServiceDefinition} */ (definition.Bare), { Say });
  if (reflects) new ReflectionService(definition).addToServer(server);
  sandbox.defer(() => server.forceShutdown());
  sandbox.write(".env", `URL=${isSecure ? "grpcs" : "grpc"}://${host}\nSHOP=north\n`);
  return sandbox;
}

/** @param {object} attrs */
const request = (attrs) =>
  block("socket-request", {}, [{ type: "smethod", content: "GRPC" }, { type: "surl", content: "{{URL}}" }, { type: "proto", attrs }]);

/**
 * @param {string} selectedMethod
 * @param {unknown} message
 * @param {object} [proto]
 */
const call = (selectedMethod, message, proto = STOCK) => request({ ...proto, selectedMethod }) + json(message);

test("a unary call carries its message, metadata and deadline, and shows its trailers", async (t) => {
  const sandbox = await serve(t);
  const item = { item_name: "pen", count: "9007199254740993", state: "LOW", seen: "2026-01-02T03:04:05Z", price: 1.5 };
  const text = call("Get", item) + table("headers-table", [["X-Shop", "{{SHOP}}"]]) + bearer("right-token");
  const { body, statusText, responseHeaders: headers } = await passes(sandbox, text, "--show-secrets");
  assert.deepEqual([body, statusText], [item, "OK"]);
  assert.deepEqual([headers["x-seen"], headers["x-has-deadline"], headers["grpc-status"]], ["Bearer right-token north", "true", "0"]);
});

test("the three kinds of stream", async (t) => {
  const sandbox = await serve(t);
  const two = [{ count: 2 }, { count: 3 }];
  await passes(sandbox, call("Watch", {}) + expecting("body.events[0].data.count", "1") + expecting("body.endedBy", "server"));
  await passes(sandbox, call("Total", two) + expecting("body.count", "5"));
  await passes(sandbox, call("Mirror", two) + expecting("body.events[1].data.count", "3"));
});

test("a file without a package, the older attribute names, and no call at all", async (t) => {
  const sandbox = await serve(t);
  const older = request({ protoFilePath: "protos/bare.proto", service: "Bare", method: "Say" });
  assert.deepEqual((await passes(sandbox, older + json({ text: "hi" }))).body, { text: "hi" });
  assert.equal((await passes(sandbox, request({}))).body.connected, true);
});

test("server reflection stands in for the file", async (t) => {
  const [sandbox, silent] = [await serve(t, { reflects: true }), await serve(t)];
  const text = call("Get", { count: 4 }, { selectedService: "Stock" });
  assert.equal((await passes(sandbox, text)).body.count, "4");
  await fails(sandbox, call("Get", {}, { selectedService: "Stocks" }), /no service `Stocks`.*shop.v1.Stock/);
  await fails(silent, text, /reflection .* is not offered/);
});

test("refusal, a deadline, a drop, and a stream that never ends", async (t) => {
  const sandbox = await serve(t);
  const missing = call("Get", { item_name: "missing" });
  const { body, status } = await fails(sandbox, missing, /5 NOT_FOUND: no such item: é/);
  assert.deepEqual([status, body.code, body.details], [404, 5, "no such item: é"]);
  for (const [field, value] of [["body.code", "5"], ["statusText", "NOT_FOUND"], ["status", "404"], ["header.grpc-status", "5"]]) {
    await passes(sandbox, missing + expecting(field, value));
  }
  await fails(sandbox, call("Get", { item_name: "slow" }) + options({ timeout: "300ms" }), /timed out/);
  assert.equal(dataOf(await fails(sandbox, call("Watch", { item_name: "fail" }), /ABORTED: gone/)).length, 1);
  assert.equal(dataOf(await fails(sandbox, call("Watch", { item_name: "drop" }), /broke off/)).length, 1);
  const endless = await passes(sandbox, call("Watch", { item_name: "endless" }) + options({ max_events: "4" }));
  assert.deepEqual([dataOf(endless).length, endless.body.endedBy], [4, "max_events"]);
});

test("the scheme decides on TLS, whatever the port", async (t) => {
  const sandbox = await serve(t, { isSecure: true });
  await fails(sandbox, call("Get", {}), /TLS with/);
  assert.equal((await passes(sandbox, call("Get", {}) + options({ disable_tls_verification: "true" }))).protocol, "grpcs");
});
