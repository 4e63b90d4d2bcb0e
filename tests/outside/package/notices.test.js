// The notices are made from the lock files. These tests compare them with what has really been built.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { binary, Sandbox } from "../support/sandbox.js";
import { platform, source, universal, unpacked } from "./release.js";

/**
 * The texts of each component, by its name and version.
 * @param {string} folder
 */
function noticesIn(folder) {
  const [list, ...texts] = fs.readFileSync(path.join(folder, "THIRD-PARTY-NOTICES.txt"), "utf8").split(/^=+ Text \d+ =+$/m);
  return new Map(
    list.trim().split("\n\n").slice(2).map((entry) => {
      const own = [...entry.matchAll(/: text (\d+)$/gm)].map(([, number]) => texts[Number(number) - 1].trim());
      assert.ok(own.join("").length > 100, `there is no licence text for ${entry}`);
      return [entry.split(/ \(|\n/)[0], own.join("\n")];
    }),
  );
}

test("the archive has a notice for each crate that the program's panics name, and for the C code in them", async (t) => {
  const notices = noticesIn(unpacked);
  const pattern = "/registry/src/[a-z0-9.-]+/[A-Za-z0-9_.+-]+/src/";
  const paths = await new Sandbox(t).run("grep", ["--text", "--only-matching", "--extended-regexp", pattern, binary]);
  const crates = new Set(paths.trim().split("\n").map((it) => it.split("/")[4].replace(/-(?=\d+\.\d+\.\d)/, " ")));
  assert.ok(crates.size > 100);
  assert.deepEqual([...crates].filter((crate) => !notices.has(crate)), []);

  /** @param {string} name */
  const textOf = (name) => [...notices].find(([it]) => it.startsWith(`${name} `))?.[1] ?? "";
  assert.match(textOf("rquickjs-sys"), /Fabrice Bellard[^]*Unicode, Inc/);
  assert.match(textOf("tree-sitter"), /Unicode, Inc/);
  assert.match(textOf("ring"), /fiat-crypto/);
  assert.match(textOf("The Rust standard"), /Apache License/);
  for (const unshipped of ["proptest", "cc", "serde_derive", "voiden-ls-cli"]) assert.equal(textOf(unshipped), "", unshipped);
});

test("the extension has a notice for each package in its bundles", async (t) => {
  const sandbox = new Sandbox(t);
  const entries = ["src/extension.ts", "viewer/viewer.ts"].map((name) => path.join(source, name));
  const flags = ["--bundle", "--platform=node", "--external:vscode", "--outdir=out", "--metafile=meta.json"];
  await sandbox.run(path.join(source, "node_modules/.bin/esbuild"), [...entries, ...flags]);
  const inputs = Object.keys(JSON.parse(sandbox.read("meta.json")).inputs);
  const folders = new Set(inputs.flatMap((file) => file.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const bundled = [...folders].map((folder) => JSON.parse(sandbox.read(`${folder}/package.json`)));
  assert.ok(bundled.length > 0);
  const notices = noticesIn(universal);
  assert.deepEqual(bundled.map(({ name, version }) => `${name} ${version}`).filter((it) => !notices.has(it)), []);
});

test("the platform's extension has the notices of both", () => {
  assert.deepEqual([...noticesIn(platform).keys()], [...noticesIn(universal).keys(), ...noticesIn(unpacked).keys()]);
});
