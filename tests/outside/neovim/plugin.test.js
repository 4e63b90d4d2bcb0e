import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../support/eventually.js";
import { Sandbox } from "../support/sandbox.js";
import { Neovim } from "./neovim.js";

const WINDOW_NAMES = `return vim.tbl_map(function(it) return vim.fn.bufname(it) end, vim.fn.tabpagebuflist())`;
const SYNTAX_AT_CURSOR = `return vim.fn.synIDattr(vim.fn.synID(vim.fn.line("."), vim.fn.col("."), 1), "name")`;

/** @param {Neovim} neovim */
async function health(neovim) {
  await neovim.command("checkhealth voiden");
  return eventually(async () => {
    const report = await neovim.text();
    assert.match(report, /Tree-sitter/);
    return report;
  });
}

test("every run shows in the same split, and the focus stays in the file", async (t) => {
  const neovim = await Neovim.onOrders(await Sandbox.withExamples(t));
  await neovim.goTo("/login");
  await neovim.command("Voiden run");
  await neovim.shows(/"user": "demo"/);
  await neovim.goTo("Green tea");
  await neovim.command("Voiden run");
  await neovim.shows(/"id": 9007199254740993/);
  assert.deepEqual(await neovim.lua(WINDOW_NAMES), ["orders.void", "voiden://response"]);

  await neovim.command("Voiden record");
  await eventually(async () => assert.match(await neovim.text(), /type: response\n[^]*9007199254740993/));

  await neovim.type("<C-w>lq");
  await eventually(async () => assert.deepEqual(await neovim.lua(WINDOW_NAMES), ["orders.void"]));
  await neovim.goTo("/login");
  await neovim.command("Voiden show");
  await neovim.shows(/"user": "demo"/);
});

test("a failed assertion sits on its line, and the lens follows a run after an edit", async (t) => {
  const neovim = await Neovim.onOrders(await Sandbox.withExamples(t));
  await neovim.goTo('200"]');
  await neovim.type("r4");
  await neovim.command("Voiden all");
  await neovim.says(/2 of 3 sections passed; failed: Log in/);
  const lines = `return vim.tbl_map(function(it) return vim.fn.getline(it.lnum + 1) end, vim.diagnostic.get(0))`;
  await eventually(async () => assert.match((await neovim.lua(lines)).join(), /Logged in, status, equals, "400"/));
  await neovim.goTo("# Orders");
  await neovim.shows(/✗ Run section · 200 OK · \d+ ms · 1\/2/);

  await neovim.command("undo");
  await neovim.shows(/edited since/);
  await neovim.goTo("```void");
  await neovim.command("Voiden run");
  await neovim.shows(/✓ Run section · 200 OK · \d+ ms · 2\/2/);
});

test("a request is added by completion and runs", async (t) => {
  const neovim = await Neovim.onOrders(await Sandbox.withExamples(t));
  await neovim.type("Go<CR>post");
  await neovim.complete("post");
  await neovim.fillField("Name", "Again<Tab>");
  await neovim.fillField("path", "login<Tab>");
  await neovim.fillField("Accept", "X-Trace<Tab>");
  await neovim.fillField("application/json", "on<Tab>");
  await neovim.fillField('"name": "value"', '"user": "me", "password": "{{SHOP_P');
  await neovim.complete("SHOP_PASSWORD");
  await neovim.type('"<Esc>:Voiden run<CR>');
  await neovim.shows(/✓ Again · 200 OK · \d+ ms · 1\/1[^]*"user": "me"/);
  await neovim.type("<C-w>lR");
  await neovim.shows(/X-Trace: on/);
});

test("a completion keeps the braces that are there, and one with a blank in it arrives whole", async (t) => {
  const neovim = await Neovim.onOrders(await Sandbox.withExamples(t));
  await neovim.goTo("SHOP_USER");
  await neovim.type("cwBASE");
  await neovim.complete("BASE_URL");
  await neovim.type("<Esc>");
  assert.match(await neovim.text(), /"user": "\{\{BASE_URL\}\}", /);

  await neovim.goTo("uid: 57ff72bf");
  await neovim.type("Cui");
  await neovim.complete("uid");
  await eventually(async () => assert.match(await neovim.text(), /^ {2}uid: [\da-f-]{36}\n {2}label: Log in$/m));
});

test("folded blocks show a summary, and a section its outcome", async (t) => {
  const neovim = await Neovim.onOrders(await Sandbox.withExamples(t));
  await neovim.shows(/type: request-separator/);
  await neovim.type("zM");
  await neovim.shows(/§ Log in\n[^]* POST \{\{BASE_URL\}\}\/login\n[^]* assert status equals 200[^]*§ Read the order/);
  await neovim.command("Voiden all");
  await neovim.shows(/§ Create an order {2}✓ 201 Created/);
});

test("variables show their values and kinds, unless the user turns that off", async (t) => {
  const neovim = await Neovim.onOrders(await Sandbox.withExamples(t));
  await neovim.shows(/\{\{SHOP_USER\}\} = demo/);
  assert.doesNotMatch(await neovim.screen(), /open-sesame/);
  await neovim.goTo("SHOP_PASSWORD");
  const groups = `vim.cmd.redraw() return vim.inspect(vim.inspect_pos().semantic_tokens)`;
  await eventually(async () => assert.match(await neovim.lua(groups), /hl_group_link = "DiagnosticWarn"/));

  const init = "vim.g.voiden = { inlay_hints = false }";
  const plain = await Neovim.onOrders(await Sandbox.withExamples(t), init);
  await plain.shows(/Run section/);
  assert.equal(await plain.lua("return vim.lsp.inlay_hint.is_enabled({ bufnr = 0 })"), false);
});

test(":Voiden curl, compare and cancel", async (t) => {
  const neovim = await Neovim.onOrders(await Sandbox.withExamples(t));
  await neovim.goTo("/login");
  await neovim.command("Voiden curl");
  await neovim.says(/Copied as curl/);
  assert.match(await neovim.lua(`return vim.fn.getreg('"')`), /^curl .*127\.0\.0\.1:\d+\/login/);

  await neovim.command("Voiden run");
  await neovim.says(/Log in: 200 OK/);
  await neovim.command("Voiden record");
  await neovim.says(/recorded/);
  await neovim.command("Voiden compare");
  await neovim.shows(/as recorded/);

  await neovim.command("Voiden cancel");
  await neovim.says(/Nothing is running/);
});

test("a long message is cut to one line, and kept whole in the history", async (t) => {
  const neovim = await Neovim.onOrders(await Sandbox.withExamples(t), "vim.o.columns = 80");
  await neovim.goTo("Right item");
  await neovim.command("Voiden run");
  await neovim.says(/not sent.*captures it first\nRead the order: not sent.{20,55}…$/);
});

test(":Voiden env completes the names, selects one and refuses others", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  const environments = sandbox.read(".voiden/env-public.yaml");
  sandbox.write(".voiden/env-public.yaml", environments + environments.replace("local", "staging").replace("demo", "tester"));
  const neovim = await Neovim.onOrders(sandbox);
  assert.deepEqual(await neovim.lua(`return vim.fn.getcompletion("Voiden env ", "cmdline")`), ["local", "staging"]);
  assert.deepEqual(await neovim.lua(`return vim.fn.getcompletion("Voiden r", "cmdline")`), ["record", "run"]);

  await neovim.command("Voiden env staging");
  await neovim.shows(/Run all.*Environment: staging|Environment: staging.*Run all/);
  await neovim.goTo("SHOP_USER");
  assert.match(await neovim.hover(), /tester/);

  await neovim.lua("vim.ui.select = function(items, _, choose) choose(items[1]) end");
  await neovim.command("Voiden env");
  await neovim.says(/Environment: local/);

  await neovim.command("Voiden env nowhere");
  await neovim.says(/no environment `nowhere`.*staging/);
});

test(":Voiden says what is wrong with a call", async (t) => {
  const neovim = await Neovim.start(new Sandbox(t));
  await assert.rejects(neovim.command("Voiden walk"), /takes one of: .*record, run/);
  await assert.rejects(neovim.command("Voiden run twice"), /takes no argument/);
  await assert.rejects(neovim.command("Voiden run"), /not a \.void file/);
});

test("the grammar is built and colours the file, and the health check passes", async (t) => {
  const neovim = await Neovim.onOrders(await Sandbox.withExamples(t));
  /** @param {string} text */
  const capturesAt = async (text) => {
    await neovim.goTo(text);
    return neovim.lua("vim.treesitter.get_parser():parse(true) return vim.treesitter.get_captures_at_cursor()");
  };
  await eventually(async () => assert.deepEqual(await capturesAt("Orders"), ["markup.heading"]));
  assert.deepEqual(await capturesAt("```void"), ["punctuation.delimiter"]);
  assert.ok((await capturesAt("voiden-ls demo")).includes("markup.raw"));
  await neovim.goTo("label:");
  assert.equal(await neovim.lua(SYNTAX_AT_CURSOR), "yamlBlockMappingKey");

  const report = await health(neovim);
  assert.match(report, /OK voiden-ls \d[^]*OK Attached to orders\.void[^]*OK The parser and its queries load/);
  assert.doesNotMatch(report, /ERROR|WARNING/);
});

test("without the server or a compiler, a file still opens in colour and the user learns why", async (t) => {
  const init = `vim.env.CC = "no-cc" vim.lsp.config("voiden_ls", { cmd = { "no-server" } })`;
  const neovim = await Neovim.start(await Sandbox.withExamples(t), init);
  await neovim.command("edit orders.void");
  await neovim.says(/`no-server` was not found\. See :checkhealth voiden/);
  await neovim.goTo("label:");
  assert.equal(await neovim.lua(SYNTAX_AT_CURSOR), "yamlBlockMappingKey");
  await assert.rejects(neovim.command("Voiden run"), /not attached/);
  assert.match(await health(neovim), /ERROR `no-server` was not found[^]*cargo install[^]*no C compiler `no-cc`/);
});
