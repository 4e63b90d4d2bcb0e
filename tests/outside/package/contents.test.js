import assert from "node:assert/strict";
import fs from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import { test } from "node:test";
import { binary, checkout, Sandbox } from "../support/sandbox.js";
import { platform, universal, unpacked } from "./release.js";

const licence = fs.readFileSync(path.join(checkout, "LICENSE"), "utf8");

test("the archive has the licence and the manual, and no symbolic link", () => {
  assert.equal(fs.readFileSync(path.join(unpacked, "LICENSE"), "utf8"), licence);
  assert.ok(fs.existsSync(path.join(unpacked, "docs/installing.md")));
  const entries = fs.readdirSync(unpacked, { recursive: true, withFileTypes: true });
  assert.deepEqual(entries.filter((entry) => entry.isSymbolicLink()), []);
});

test("every shell has its completions, and those of bash complete a subcommand", async (t) => {
  const sandbox = new Sandbox(t);
  /** @param {string} name */
  const file = (name) => path.join(unpacked, "completions", name);
  const names = { zsh: "_voiden-ls", fish: "voiden-ls.fish", elvish: "voiden-ls.elv", powershell: "voiden-ls.ps1" };
  for (const [shell, name] of Object.entries(names)) {
    assert.equal(sandbox.read(file(name)), await sandbox.run("voiden-ls", ["completions", shell]));
  }
  const complete = `source "$0"
    completer=$(complete -p voiden-ls | sed 's/.*-F //; s/ .*//')
    COMP_WORDS=(voiden-ls hub sto) COMP_CWORD=2
    "$completer" voiden-ls sto hub && echo "$COMPREPLY"`;
  assert.equal(await sandbox.run("bash", ["-c", complete, file("voiden-ls.bash")]), "stop\n");
});

test("the extension has the program's version, the files that it names, and no others", async (t) => {
  const sandbox = new Sandbox(t);
  const version = (await sandbox.run("voiden-ls", ["--version"])).trim().split(" ")[1];
  fs.cpSync(path.dirname(universal), sandbox.root, { recursive: true });

  const manifest = JSON.parse(sandbox.read("extension/package.json"));
  assert.equal(manifest.version, version);
  assert.equal(sandbox.read("extension/LICENSE.txt"), licence);

  /** @type {{ path?: string, configuration?: string }[]} */
  const contributions = [...manifest.contributes.grammars, ...manifest.contributes.languages];
  /** @type {{ media: { markdown: string } }[]} */
  const steps = manifest.contributes.walkthroughs[0].steps;
  const named = [manifest.main, "dist/viewer.js", "dist/viewer.css", ...steps.map((step) => step.media.markdown)];
  named.push(...contributions.flatMap((it) => it.path ?? it.configuration ?? []));
  const packed = (await sandbox.run("find", ["extension", "-type", "f", "-printf", "%P\n"])).trim().split("\n");
  named.push("LICENSE.txt", "THIRD-PARTY-NOTICES.txt", "package.json", "readme.md");
  assert.deepEqual(new Set(packed), new Set(named.map(path.normalize)));
  assert.doesNotMatch(sandbox.read("extension.vsixmanifest"), /TargetPlatform/);

  // No node_modules goes with it, so all but the editor's API and Node's has to be in the bundle.
  const required = [...sandbox.read(`extension/${manifest.main}`).matchAll(/\brequire\("([^"]+)"\)/g)].map((it) => it[1]);
  assert.deepEqual(new Set(required.filter((name) => !isBuiltin(name))), new Set(["vscode"]));
});

test("the platform's extension is the universal one with the archive's program", async (t) => {
  const sandbox = new Sandbox(t);
  const program = path.join(platform, "bin/voiden-ls");
  assert.match(sandbox.read(path.join(platform, "../extension.vsixmanifest")), new RegExp(`TargetPlatform="linux-${process.arch}"`));
  assert.equal(fs.statSync(program).mode & 0o777, 0o755);
  await sandbox.run("cmp", [program, binary]);
  await sandbox.run("diff", ["-r", "-x", "bin", "-x", "package.json", "-x", "THIRD-PARTY-NOTICES.txt", universal, platform]);

  /** @param {string} folder */
  const manifest = (folder) => ({ ...JSON.parse(sandbox.read(path.join(folder, "package.json"))), files: [], scripts: {} });
  assert.deepEqual(manifest(platform), manifest(universal));
});
