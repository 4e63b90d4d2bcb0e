// From an empty folder to a response, and what is typed or pasted after that.

import assert from "node:assert/strict";
import test from "node:test";
import { startApi } from "../support/api.js";
import { Sandbox } from "../support/sandbox.js";
import { patiently, Workbench } from "./workbench.js";

test("an empty folder gets a request and an environment, and a pasted curl runs as itself", async (t) => {
  const sandbox = new Sandbox(t);
  const { url, requests } = await startApi(sandbox);
  const code = await Workbench.open(t, sandbox, { file: "" });
  const { page, panel } = code;

  await code.command("Welcome: Open Walkthrough...");
  await code.pick("Get Started with Voiden");
  await page.getByRole("button", { name: "New Request" }).click();
  await code.answer("A URL, a method and a URL", `POST ${url}/orders`);
  await code.sees(panel, /POST \/orders\s+200 OK/);

  await code.editor.click();
  await page.keyboard.press("Control+End");
  await code.paste(`\ncurl ${url}/pasted \\\n  -H 'X-One: 1'`);
  await code.lens("Run as a new section").waitFor();
  await page.keyboard.press("Control+Enter");
  await code.sees(panel, '"/pasted"');

  await code.status.click();
  await code.pick("New environment…");
  await code.answer("Its name", "dev");
  await code.answer("Where the API is", url);
  await page.locator(".tab", { hasText: "env-public.yaml" }).waitFor();

  await code.command("Voiden: New File");
  code.editor = page.locator('.editor-instance .monaco-editor[data-uri^="untitled:"]');
  await code.lens("New request").waitFor();
  await code.typeAndPause("GET {{BASE_URL}}/typed");
  await code.clickLens("Run as a new section");
  await code.sees(panel, '"/typed"');
  assert.deepEqual(requests, ["POST /orders", "GET /pasted", "GET /typed"]);
});

test("bodies and scripts behave as their languages, and prose stays prose", async (t) => {
  const sandbox = new Sandbox(t);
  const { url } = await startApi(sandbox);
  sandbox.write(".voiden/env-public.yaml", "local:\n  variables:\n    TOKEN: abc\n");
  await sandbox.writeShort("api.void", `### Send\nPOST ${url}/echo\n\n{\n  "old": 1\n}\n\n> {%\nconst one = 1;\nconst two = 2;\n%}\n`);
  const code = await Workbench.open(t, sandbox, { file: "api.void" });
  const { page, editor } = code;
  const { keyboard } = page;
  const problems = page.locator('[id="status.problems"]');
  const saved = (/** @type {RegExp} */ pattern) =>
    patiently(async () => {
      await keyboard.press("Control+S");
      assert.match(sandbox.read("api.void"), pattern);
    });

  await code.goTo(sandbox.lineOf("api.void", "const one"));
  // VS Code knows a line's language once it has loaded the grammar, and then a keyword is a token of its own.
  await editor.locator(".view-line").getByText("const", { exact: true }).first().waitFor();
  await code.typeAndPause(" voiden.");
  await code.sees(page.locator(".suggest-widget.visible"), "response");
  await keyboard.press("Escape");
  await code.sees(problems, /1\s+0/);
  await keyboard.press("Control+/");
  await code.sees(editor, "// const one");
  await code.sees(problems, /0\s+0/);

  await code.goTo(sandbox.lineOf("api.void", '"old"') - 1);
  for (const key of ["Home", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+End"]) await keyboard.press(key);
  await code.paste('{\n  "item": "Tea",\n  "sizes": [1.50,2]\n}');
  await saved(/body: \|-\n {4}\{\n {6}"item": "Tea",\n {6}"sizes": \[1\.50,2\]\n {4}\}\n---/);
  await keyboard.press("ArrowUp");
  await keyboard.press("ArrowUp");
  await keyboard.press("Control+/");
  await code.sees(editor, '// "item"');
  await code.command("Format Document");
  await saved(/\/\/ "item": "Tea",\n +"sizes": \[\n +1\.50,/);

  await keyboard.press("Control+End");
  await code.typeAndPause("\nAuth");
  await keyboard.press("Enter");
  await keyboard.press("Enter");
  await code.complete("auth", "auth");
  await code.typeAndPause("");
  await keyboard.press("Tab");
  await keyboard.press("Tab");
  await code.complete("{{TOK", "TOKEN");
  await keyboard.press("Control+Enter");
  await code.sees(code.panel, '"Bearer ***"');
  await saved(/\nAuth\n\n```void[^]*\{\{TOKEN\}\}"/);
});

test("a description completes a body, opens at its line, and counts before it is saved", async (t) => {
  const sandbox = new Sandbox(t);
  const schema = "{ content: { application/json: { schema: { properties: { size: { enum: [small, large] } } } } } }";
  sandbox.write("api.yaml", `openapi: 3.1.0\npaths:\n  /orders:\n    post:\n      requestBody: ${schema}\n`);
  await sandbox.writeShort("api.void", "@openapi api.yaml\nPOST http://127.0.0.1/orders\n\n{\n}\n");
  const code = await Workbench.open(t, sandbox, { file: "api.void" });
  const [{ keyboard }, problems] = [code.page, code.page.locator('[id="status.problems"]')];

  await code.lens("Run section").waitFor();
  await code.goTo(sandbox.lineOf("api.void", "body: |") + 1);
  await code.complete('"si', "size");
  await code.complete("la", "large");
  await code.sees(code.editor, '{"size": "large"');
  await code.sees(problems, /0\s+0/);

  await keyboard.press("F12");
  await code.page.locator(".tab.active", { hasText: "api.yaml" }).waitFor();
  await code.sees(code.page.locator('[id="status.editor.selection"]'), "Ln 5,");
  await code.page.locator('.monaco-editor.focused[data-uri$="api.yaml"]').waitFor();
  await code.typeAndPause("x");
  await code.sees(problems, /0\s+1/);
  await code.command("File: Revert File");
  await code.sees(problems, /0\s+0/);
});
