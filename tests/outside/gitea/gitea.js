// A Gitea of one test's own: offline, on loopback, with one user.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { eventually } from "../support/eventually.js";

/** @typedef {import("../support/sandbox.js").Sandbox} Sandbox */

const execute = promisify(execFile);

/** Gitea refuses to run as root. */
const NOBODY = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

async function freePort() {
  const server = net.createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {net.AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

/** @param {number} port */
const settings = (port) => `
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`;

/**
 * Runs until the sandbox's test ends.
 * @param {Sandbox} sandbox
 * @param {string} login
 */
export async function startGitea(sandbox, login) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "gitea-"));
  sandbox.defer(() => fs.rmSync(folder, { recursive: true, maxRetries: 5 }));
  const [program, config] = [path.join(folder, "gitea"), path.join(folder, "app.ini")];
  const port = await freePort();
  // A copy, since the tools may lie in a folder that only root can enter.
  fs.copyFileSync((await sandbox.run("sh", ["-c", "command -v gitea"])).trim(), program);
  fs.writeFileSync(config, settings(port));
  if (NOBODY) for (const owned of [folder, program, config]) fs.chownSync(owned, NOBODY.uid, NOBODY.gid);

  const options = { ...NOBODY, cwd: folder, env: { HOME: folder, PATH: process.env.PATH } };
  const common = ["--work-path", folder, "--config", config];
  const password = randomUUID();
  const user = ["--username", login, "--password", password, "--email", `${login}@example.test`];
  await execute(program, [...common, "migrate"], options);
  await execute(program, [...common, "admin", "user", "create", ...user, "--must-change-password=false"], options);

  const server = spawn(program, [...common, "web"], { ...options, stdio: ["ignore", "inherit", "inherit"] });
  const exited = once(server, "exit");
  sandbox.defer(() => server.kill("SIGKILL") && exited);

  const url = `http://127.0.0.1:${port}`;
  const headers = { Authorization: `Basic ${btoa(`${login}:${password}`)}`, "Content-Type": "application/json" };
  /**
   * A request as the user, without `voiden-ls`.
   * @param {string} method
   * @param {string} route
   * @param {object} [json]
   */
  async function send(method, route, json) {
    const response = await fetch(`${url}/api/v1${route}`, { method, headers, body: JSON.stringify(json) });
    assert.ok(response.ok, `${method} ${route}: ${response.status}`);
    return response.json();
  }
  /** @param {string} route */
  const namesAt = async (route) => /** @type {{ name: string }[]} */ (await send("GET", route)).map((item) => item.name);
  /** What the user owns, asked without `voiden-ls`. */
  const holdings = async () => ({ repos: await namesAt("/user/repos"), tokens: await namesAt(`/users/${login}/tokens`) });

  await eventually(holdings);
  return { url, password, holdings, send };
}
