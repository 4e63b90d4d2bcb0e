// What keeps a file right as it changes: records, stamps and names.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startApi } from "../support/api.js";
import { eventually } from "../support/eventually.js";
import { Sandbox } from "../support/sandbox.js";
import { Neovim } from "./neovim.js";

const filePath = "orders.void";

test("a record is marked once its request has changed", async (t) => {
  const sandbox = new Sandbox(t);
  const { url } = await startApi(sandbox);
  await sandbox.writeShort(filePath, `### Echo\nGET ${url}/one\n`);
  const neovim = await Neovim.onOrders(sandbox);
  await neovim.command("Voiden run");
  await neovim.shows(/"url": "\/one"/);
  await neovim.command("Voiden record");
  await eventually(async () => assert.match(await neovim.text(), /type: response/));

  await neovim.goTo("/one");
  await neovim.type("lcwtwo<Esc>");
  await eventually(async () => assert.match((await neovim.diagnostics()).join(), /^outdated-record/));
});

test("one fix mends every stamp, and an unknown plugin names the editor's setting", async (t) => {
  const sandbox = new Sandbox(t);
  await sandbox.writeShort(filePath, "### One\nGET http://127.0.0.1/\n\n### Two\nGET http://127.0.0.1/\n");
  const stamped = (/** @type {string} */ type, /** @type {string} */ id) => `type: ${type}\nattrs:\n  pluginId: ${id}\n  pluginVersion: 9.0.0\n`;
  const text = sandbox.read(filePath).replaceAll("type: request\nattrs:\n", stamped("request", "voiden-rest-api"));
  sandbox.write(filePath, `${text}\n\`\`\`void\n---\n${stamped("gadget", "gadgets")}---\n\`\`\`\n`);
  const neovim = await Neovim.onOrders(sandbox);
  await eventually(async () => assert.match((await neovim.diagnostics()).join(), /gadgets.*versionGate/));

  await neovim.goTo("9.0.0");
  await neovim.lua(`vim.lsp.buf.code_action({ apply = true, filter = function(it) return vim.startswith(it.title, "Stamp all") end })`);
  await eventually(async () => assert.doesNotMatch(await neovim.text(), /voiden-rest-api\n.*9\.0\.0/));
});

test("the unsaved text of a description counts until it is thrown away", async (t) => {
  const sandbox = new Sandbox(t);
  sandbox.write("api.yaml", "openapi: 3.1.0\npaths:\n  /orders: { get: {} }\n");
  await sandbox.writeShort(filePath, "@openapi api.yaml\nGET http://127.0.0.1/orders\n");
  const neovim = await Neovim.onOrders(sandbox);
  const codes = () => neovim.lua(`return vim.tbl_map(function(it) return it.code end, vim.diagnostic.get())`);
  await neovim.goTo("/orders");
  await neovim.type("<C-]>");
  await neovim.shows(/orders: \{ get/);
  await neovim.type("cwpost<Esc>");
  await eventually(async () => assert.deepEqual(await codes(), ["unknown-operation"]));
  await neovim.command("edit!");
  await eventually(async () => assert.deepEqual(await codes(), []));
});

test("a variable is renamed together with its column", async (t) => {
  const sandbox = new Sandbox(t);
  sandbox.write("rows.csv", "user,id\nuser,1\n");
  await sandbox.writeShort(filePath, "### Each\n@option data rows.csv\nGET http://127.0.0.1/{{user}}\n");
  const neovim = await Neovim.onOrders(sandbox);
  await neovim.goTo("user}}");
  await neovim.type("grn");
  await eventually(async () => assert.equal(await neovim.lua("return vim.fn.getcmdline()"), "user"));
  await neovim.type("<C-u>person<CR>");
  await eventually(async () => assert.match(await neovim.text(), /\{\{person\}\}/));
  await neovim.command("wall");
  assert.equal(sandbox.read("rows.csv"), "person,id\nuser,1\n");
});
