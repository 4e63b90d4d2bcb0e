import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { Sandbox } from "../support/sandbox.js";
import { startGitea } from "./gitea.js";

const INHERITED = ".voiden-inherited.void";
const NOTHING = { repos: [], tokens: [] };

test("the smoke suite against Gitea", async (t) => {
  const sandbox = new Sandbox(t);
  fs.cpSync(path.join(import.meta.dirname, "project"), sandbox.root, { recursive: true });
  const gitea = await startGitea(sandbox, "gardener");
  Object.assign(sandbox.env, { GITEA_URL: gitea.url, GITEA_PASSWORD: gitea.password });

  /** @param {string[]} flags */
  const failing = (...flags) =>
    sandbox.run("voiden-ls", ["run", "smoke.void", ...flags]).then(
      (output) => assert.fail(`the run passed:\n${output}`),
      (error) => {
        assert.equal(error.code, 1, error.stdout + error.stderr);
        return /** @type {string} */ (error.stdout);
      },
    );

  await t.test("has no script, and nothing to warn of", async () => {
    assert.doesNotMatch(sandbox.read("smoke.void"), /_script/);
    await sandbox.run("voiden-ls", ["check", "--deny-warnings"]).catch((error) => assert.fail(error.stdout));
  });

  await t.test("passes, and leaves nothing behind", async () => {
    const output = await sandbox.run("voiden-ls", ["run", "smoke.void"]).catch((error) => assert.fail(error.stdout));
    assert.match(output, /22 passed/);
    assert.deepEqual(await gitea.holdings(), NOTHING);
  });

  await t.test("keeps to Gitea's own description, where a renamed member marks the requests that use it", async (subtest) => {
    const description = await (await fetch(`${gitea.url}/swagger.v1.json`)).json();
    sandbox.write("swagger.json", JSON.stringify(description));
    await sandbox.writeShort("link.void", "@openapi swagger.json\n");
    const [inherited, link] = [sandbox.read(INHERITED), sandbox.read("link.void")];
    fs.rmSync(sandbox.path("link.void"));
    sandbox.write(INHERITED, `${inherited}\n${link}`);
    subtest.after(() => sandbox.write(INHERITED, inherited));
    const marks = async () => {
      /** @type {{ severity: string, message: string }[]} */
      const diagnostics = JSON.parse(await sandbox.run("voiden-ls", ["check", "--json"])).diagnostics;
      return diagnostics.filter(({ severity }) => severity !== "hint").map(({ message }) => message);
    };
    assert.deepEqual(await marks(), []);
    await sandbox.run("voiden-ls", ["run", "smoke.void"]).catch((error) => assert.fail(error.stdout));
    const { covered, missing } = JSON.parse(await sandbox.run("voiden-ls", ["coverage", "--json"]));
    assert.ok(covered > 10 && !missing.includes("POST /user/repos") && missing.includes("GET /version"));

    const { Issue, CreateLabelOption } = description.definitions;
    Issue.properties = { ...Issue.properties, state: undefined, status: Issue.properties.state };
    CreateLabelOption.properties = { ...CreateLabelOption.properties, color: undefined, colour: CreateLabelOption.properties.color };
    CreateLabelOption.required = ["name", "colour"];
    sandbox.write("swagger.json", JSON.stringify(description));
    assert.deepEqual(await marks(), [
      "the response of `POST /repos/{owner}/{repo}/issues` has no `state` here",
      "the response of `GET /repos/{owner}/{repo}/issues` has no `state` here",
      "the response of `GET /repos/{owner}/{repo}/issues` has no `state` here",
      "the description has no `body.color`; did you mean `colour`?",
    ]);
  });

  await t.test("leaves nothing behind after a failure", async () => {
    const output = await failing("--bail", "--env-var", "ISSUE_COUNT=4");
    assert.match(output, /There are three/);
    assert.doesNotMatch(output, /First page/);
    assert.deepEqual(await gitea.holdings(), NOTHING);
  });

  await t.test("reports a failed login once", async () => {
    const output = await failing("--env-var", "GITEA_PASSWORD=not-the-password");
    assert.match(output, /1 failed/);
    assert.ok(output.split("\n").length < 50, output);
  });
});
