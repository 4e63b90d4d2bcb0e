import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { Sandbox } from "../support/sandbox.js";
import { installer } from "./helix.js";

// As people save it: CRLF, and no line end after the last line.
const OWN_SETTINGS = '# Mine\r\n[[language]]\r\nname = "rust"\r\nformatter = { command = "my-formatter" }';

/** @param {Sandbox} sandbox */
const languagesOf = (sandbox) => path.join(sandbox.home, ".config/helix/languages.toml");

/**
 * @param {Sandbox} sandbox
 * @param {string} language
 */
const health = async (sandbox, language) => stripVTControlCharacters(await sandbox.run("hx", ["--health", language]));

test("it adds the language once, and keeps the user's settings and their link", async (t) => {
  const sandbox = new Sandbox(t);
  sandbox.write("dotfiles/languages.toml", OWN_SETTINGS);
  fs.mkdirSync(path.dirname(languagesOf(sandbox)), { recursive: true });
  fs.symlinkSync(sandbox.path("dotfiles/languages.toml"), languagesOf(sandbox));

  await sandbox.run(installer, []);
  const once = sandbox.read("dotfiles/languages.toml");
  assert.ok(once.startsWith(OWN_SETTINGS));
  assert.match(await health(sandbox, "rust"), /my-formatter/);
  assert.match(await health(sandbox, "voiden"), /✓ voiden-ls[^]*parser: ✓\nHighlight queries: ✓\nTextobject queries: ✓/);

  assert.match(await sandbox.run(installer, []), /has the languages already/);
  assert.equal(sandbox.read(languagesOf(sandbox)), once);
});

test("it follows XDG_CONFIG_HOME, and keeps later changes to its entry", async (t) => {
  const sandbox = new Sandbox(t);
  const install = () => sandbox.run("env", [`XDG_CONFIG_HOME=${sandbox.path("my config")}`, installer]);
  await install();
  const changed = sandbox.read("my config/helix/languages.toml").replace('command = "', 'command = "/opt/');
  sandbox.write("my config/helix/languages.toml", changed);
  await install();
  assert.equal(sandbox.read("my config/helix/languages.toml"), changed);
});

for (const [name, settings, compiler, complaint] of /** @type {const} */ ([
  ["settings that are broken", "[[language]\n", "cc", /TOML parse error at line 1/],
  ["settings that cannot be appended to", 'language = [{ name = "rust" }]\n', "cc", /merge the two by hand/],
  ["no compiler", OWN_SETTINGS, "no-cc", /install a C compiler/],
])) {
  test(`it changes nothing with ${name}`, async (t) => {
    const sandbox = new Sandbox(t);
    sandbox.write(languagesOf(sandbox), settings);
    await assert.rejects(sandbox.run("env", [`CC=${compiler}`, installer]), complaint);
    assert.equal(sandbox.read(languagesOf(sandbox)), settings);
    assert.deepEqual(fs.readdirSync(path.dirname(languagesOf(sandbox))), ["languages.toml"]);
  });
}
