// Settings, Workspace Trust, and a machine without the server.

import assert from "node:assert/strict";
import test from "node:test";
import { binary, Sandbox } from "../support/sandbox.js";
import { BRIEFLY, patiently, Workbench } from "./workbench.js";

const SETTINGS = ".vscode/settings.json";

test("a missing server is explained, and settings apply without a reload", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  sandbox.write(SETTINGS, JSON.stringify({ "voiden.serverPath": "~/absent/voiden-ls" }));
  const code = await Workbench.open(t, sandbox);
  await code.sees(code.notification(`${sandbox.home}/absent/voiden-ls`), /was not found.*cargo install.*voiden\.serverPath/);

  // VS Code misses a write that comes before its watcher has started.
  await patiently(async () => {
    sandbox.write(SETTINGS, JSON.stringify({ "voiden.serverPath": binary }));
    await code.status.getByText("local").waitFor(BRIEFLY);
  });
  sandbox.write(SETTINGS, JSON.stringify({ "voiden.serverPath": binary, "voiden.revealSecrets": true }));
  await code.hover("SHOP_PASSWORD", "open-sesame");
});

test("an untrusted workspace is checked, and runs only once it is trusted", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  sandbox.write(SETTINGS, JSON.stringify({ "voiden.serverPath": "./absent" }));
  const settings = { "security.workspace.trust.enabled": true, "security.workspace.trust.startupPrompt": "never" };
  const code = await Workbench.open(t, sandbox, { settings });

  // The workspace's own path is ignored, or there would be no lens.
  await code.clickLens("Run section");
  await code.notification("No request is sent in Restricted Mode").waitFor();
  assert.equal(await code.page.locator("iframe.webview").count(), 0);

  await code.page.getByRole("button", { name: "Manage Workspace Trust" }).click();
  await code.page.getByRole("button", { name: /^Trust\b/ }).first().click();
  await code.notification('absent" was not found').waitFor();
  await code.page.getByRole("button", { name: "Close Modal Editor" }).click();
  sandbox.write(SETTINGS, "{}");
  await code.sees(code.status, "local");
  await code.clickLens("Run section");
  await code.sees(code.panel, "200 OK");
});
