import assert from "node:assert/strict";
import { test } from "node:test";
import { startAgent } from "../support/agent.js";
import { eventually } from "../support/eventually.js";
import { Sandbox } from "../support/sandbox.js";
import { Neovim } from "./neovim.js";

const filePath = "orders.void";

/** @param {Neovim} neovim */
const isModified = (neovim) => neovim.lua("return vim.bo.modified");

test("the short form: open, edit, diagnostic, run, record and save", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  const saved = sandbox.read(filePath);
  const neovim = await Neovim.onOrders(sandbox);
  await neovim.goTo("/login");
  await neovim.command("Voiden short");
  await eventually(async () => assert.match(await neovim.lua("return vim.fn.getline('.')"), /^POST .*\/login$/));
  assert.equal(await isModified(neovim), false);
  await neovim.goTo('user":');
  assert.match(await neovim.lua("return vim.fn.synIDattr(vim.fn.synID(vim.fn.line('.'), vim.fn.col('.'), 1), 'name')"), /^json/);

  await neovim.goTo("/login");
  await neovim.type("A?from=short<CR>@optoin retry 1<Esc>");
  await eventually(async () => assert.match((await neovim.diagnostics()).join(), /invalid-short-form: .*`@option`/));
  await assert.rejects(neovim.command("write"), /Not saved: line \d+ cannot be applied/);
  assert.equal(await isModified(neovim), true);
  assert.equal(sandbox.read(filePath), saved);
  await neovim.command("delete");

  await neovim.goTo("### Log in");
  await neovim.shows(/▶ Run section/);
  await neovim.runLens("Run section");
  await neovim.shows(/✓ Run section · 200 OK/);
  await neovim.command("Voiden record");
  await neovim.shows(/@record 200 OK/);
  await neovim.command("write");
  assert.equal(await isModified(neovim), false);
  assert.match(sandbox.read(filePath), /\/login\?from=short"[^]*type: response\n/);

  // An agent's record goes to the disk, and appears here as no unsaved edit.
  const [agent, section] = [await startAgent(sandbox), { filePath, sectionLabel: "Create an order" }];
  await agent.call("run_request", section);
  await agent.call("write_result", section);
  await eventually(async () => assert.match(await neovim.text(), /@record 201/));
  await eventually(async () => assert.equal(await isModified(neovim), false));

  await neovim.type("ggOwhat<Esc>");
  await neovim.command("edit!");
  assert.doesNotMatch(await neovim.text(), /^what/);
  await neovim.goTo("from=short");
  await neovim.command("Voiden short");
  await eventually(async () => assert.match(await neovim.lua("return vim.fn.getline('.')"), /content: .*from=short/));
});

test("an option opens files in the short form", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  const neovim = await Neovim.start(sandbox, "vim.g.voiden = { short = true }");
  await neovim.command("edit orders.void");
  await neovim.shows(/### Log in/);
  await neovim.command("Voiden short");
  await neovim.shows(/type: request-separator/);
  assert.equal(await neovim.lua("return #vim.lsp.get_clients()"), 1);
});
