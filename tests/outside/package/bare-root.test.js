// The Linux program needs nothing of the system that it runs on.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { startApi } from "../support/api.js";
import { binary, Sandbox } from "../support/sandbox.js";

test("the program runs a request in a root that has no library, and a name service that it cannot load", async (t) => {
  const sandbox = new Sandbox(t);
  const api = await startApi(sandbox);
  fs.copyFileSync(binary, sandbox.path("voiden-ls"));
  sandbox.write("etc/hosts", "127.0.0.1 shop.test\n");
  sandbox.write("etc/nsswitch.conf", "hosts: foreign [UNAVAIL=return] files\n");
  await sandbox.writeShort("a.void", `GET ${api.url.replace("127.0.0.1", "shop.test")}/orders\n?? status equals 200\n`);
  const asRoot = process.getuid?.() === 0 ? [] : ["--map-root-user"];
  // Each container has the devices, of which the program reads `/dev/urandom`.
  const script = "mkdir dev && mount --rbind /dev dev && HOME=/home exec unshare --root . /voiden-ls run /a.void";
  const printed = await sandbox.run("unshare", [...asRoot, "--mount", "sh", "-c", script]);
  assert.match(printed, /1 passed/);
  assert.deepEqual(api.requests, ["GET /orders"]);
});
