// code-server with the packaged extension, and Chromium to show it. Neither reaches beyond this machine.

import { spawn } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { checkout } from "../support/sandbox.js";

/** Long enough for VS Code to start on a busy machine. A shorter time in the environment shows a failure sooner. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 240_000);

const DAY_MS = 86_400_000;

const QUIET_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "remote.autoForwardPorts": false,
  "security.workspace.trust.enabled": false,
  "telemetry.telemetryLevel": "off",
  "workbench.enableExperiments": false,
  // A tooltip that opens under a resting mouse stays, and takes the clicks on what it covers.
  "workbench.hover.delay": DAY_MS,
  "workbench.hover.reducedDelay": DAY_MS,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/**
 * Gives a page that shows `file` in the sandbox's project, or no file if that is empty.
 * @param {import("../support/sandbox.js").Sandbox} sandbox
 * @param {string} file
 * @param {Record<string, unknown>} settings
 */
export async function openInCodeServer(sandbox, file, settings) {
  const password = randomUUID();
  sandbox.write("../home/data/User/settings.json", JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
  // Extensions get the PATH of a login shell.
  sandbox.write("../home/.profile", `export PATH='${sandbox.env.PATH}'\n`);
  const starting = /** @type {const} */ ([startCodeServer(sandbox, password), startChromium(sandbox)]);
  // If one fails, the other still has to arrive, so that the sandbox can stop it.
  await Promise.allSettled(starting);
  const [address, page] = await Promise.all(starting);

  await page.request.post(`${address}/login`, { form: { password } });
  const payload = JSON.stringify(file ? [["openFile", `vscode-remote://${new URL(address).host}${sandbox.path(file)}`]] : []);
  await page.goto(`${address}/?${new URLSearchParams({ folder: sandbox.root, payload })}`);
  // Some tooltips open without a delay. The editor's own hovers are elsewhere in the page, and still show.
  await page.addStyleTag({ content: ".context-view:has(.workbench-hover) { display: none !important; }" });
  return page;
}

/** @param {import("../support/sandbox.js").Sandbox} sandbox */
async function startChromium(sandbox) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    env: sandbox.env,
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  sandbox.defer(() => browser.close());
  const page = await browser.newPage({
    // Compressing VS Code's scripts takes longer than sending them.
    extraHTTPHeaders: { "accept-encoding": "identity" },
    viewport: { width: 1400, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
  });
  page.setDefaultTimeout(PATIENCE_MS);
  return page;
}

/**
 * @param {import("../support/sandbox.js").Sandbox} sandbox
 * @param {string} password
 */
async function startCodeServer(sandbox, password) {
  const folders = ["--user-data-dir", `${sandbox.home}/data`, "--extensions-dir", `${sandbox.home}/extensions`];
  const command = ["EXTENSIONS_GALLERY={}", "code-server", "--disable-telemetry", "--disable-update-check", ...folders];
  // A plain password would be checked with Argon2 on every request, which costs more than all the rest of a test.
  const hash = createHash("sha256").update(password).digest("hex");
  sandbox.write("../home/.config/code-server/config.yaml", `bind-addr: 127.0.0.1:0\nhashed-password: "${hash}"\n`);
  await sandbox.run("env", [...command, "--install-extension", path.join(checkout, "editors/vscode/voiden-ls.vsix")]);

  // A process group, since the extension host would outlive its server. The timeout ends it after an interrupted test.
  const serve = [...command, "--disable-proxy", "--idle-timeout-seconds", "600"];
  const server = spawn("env", serve, { env: sandbox.env, detached: true, stdio: "pipe" });
  const exited = once(server, "exit");
  sandbox.defer(() => server.pid && process.kill(-server.pid, "SIGKILL") && exited);
  server.stderr.resume();
  for await (const line of createInterface(server.stdout)) {
    const address = line.match(/listening on (http:\/\/127\.0\.0\.1:\d+)/)?.[1];
    if (!address) continue;
    server.stdout.resume();
    return address;
  }
  throw new Error("code-server ended without naming its address");
}
