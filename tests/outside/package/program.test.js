// How the extension finds its program. The code is the extension's own and the files are the packed ones, but the editor is
// a stand-in.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { binary, Sandbox } from "../support/sandbox.js";
import { pathWithoutProgram, platform, source, universal, version } from "./release.js";

const EDITOR = `
const { extensionPath, storage, setting } = JSON.parse(process.argv[2]);
const seen = {};
exports.workspace = { getConfiguration: () => ({ get: () => setting }) };
exports.window = { showErrorMessage: async (message) => void (seen.error = message) };
const environmentVariableCollection = { append: (name, value) => (seen[name] = value), clear() {} };
require("./program.js")
  .findProgram({ extensionPath, globalStorageUri: { fsPath: storage }, environmentVariableCollection })
  .then((found) => console.log(JSON.stringify({ ...seen, command: found?.command })));
`;

/** @param {import("node:test").TestContext} t */
async function editor(t) {
  const sandbox = new Sandbox(t);
  const storage = path.join(sandbox.home, "it's stored");
  const flags = ["--bundle", "--platform=node", "--external:./editor.js", "--alias:vscode=./editor.js", "--outdir=.."];
  await sandbox.run(path.join(source, "node_modules/.bin/esbuild"), [path.join(source, "src/program.ts"), ...flags]);
  sandbox.write("../editor.js", EDITOR);
  const manifest = JSON.parse(sandbox.read(path.join(platform, "package.json")));
  const unset = manifest.contributes.configuration.properties["voiden.serverPath"].default;
  /**
   * @param {string} extensionPath
   * @returns {Promise<{ command?: string, error?: string, PATH?: string }>} `PATH` is what terminals get appended.
   */
  const find = async (extensionPath, { setting = unset, PATH = pathWithoutProgram } = {}) => {
    const window = JSON.stringify({ extensionPath, storage, setting });
    return JSON.parse(await sandbox.run("env", [`PATH=${PATH}`, process.execPath, "../editor.js", window]));
  };
  /**
   * An installed extension whose program is a script, without the executable bit.
   * @param {string} name
   * @param {string} script
   */
  const install = (name, script) => {
    sandbox.write(`../${name}/bin/voiden-ls`, `#!/bin/sh\n${script}\n`);
    return sandbox.path(`../${name}`);
  };
  return { sandbox, storage, find, install };
}

test("terminals and agents use the extension's program, also once an update has replaced it", async (t) => {
  const { sandbox, find, install } = await editor(t);
  const old = sandbox.path("../old");
  fs.symlinkSync(platform, old);
  const { command = "", PATH } = await find(old, { PATH: sandbox.env.PATH });
  /** @param {string[]} args */
  const inTerminal = (...args) => sandbox.run("env", [`PATH=${pathWithoutProgram}${PATH}`, "voiden-ls", ...args]);
  assert.equal(await inTerminal("--version"), `voiden-ls ${version}\n`);

  await sandbox.run("git", ["init", "--quiet"]);
  await inTerminal("agent", "--claude");
  const [registered] = Object.values(JSON.parse(sandbox.read(".mcp.json")).mcpServers);
  assert.equal(registered.command, command);

  const { ino } = fs.statSync(command);
  await find(old);
  assert.equal(fs.statSync(command).ino, ino, "an unchanged program is not copied again");

  // The old program is still running while two windows start with the new one.
  await once(sandbox.start(command, ["demo", "--serve", "--port", "0"]).stdout, "data");
  fs.unlinkSync(old);
  const updated = install("new", "echo voiden-ls 99.0.0");
  assert.deepEqual(await Promise.all([find(updated), find(updated)]), [{ command, PATH }, { command, PATH }]);
  assert.equal(await sandbox.run(registered.command, ["--version"]), "voiden-ls 99.0.0\n");
  assert.equal(await inTerminal("--version"), "voiden-ls 99.0.0\n");
  assert.deepEqual(fs.readdirSync(path.dirname(command)), ["voiden-ls"]);
});

test("the setting names another program, and nothing stands in for that one", async (t) => {
  const { sandbox, find, install } = await editor(t);
  const extension = install("extension", "echo voiden-ls 99.0.0");
  assert.equal((await find(extension, { setting: binary })).command, binary);
  assert.equal((await find(extension, { setting: "voiden-ls", PATH: sandbox.env.PATH })).command, "voiden-ls");
  const { command, error = "" } = await find(extension, { setting: "~/absent" });
  assert.equal(command, undefined);
  assert.match(error, /absent" was not found/);
});

test("the universal extension finds the program on PATH", async (t) => {
  const { sandbox, find } = await editor(t);
  assert.deepEqual(await find(universal, { PATH: sandbox.env.PATH }), { command: "voiden-ls" });
  assert.match((await find(universal)).error ?? "", /^"voiden-ls" was not found/);
});

test("a program that does not start gives way to the one on PATH", async (t) => {
  const { sandbox, find, install } = await editor(t);
  const extension = install("extension", "echo no such library >&2; exit 1");
  assert.equal((await find(extension, { PATH: sandbox.env.PATH })).command, "voiden-ls");
  assert.match((await find(extension)).error ?? "", /no such library.*"voiden-ls" was not found/);
});

test("a program that cannot be copied runs where it is", async (t) => {
  const { sandbox, storage, find } = await editor(t);
  sandbox.write(storage, "This is no folder.");
  assert.deepEqual(await find(platform), { command: path.join(platform, "bin/voiden-ls") });
});
