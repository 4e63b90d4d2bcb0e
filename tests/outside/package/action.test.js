// The action installs the archive from a loopback server that is laid out as GitHub's releases are.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";
import { REPOSITORY, runAction } from "../ci-examples/action.js";
import { checkout, Sandbox } from "../support/sandbox.js";
import { dist, pathWithoutProgram, version } from "./release.js";

test("the action installs its release, and no archive that is missing or damaged", async (t) => {
  const sandbox = new Sandbox(t);
  fs.cpSync(path.join(checkout, "examples"), sandbox.root, { recursive: true });
  const archive = fs.readdirSync(dist).find((name) => name.endsWith(".tar.gz")) ?? "";
  const release = `/${REPOSITORY}/releases/download/v${version}`;
  /** @type {Map<string, string | Buffer>} */
  const files = new Map();
  const server = http.createServer(({ url = "" }, response) => response.writeHead(files.has(url) ? 200 : 404).end(files.get(url)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  sandbox.defer(() => server.close().closeAllConnections());
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const job = { PATH: pathWithoutProgram, GITHUB_SERVER_URL: `http://127.0.0.1:${port}` };
  const run = () => runAction(sandbox, { paths: "orders.void" }, job);

  assert.match((await run()).output, /::error::.*SHA256SUMS could not be downloaded/);

  files.set(`${release}/SHA256SUMS`, await sandbox.run("env", ["--chdir", dist, "sha256sum", archive]));
  files.set(`${release}/${archive}`, "damaged");
  const damaged = await run();
  assert.equal(damaged.code, 2);
  assert.match(damaged.output, /does not have the checksum/);

  files.set(`${release}/${archive}`, fs.readFileSync(path.join(dist, archive)));
  const { code, output, PATH } = await run();
  assert.equal(code, 0, output);
  assert.match(output, /1 file checked/);
  assert.equal(await sandbox.run("env", [`PATH=${PATH}`, "voiden-ls", "--version"]), `voiden-ls ${version}\n`);
});
