import assert from "node:assert/strict";
import { test } from "node:test";
import { colours, Helix } from "../helix/helix.js";
import { Neovim } from "../neovim/neovim.js";
import { editors, Sandbox } from "../support/sandbox.js";

test("Neovim compiles the packed grammar, finds its queries and runs a section", async (t) => {
  const neovim = await Neovim.onOrders(await Sandbox.withExamples(t));
  const [queries] = await neovim.lua(`return vim.tbl_map(vim.uv.fs_realpath, vim.treesitter.query.get_files("voiden", "highlights"))`);
  assert.ok(queries.startsWith(editors), queries);
  assert.equal(await neovim.lua("return vim.treesitter.get_parser():parse()[1]:root():has_error()"), false);
  await neovim.goTo("/login");
  await neovim.command("Voiden run");
  await neovim.shows(/"user": "demo"/);
});

test("Helix, set up by the packed installer, colours a file and runs a section", async (t) => {
  const helix = await Helix.onOrders(await Sandbox.withExamples(t));
  assert.match(await helix.colouredScreen(), new RegExp(`${colours.key}label`));
  await helix.select("/login");
  await helix.codeAction("Run section");
  await helix.shows(/"user": "demo"/);
});
