// Settings, Workspace Trust, and a machine without the server.

import assert from "node:assert/strict";
import test from "node:test";
import { binary, Sandbox } from "../support/sandbox.js";
import { SETTINGS_FILE } from "./code-server.js";
import { Workbench } from "./workbench.js";

test("a missing server is explained, and settings apply without a reload", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  const code = await Workbench.open(t, sandbox, { settings: { "voiden.serverPath": "~/absent/voiden-ls" } });
  await code.sees(code.notification(`${sandbox.home}/absent/voiden-ls`), /was not found.*cargo install.*voiden\.serverPath/);

  const change = (/** @type {object} */ settings) =>
    sandbox.write(SETTINGS_FILE, JSON.stringify({ ...JSON.parse(sandbox.read(SETTINGS_FILE)), ...settings }));
  change({ "voiden.serverPath": binary });
  await code.sees(code.status, "local");
  change({ "voiden.revealSecrets": true });
  await code.hover("SHOP_PASSWORD", "open-sesame");
});

test("an untrusted workspace is checked, and runs only once it is trusted", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  sandbox.write(".vscode/settings.json", JSON.stringify({ "voiden.serverPath": "./absent" }));
  const settings = { "security.workspace.trust.enabled": true, "security.workspace.trust.startupPrompt": "never" };
  const code = await Workbench.open(t, sandbox, { settings });

  // The workspace's own path is ignored, or there would be no lens.
  await code.lens("Run section").click();
  await code.notification("No request is sent in Restricted Mode").waitFor();
  assert.equal(await code.panel.count(), 0);

  await code.page.getByRole("button", { name: "Manage Workspace Trust" }).click();
  await code.page.getByRole("button", { name: /^Trust\b/ }).first().click();
  await code.notification("absent\" was not found").waitFor();
  sandbox.write(".vscode/settings.json", "{}");
  await code.page.keyboard.press("Escape");
  await code.lens("Run section").click();
  await code.sees(code.panel, "200 OK");
});
