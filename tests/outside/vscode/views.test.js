// The status bar and the Testing view.

import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { startApi } from "../support/api.js";
import { Sandbox } from "../support/sandbox.js";
import { patiently, Workbench } from "./workbench.js";

const ENVIRONMENTS = ".voiden/env-public.yaml";

test("the status bar shows the environment, and picks another", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  const code = await Workbench.open(t, sandbox);
  await code.sees(code.status, "local");

  // With two, neither is selected unasked.
  const local = sandbox.read(ENVIRONMENTS);
  const staging = local.replace("local:", "staging:").replace('"demo"', '"stage-user"');
  sandbox.write(ENVIRONMENTS, `${local}${staging}    SHOP_PASSWORD: "open-sesame"\n`);
  await code.sees(code.status, "No environment");

  await code.status.click();
  await code.pick("staging");
  await code.sees(code.status, "staging");
  await code.lens("Environment: staging").waitFor();
  await code.command("Voiden: Run Section");
  // The lens gets the outcome although the editor loses the focus at once.
  await code.tab("Request");
  await code.lens(/Run section · 200 OK/).waitFor();
  await code.sees(code.panel, '"user": "stage-user"');

  // What passed in one environment has not been tried in another.
  const ticks = code.editor.locator(".codicon-testing-passed-icon");
  await ticks.first().waitFor();
  await code.status.click();
  await code.pick("local");
  await code.lens(/Run section · 200 OK/).waitFor({ state: "hidden" });
  await ticks.first().waitFor({ state: "detached" });
});

test("the Testing view lists the sections, and runs them in order", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  const orders = sandbox.read("orders.void");
  sandbox.write("unopened/wrong.void", orders.replace("equals, Green tea", "equals, Coffee").replace("Read the order", "Expect coffee"));
  const code = await Workbench.open(t, sandbox);
  const { page } = code;
  const view = page.locator(".test-explorer");

  await code.command("Testing: Focus on Test Explorer View");
  await code.testItem("unopened", "Not yet run");
  await code.command("Test: Run All Tests");
  await code.testItem("unopened", "Failed");
  await code.sees(page.locator(".result-summary"), "5/6");

  await (await code.testItem("orders.void", "Passed")).locator(".monaco-tl-twistie").click();
  const row = await code.testItem("Create an order", "Passed");
  await row.hover();
  await row.getByLabel("Run Test", { exact: true }).click();
  await code.sees(code.panel, /Create an order\s+201/);
  await code.sees(page.locator(".result-summary"), "1/1");

  fs.rmSync(sandbox.path("unopened"), { recursive: true });
  await view.getByText("unopened", { exact: true }).waitFor({ state: "detached" });

  fs.writeFileSync(sandbox.path("binary.void"), Buffer.from([0xc3, 0x28]));
  await code.sees(view, "is not UTF-8");
  await code.command("Test: Run All Tests");
  await code.testItem("binary.void", "Errored");
});

test("a run that is cancelled sends no more, and keeps the outcomes that it has", async (t) => {
  const sandbox = new Sandbox(t);
  const { url, requests } = await startApi(sandbox);
  await sandbox.writeShort("a.void", `### Good\n@option tags smoke\nGET ${url}/good\n\n### Bad\nGET ${url}/fail\n\n### Slow\nGET ${url}/hold\n`);
  await sandbox.writeShort("later/b.void", `### Remove\nDELETE ${url}/b\n`);
  await sandbox.writeShort("0-ignored/c.void", `### Ignored\nDELETE ${url}/c\n`);
  sandbox.write(".gitignore", "0-ignored\n");
  await sandbox.run("git", ["init", "--quiet"]);
  const code = await Workbench.open(t, sandbox, { file: "a.void" });
  const view = code.page.locator(".test-explorer");
  const round = ["GET /good", "GET /fail", "GET /hold"];

  await code.command("Testing: Focus on Test Explorer View");
  await code.testItem("later", "Not yet run");
  await code.command("Test: Run All Tests");
  await patiently(() => assert.deepEqual(requests, round));
  await code.command("Voiden: Cancel Running Requests");
  await (await code.testItem("a.void", "Failed")).locator(".monaco-tl-twistie").click();
  await code.testItem("Good", "Passed");
  await code.testItem("Bad", "Failed");
  await code.testItem("Slow", "Skipped");

  await code.clickLens("Run all");
  await code.sees(code.panel, "Running Slow");
  await code.command("Voiden: Restart Server");
  await code.sees(code.panel, "Cancelled");
  await code.lens("Run section").waitFor();
  assert.deepEqual(requests, [...round, ...round]);
  assert.equal(await code.page.locator(".notification-toast").count(), 0);

  await code.page.locator(".testing-filter-wrapper").click();
  await code.page.keyboard.insertText("@voiden:smoke");
  await view.getByText("Bad", { exact: true }).waitFor({ state: "hidden" });
  await code.sees(view, "Good");
});
