// The action and the pre-commit hook. The `package` suite tests how the action installs the program.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { parse, stringify } from "yaml";
import { checkout, Sandbox } from "../support/sandbox.js";
import { action, runAction } from "./action.js";
import { example } from "./manual.js";

/** @param {string} url */
const get = (url) => `\`\`\`void
---
type: request
attrs: { uid: ${randomUUID()} }
content: [{ type: method, content: GET }, { type: url, content: "${url}" }]
---
\`\`\`
`;
const sound = () => get("http://127.0.0.1/");
const BROKEN = "```void\n---\ntype: [\n---\n```\n";
const HOSTILE = "-a 'b' \"c\" $(touch ran) `touch ran`; touch ran";

/** @param {import("node:test").TestContext} t */
function project(t) {
  const sandbox = new Sandbox(t);
  const environments = { local: { variables: {} }, staging: { variables: { HOST: "127.0.0.1" } } };
  sandbox.write(".voiden/env-public.yaml", JSON.stringify(environments));
  sandbox.write("api/orders.void", get("http://{{HOST}}/"));
  return sandbox;
}

test("the action's steps and its example pass actionlint", async (t) => {
  const sandbox = new Sandbox(t);
  await sandbox.run("git", ["init", "--quiet"]);
  // actionlint reads only workflows. It checks an action's inputs where one uses it, and its scripts as a job's own.
  fs.cpSync(path.join(checkout, "action.yml"), sandbox.path("action.yml"));
  sandbox.write(".github/workflows/example.yml", example("The action").replace(/OWNER\/voiden-ls@\S+/, "./"));
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: "string" }]));
  const jobs = { check: { "runs-on": "ubuntu-latest", steps: action.runs.steps } };
  sandbox.write(".github/workflows/steps.yml", stringify({ on: { workflow_call: { inputs } }, jobs }));
  assert.equal(await sandbox.run("actionlint", []), "");
});

test("the action's example passes, and fails on a warning", async (t) => {
  const sandbox = project(t);
  const inputs = parse(example("The action")).jobs.check.steps.at(-1).with;
  sandbox.write("elsewhere.void", BROKEN);
  const { code, output } = await runAction(sandbox, inputs);
  assert.deepEqual([code, output], [0, "1 file checked: 0 errors, 0 warnings\n"]);
  sandbox.write("api/orders.void", get("http://{{TYPO}}/"));
  assert.equal((await runAction(sandbox, inputs)).code, 1);
  assert.equal((await runAction(sandbox, { ...inputs, "deny-warnings": false })).code, 0);
});

test("the action checks everything by default, or the paths from a folder", async (t) => {
  const sandbox = project(t);
  sandbox.write("api/orders.void", sound());
  sandbox.write("api/more/users.void", sound());
  sandbox.write("elsewhere.void", BROKEN);
  const everything = await runAction(sandbox, {});
  assert.equal(everything.code, 1);
  assert.match(everything.output, /elsewhere\.void:\d/);
  const some = await runAction(sandbox, { "working-directory": "api", paths: "orders.void\n\n  more/**/*.void\n", portable: true });
  assert.equal(some.output, "2 files checked: 0 errors, 0 warnings\n");
});

test("the action's inputs stay text", async (t) => {
  const sandbox = project(t);
  sandbox.write(`${HOSTILE}/${HOSTILE}.void`, sound());
  assert.match((await runAction(sandbox, { "working-directory": HOSTILE, paths: `${HOSTILE}.void` })).output, /^1 file checked: 0 errors/);
  for (const name of ["paths", "environment", "profile", "deny-warnings", "portable"]) {
    const { code, output } = await runAction(sandbox, { [name]: `${HOSTILE}!` });
    assert.equal(code, 2, name);
    assert.ok(output.includes(`${HOSTILE}!`) || output.includes(`${name} has to be true or false`), output);
  }
  assert.equal(await sandbox.run("find", [sandbox.folder, "-name", "ran*"]), "");
});

test("pre-commit refuses a commit with a broken file, and checks only what is staged", async (t) => {
  const sandbox = project(t);
  /** @param {string[]} args */
  const git = (...args) => sandbox.run("git", ["-c", "user.name=Tests", "-c", "user.email=tests@example.com", ...args]);
  const hooks = path.join(sandbox.folder, "hooks");
  fs.cpSync(path.join(checkout, ".pre-commit-hooks.yaml"), path.join(hooks, ".pre-commit-hooks.yaml"));
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Hooks"], ["tag", "vVERSION"]]) await git("-C", hooks, ...args);

  const config = example("The hook, in `.pre-commit-config.yaml`").replace(/https:\S+/, hooks);
  sandbox.write(".pre-commit-config.yaml", config);
  sandbox.write(`${HOSTILE}.void`, BROKEN);
  sandbox.write("README.md", "Not a request.\n");
  await git("init");
  await sandbox.run("pre-commit", ["install"]);
  await git("add", ".");
  await assert.rejects(git("commit", "-m", "Broken"), { code: 1, stderr: /touch ran\.void:\d[^]*2 files checked: 1 error/ });

  // Now with the hook's own arguments.
  sandbox.write(".pre-commit-config.yaml", config.replace(/ *args:.*\n/, ""));
  sandbox.write("api/orders.void", sound());
  sandbox.write(`${HOSTILE}.void`, sound());
  await git("add", ".");
  sandbox.write("untracked.void", BROKEN);
  await git("commit", "-m", "Sound");
  assert.ok(!fs.existsSync(sandbox.path("ran")));
});
