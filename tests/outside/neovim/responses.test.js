// The split that shows responses, and bodies as their own languages.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startApi } from "../support/api.js";
import { eventually } from "../support/eventually.js";
import { Sandbox } from "../support/sandbox.js";
import { Neovim } from "./neovim.js";

/**
 * @param {import("node:test").TestContext} t
 * @param {string} text A short form, with `URL` for the API.
 */
async function open(t, text) {
  const sandbox = new Sandbox(t);
  const api = await startApi(sandbox);
  if (text) await sandbox.writeShort("orders.void", text.replaceAll("URL", api.url));
  else sandbox.write("orders.void", "");
  return { neovim: await Neovim.onOrders(sandbox), ...api };
}

test("the summary leads to a body of its own file type, and keys to its other parts", async (t) => {
  const { neovim } = await open(t, "### Echo\nGET URL/echo\n?? body.url equals /echo\n\n### Broken\nGET URL/fail\n");
  await neovim.goTo("/echo");
  await neovim.command("Voiden run");
  await neovim.shows(/"count": 1/);
  await neovim.command("Voiden all");
  await neovim.shows(/1 of 2 sections passed.*\n.*✗ Broken · 500.*\n.*✓ Echo · 200 OK/);

  await neovim.type("<C-w>lj<CR>");
  await neovim.shows(/"count": 2/);
  assert.equal(await neovim.lua("return vim.bo.filetype"), "json");
  await neovim.goTo("count");
  await neovim.type("zc");
  await eventually(async () => assert.notEqual(await neovim.lua("return vim.fn.foldclosed('.')"), -1));
  for (const [keys, shown] of /** @type {const} */ ([
    ["H", /content-type: application\/json/],
    ["C", /│✓ .*body\.url/],
    ["R", /│GET .*\/echo/],
    ["F.tags[0]<CR>", /│"<b>bold<\/b>"/],
    ["E", /earlier runs/],
    ["j<CR>", /"count": 1/],
    ["g?", /Filter the body by a path/],
    ["S", /✗ Broken · 500/],
  ])) {
    await neovim.type(keys);
    await neovim.shows(shown);
  }
});

test("a stream shows as it comes, and stays when it is cancelled", async (t) => {
  const { neovim } = await open(t, "### Feed\nGET URL/events\n");
  await neovim.command("Voiden run");
  await neovim.shows(/Running Feed….*\n.*first tick/);
  await neovim.command("Voiden cancel");
  await neovim.shows(/Feed · 200 OK[^]*first tick/);
});

test("an empty file offers a request, and a typed one runs by its lens", async (t) => {
  const { neovim, url, requests } = await open(t, "");
  await neovim.shows(/New request/);
  await neovim.type(`iGET ${url}/typed<Esc>`);
  await neovim.shows(/Run as a new section/);
  await neovim.runLens("Run as a new section");
  await neovim.shows(/"url": "\/typed"/);
  await neovim.type(`:Voiden new<CR>DELETE ${url}/asked<CR>`);
  await neovim.shows(/"url": "\/asked"/);
  assert.deepEqual(requests, ["GET /typed", "DELETE /asked"]);
});

test("a body takes its own comments, and one fix indents what was pasted over it", async (t) => {
  const { neovim } = await open(t, '### Send\nPOST URL/echo\n\n{\n  "old": 1\n}\n\n> {%\nconst one = 1;\nconst two = 2;\n%}\n');
  await eventually(() => neovim.lua(`assert(vim.treesitter.get_parser():parse(true) and vim.treesitter.language.add("voiden_block"))`));
  for (const text of ["const one", '"old"']) {
    await neovim.goTo(text);
    await neovim.type("gcc");
    await neovim.shows(new RegExp(`// ${text}`));
  }

  await neovim.type("k3dd");
  await neovim.shows(/body: \|.*\n(?!.*\{)/);
  await neovim.lua(`vim.fn.append(vim.fn.line(".") - 1, { "{", '  "new": 2', "}" })`);
  await eventually(async () => assert.match((await neovim.diagnostics()).join(), /invalid-block/));
  await neovim.lua(`vim.fn.cursor(vim.diagnostic.get(0)[1].lnum + 1, 1)
    vim.lsp.buf.code_action({ apply = true, filter = function(it) return it.title == "Indent the pasted lines" end })`);
  await eventually(async () => assert.match(await neovim.text(), /\n {4}\{\n {6}"new": 2\n {4}\}\n/));

  const text = await neovim.text();
  await neovim.command(`%s/  "new": 2/"new":2/`);
  await neovim.command("normal gggqG");
  assert.equal(await neovim.text(), text);
});
