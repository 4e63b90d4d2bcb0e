// The panel that shows responses.

import assert from "node:assert/strict";
import test from "node:test";
import { startAgent } from "../support/agent.js";
import { startApi } from "../support/api.js";
import { Sandbox } from "../support/sandbox.js";
import { patiently, Workbench } from "./workbench.js";

const filePath = "api.void";

test("a JSON value is copied, asserted and captured, and runs are compared", async (t) => {
  const sandbox = new Sandbox(t);
  const { url, requests } = await startApi(sandbox);
  sandbox.write(".voiden/env-private.yaml", "local:\n  variables:\n    KEY: hush-hush-hush\n");
  await sandbox.writeShort(filePath, `### Echo\nGET ${url}/echo\nAuthorization: {{KEY}}\n\n### Broken\nGET ${url}/fail\n`);
  const code = await Workbench.open(t, sandbox, { file: filePath });
  const { page, panel, viewer } = code;
  const copied = (/** @type {string} */ text) => patiently(async () => assert.equal(await page.evaluate("navigator.clipboard.readText()"), text));

  await code.clickLens("Run section", { clickCount: 2 });
  await code.sees(panel, /Echo\s+200 OK\s+\d+ ms · \d+ B[^]*"\{\{KEY\}\}"[^]*"<b>bold<\/b>"/);
  await code.press("Reveal secrets");
  await code.sees(panel, "hush-hush-hush");
  assert.deepEqual(requests, ["GET /echo"]);

  await viewer.getByRole("tree").press("End");
  await code.press("Copy path");
  await copied("body.tags[0]");
  await code.press("Copy value");
  await copied("<b>bold</b>");
  await viewer.getByRole("tree").press("ArrowLeft");
  await viewer.getByRole("tree").press("ArrowLeft");
  await viewer.getByRole("treeitem", { expanded: false }).waitFor();

  await viewer.getByRole("treeitem", { name: "url" }).click();
  await code.press("Assert");
  await code.sees(code.editor, "assertions-table");
  await code.press("Capture");
  const agent = await startAgent(sandbox);
  await patiently(async () => assert.match(JSON.stringify(await agent.call("read_document", { filePath })), /body\.url, [^]*\$res\.body\.url/));

  await code.press("Save body");
  await code.sees(code.picker, filePath);
  await patiently(async () => assert.match(await code.picker.locator("input[type=text]").inputValue(), /response\.json$/));
  await page.keyboard.press("Enter");
  await patiently(() => assert.equal(JSON.parse(sandbox.read("response.json")).url, "/echo"));

  // The next response hides the secret again. An agent's run is among the earlier ones.
  await agent.call("run_request", { filePath, sectionLabel: "Echo" });
  await code.clickLens("Run all");
  await code.sees(panel, /1 of 2 sections passed[^]*Broken 500[^]*Echo 200/);
  await code.press("Echo");
  await code.sees(panel, /count: 3[^]*\{\{KEY\}\}/);
  await viewer.getByRole("tab", { name: "Body" }).press("ArrowRight");
  await code.sees(panel, "content-type: application/json");
  await code.tab("Checks");
  await code.sees(panel, /✓\s+.*body\.url/);
  await code.tab("Runs");
  await code.sees(panel, "by an agent");
  await code.press("Diff");
  await code.sees(page.locator(".monaco-diff-editor"), /"count": 2[^]*"count": 3/);
});

test("large JSON, an image, XML, a page and a stream are shown", async (t) => {
  const sandbox = new Sandbox(t);
  const { url, requests } = await startApi(sandbox);
  const names = ["image", "xml", "page", "huge", "events", "big"];
  await sandbox.writeShort(filePath, names.map((name) => `### ${name}\nGET ${url}/${name}\n`).join("\n"));
  const code = await Workbench.open(t, sandbox, { file: filePath });
  const { panel, viewer } = code;
  const run = async (/** @type {string} */ name) => {
    await code.editor.click();
    await code.goTo(sandbox.lineOf(filePath, `${url}/${name}`));
    await code.page.keyboard.press("Control+Enter");
  };

  await run("image");
  await patiently(async () => assert.equal(await viewer.locator("img").evaluate((/** @type {any} */ it) => it.naturalWidth), 1));
  await run("xml");
  await code.sees(panel, "<order>\n  <item>Tea</item>\n</order>");
  await run("page");
  await code.sees(viewer.frameLocator("iframe").locator("body"), /^A page\s*$/);
  await code.press("Show source");
  await code.sees(panel, "<script>");
  await run("huge");
  await code.sees(panel, /more than is shown here[^]*Save it as a file/);

  await run("events");
  await code.sees(panel, /Running events[^]*first tick/);
  await code.press("Cancel");
  await code.sees(panel, /events\s+200 OK[^]*first tick/);

  await run("big");
  await code.sees(panel, "[100,000]");
  await viewer.getByRole("tree").press("End");
  await code.sees(panel, "Item 99999");
  await viewer.getByLabel("Search").fill("item 54321");
  await viewer.getByLabel("Search").press("Enter");
  await code.sees(panel, /1 of 1[^]*body\.items\[54321\]\.name/);
  await viewer.getByLabel("Filter").fill("body.items[?@.id==7].name");
  await viewer.getByLabel("Filter").press("Enter");
  await code.sees(viewer.getByRole("tree"), /^[^{]*"Item 7"\s*$/);
  assert.deepEqual(requests, names.map((name) => `GET /${name}`));
});
