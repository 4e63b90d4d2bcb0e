// Reading, running and recording a file.

import assert from "node:assert/strict";
import test from "node:test";
import { startAgent } from "../support/agent.js";
import { Sandbox } from "../support/sandbox.js";
import { patiently, Workbench } from "./workbench.js";

test("open, diagnostic, run, hover and record", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  const code = await Workbench.open(t, sandbox);
  const { page, editor, panel } = code;
  const problems = page.locator('[id="status.problems"]');

  // Only the extension's grammar tells a block's type from the value of another key.
  const colourOf = (/** @type {string} */ text) => editor.getByText(text, { exact: true }).first().getAttribute("class");
  await patiently(async () => assert.notEqual(await colourOf("request-separator"), await colourOf("POST")));

  await code.goTo(sandbox.lineOf("orders.void", "/login"));
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.insertText("/{{MISSING}}");
  await code.sees(problems, /0\s+1/);
  await code.hover("MISSING", "undefined-variable");
  await code.command("File: Revert File");
  await code.sees(problems, /0\s+0/);

  await code.goTo(1);
  await code.clickLens("Run section");
  await code.sees(panel, /Log in\s+200 OK/);
  await code.tab("Request");
  await code.lens(/Run section · 200 OK/).waitFor();
  await code.sees(panel, "{{SHOP_PASSWORD}}");
  await code.hover("SHOP_USER", "env-public.yaml");

  await code.clickLens("Record result");
  await page.locator(".tab.dirty", { hasText: "orders.void" }).waitFor();
  await code.command("File: Save");
  await patiently(() => assert.match(sandbox.read("orders.void"), /type: response\n[^]*200[^]*label: Create an order/));
  assert.doesNotMatch(sandbox.read("orders.void"), /open-sesame/);

  // An agent's record reaches the open file too.
  await code.goTo(sandbox.lineOf("orders.void", "[Created, status"));
  const agent = await startAgent(sandbox);
  const section = { filePath: "orders.void", sectionLabel: "Create an order" };
  await agent.call("run_request", section);
  await agent.call("write_result", section);
  await code.sees(editor, "type: response");

  await code.press("Open as document");
  await code.document.click();
  await page.keyboard.type("x");
  await code.sees(page.locator(".monaco-editor-overlaymessage"), "read-only");
});

test("keys and commands act on the section under the cursor", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  const code = await Workbench.open(t, sandbox);
  const { page, editor, panel } = code;

  await code.goTo(sandbox.lineOf("orders.void", "Green tea"));
  await page.keyboard.press("Control+Shift+Enter");
  await code.sees(panel, /3 of 3 sections passed[^]*Log in 200 OK/);
  await page.keyboard.press("Control+Enter");
  // The second order, in the same tab, and the cursor has not left the file.
  await code.sees(panel, "9007199254740994");
  assert.equal(await page.locator(".tabs-container .tab").count(), 2);
  assert.match((await editor.getAttribute("class")) ?? "", /\bfocused\b/);

  await code.command("Voiden: Copy Section as curl");
  await patiently(async () => assert.match(await page.evaluate("navigator.clipboard.readText()"), /^curl [^]*\/orders/));

  await code.goTo(1);
  await code.command("Voiden: Fold All Blocks");
  const summaries = `[...document.querySelectorAll(".view-line span")].map((it) => getComputedStyle(it, "::after").content).join()`;
  await patiently(async () => assert.match(await page.evaluate(summaries), /POST .*\/login/));
});

test("a request with a header, a body and an assertion is written by completion, and runs", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  sandbox.write("new.void", "");
  const code = await Workbench.open(t, sandbox, { file: "new.void" });
  const { keyboard } = code.page;

  await code.editor.click();
  await code.complete("post", "post");
  // A word of the file must not be suggested, or Tab would take it.
  for (const text of ["Sign me", "login"]) {
    await code.typeAndPause(text);
    await keyboard.press("Tab");
  }
  await code.complete("Auth", "Authorization");
  await keyboard.press("Tab");
  await code.complete("{{SHOP_U", "SHOP_USER");
  await keyboard.press("Tab");
  // The first quote has to replace the placeholder, not surround it.
  await keyboard.type('"user": "ada", "password": "open-sesame"');
  await keyboard.press("Control+Enter");

  await code.sees(code.panel, /✓\s*Sign me\s+200 OK[^]*1\/1/);
  await code.tab("Request");
  await code.sees(code.panel, '"user": "ada"');
  await code.sees(code.panel, "Authorization:");
});
