// The short form, in the extension's own file system.

import assert from "node:assert/strict";
import test from "node:test";
import { startAgent } from "../support/agent.js";
import { Sandbox } from "../support/sandbox.js";
import { patiently, Workbench } from "./workbench.js";

const filePath = "orders.void";

test("the short form: open, edit, diagnostic, run, record and save", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  const saved = sandbox.read(filePath);
  const lines = (await sandbox.run("voiden-ls", ["show", filePath])).split("\n");
  const code = await Workbench.open(t, sandbox, { settings: { "voiden.shortByDefault": true } });
  const { page, panel } = code;
  const editor = (code.editor = page.locator('.editor-instance .monaco-editor[data-uri^="voiden-short:"]'));
  const [problems, unsaved] = [page.locator('[id="status.problems"]'), page.locator(".tab.dirty")];
  await code.sees(editor, "### Log in");

  // The body is JSON, where a key and a value differ.
  const colourOf = (/** @type {string} */ text) => editor.getByText(text).first().getAttribute("class");
  await patiently(async () => assert.notEqual(await colourOf('"item"'), await colourOf('"Green')));

  await code.goTo(lines.findIndex((line) => line.endsWith("/login")) + 1);
  await page.keyboard.insertText("?from=short\n@optoin retry 1");
  await code.sees(problems, /1\s+0/);
  await code.command("File: Save");
  await code.notification("cannot be applied").waitFor();
  assert.equal(sandbox.read(filePath), saved);
  await code.command("Notifications: Clear All Notifications");
  await code.command("Delete Line");
  await code.sees(problems, /0\s+0/);

  await code.clickLens("Run section");
  await code.sees(panel, /Log in\s+200 OK/);
  // The outcome moves the lenses beside it.
  await code.lens(/Run section · 200 OK/).waitFor();
  await code.clickLens("Record result");
  await code.sees(editor, "@record 200 OK");
  await code.command("File: Save");
  await patiently(() => assert.match(sandbox.read(filePath), /\/login\?from=short"[^]*type: response\n/));

  // An agent's record goes to the disk, and appears here as no unsaved edit.
  const [agent, section] = [await startAgent(sandbox), { filePath, sectionLabel: "Create an order" }];
  await agent.call("run_request", section);
  await agent.call("write_result", section);
  await code.sees(editor, "@record 201");
  await unsaved.waitFor({ state: "hidden" });

  await code.clickLens("Open source");
  await code.sees(page.locator('.editor-instance .monaco-editor[data-uri$=".void"]'), "request-separator");
  await code.command("Voiden: Switch Between Source and Short Form");
  await code.sees(editor, "### Log in");
});
