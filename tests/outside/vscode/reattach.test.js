import assert from "node:assert/strict";
import test from "node:test";
import { startAgent } from "../support/agent.js";
import { killHub } from "../support/hub.js";
import { Sandbox } from "../support/sandbox.js";
import { patiently, Workbench } from "./workbench.js";

test("after the hub has died, the agent sees the unsaved text again, and lenses run", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  const code = await Workbench.open(t, sandbox);
  await code.lens("Run section").waitFor();
  const agent = await startAgent(sandbox);
  await code.goTo(1);
  await code.page.keyboard.insertText(" Unsaved words.");

  await killHub(sandbox);
  await patiently(async () => {
    const document = await agent.call("read_document", { filePath: "orders.void" });
    assert.match(JSON.stringify(document), /Unsaved words/);
  });
  await code.clickLens("Run section");
  await code.sees(code.panel, "200 OK");
});
