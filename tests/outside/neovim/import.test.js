// Bringing in another client's files.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startApi } from "../support/api.js";
import { eventually } from "../support/eventually.js";
import { Sandbox } from "../support/sandbox.js";
import { Neovim } from "./neovim.js";

test(":Voiden import completes its arguments, and imports with no .void file open", async (t) => {
  const sandbox = new Sandbox(t);
  const { url } = await startApi(sandbox);
  const collection = {
    info: { name: "Shop", schema: "https://schema.getpostman.com/json/collection/v2.1.0/collection.json" },
    item: [{ name: "List teas", request: { method: "GET", url: `${url}/teas` } }],
  };
  sandbox.write("api/tea shop.json", JSON.stringify(collection));
  await sandbox.run("git", ["init", "--quiet"]);
  const neovim = await Neovim.start(sandbox);
  const completions = (/** @type {string} */ typed) => neovim.lua(`return vim.fn.getcompletion(..., "cmdline")`, `Voiden import ${typed}`);

  // Paths start at the working directory, which is not the server's root.
  await neovim.command("cd api");
  assert.deepEqual(await completions("h"), ["har", "http"]);
  assert.deepEqual(await completions("postman "), [String.raw`tea\ shop.json`]);
  assert.deepEqual(await completions(String.raw`postman tea\ s`), [String.raw`tea\ shop.json`]);
  assert.deepEqual(await completions("postman a.json --i"), ["--into"]);
  assert.deepEqual(await completions("postman a.json --into ../a"), ["../api/"]);

  await assert.rejects(neovim.command("Voiden import postman a.json"), /Usage: .* --into FOLDER/);
  await neovim.command("Voiden import postman absent.json --into requests");
  await neovim.says(/Import failed: .*absent\.json/);

  await neovim.command(String.raw`Voiden import postman tea\ shop.json --into my\ requests`);
  await neovim.shows(/Imported 1 request into \S+\/api\/my requests\.[^]*Next:/);

  // The file gets the server that the import has started.
  await neovim.command(String.raw`edit my\ requests/*.void`);
  await eventually(async () => assert.equal(await neovim.lua("return #vim.lsp.get_clients({ bufnr = 0 })"), 1));
  assert.equal(await neovim.lua("return #vim.lsp.get_clients()"), 1);
  await neovim.command("Voiden all");
  await neovim.shows(/"url": "\/teas"/);
});
