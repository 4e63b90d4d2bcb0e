// The status bar and the Testing view.

import fs from "node:fs";
import test from "node:test";
import { Sandbox } from "../support/sandbox.js";
import { Workbench } from "./workbench.js";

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
  await code.sees(code.panel, '"user": "stage-user"');
});

test("the Testing view lists the sections, and runs them in order", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  const orders = sandbox.read("orders.void");
  sandbox.write("unopened/wrong.void", orders.replace("equals, Green tea", "equals, Coffee").replace("Read the order", "Expect coffee"));
  const code = await Workbench.open(t, sandbox);
  const { page } = code;
  const view = page.locator(".test-explorer");

  await code.command("Testing: Focus on Test Explorer View");
  await code.testItem("unopened/wrong.void", "Not yet run");
  await code.command("Test: Run All Tests");
  await code.testItem("unopened/wrong.void", "Failed");
  await code.sees(page.locator(".result-summary"), "5/6");

  await (await code.testItem("orders.void", "Passed")).locator(".monaco-tl-twistie").click();
  const row = await code.testItem("Create an order", "Passed");
  await row.hover();
  await row.getByLabel("Run Test", { exact: true }).click();
  await code.sees(code.panel, /Create an order.*201/);
  await code.sees(page.locator(".result-summary"), "1/1");

  fs.rmSync(sandbox.path("unopened"), { recursive: true });
  await view.getByText("unopened/wrong.void").waitFor({ state: "detached" });

  fs.writeFileSync(sandbox.path("binary.void"), Buffer.from([0xc3, 0x28]));
  await code.sees(view, "is not UTF-8");
  await code.command("Test: Run All Tests");
  await code.testItem("binary.void", "Errored");
});
