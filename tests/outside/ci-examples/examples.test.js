import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { Sandbox } from "../support/sandbox.js";
import { example } from "./manual.js";

const TOKEN = "a-secret-of-the-ci";
const NAMES = ["a", "b", "c", "d"];

/** @param {string} name */
const requestFile = (name) => `\`\`\`void
---
type: request
content:
  - { type: method, content: GET }
  - { type: url, content: "{{BASE_URL}}/${name}" }
---
\`\`\`

\`\`\`void
---
type: headers-table
content:
  - type: table
    rows:
      - row: [X-Token, "{{API_TOKEN}}"]
---
\`\`\`
`;

/**
 * Runs a job on each of its machines: together they send every request once. With a wrong token, each fails.
 * @param {Sandbox} sandbox
 * @param {(token: string) => { script: string, variables: Record<string, unknown> }[]} machines
 * @param {string} artifacts The folder that the job keeps.
 * @param {string} junit
 */
async function checkJob(sandbox, machines, artifacts, junit) {
  /** @type {string[]} */
  const accepted = [];
  const server = http.createServer(({ url = "", headers }, response) => {
    if (headers["x-token"] === TOKEN) accepted.push(url.slice(1));
    response.writeHead(headers["x-token"] === TOKEN ? 200 : 401).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  sandbox.defer(() => server.close().closeAllConnections());
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const environments = { local: { variables: {} }, staging: { variables: { BASE_URL: `http://127.0.0.1:${port}` } } };
  sandbox.write(".voiden/env-public.yaml", JSON.stringify(environments));
  for (const name of NAMES) sandbox.write(`api/${name}.void`, requestFile(name));

  for (const token of [TOKEN, "a-wrong-token"]) {
    for (const { script, variables } of machines(token)) {
      fs.rmSync(sandbox.path(artifacts), { recursive: true, force: true });
      const assignments = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
      const job = sandbox.run("env", ["CI=true", ...assignments, "bash", "-e", "-c", script]);
      await (token === TOKEN ? job : assert.rejects(job, { code: 1 }));
      assert.equal(sandbox.read(junit).includes("<failure"), token !== TOKEN);
      const reports = fs.readdirSync(sandbox.path(artifacts));
      assert.deepEqual(reports.sort(), ["junit.xml", "report.html"]);
      for (const name of reports) assert.ok(!sandbox.read(path.join(artifacts, name)).includes(token), name);
    }
  }
  assert.deepEqual(accepted.sort(), NAMES);
}

test("the GitHub Actions example passes actionlint", async (t) => {
  const sandbox = new Sandbox(t);
  sandbox.write("workflow.yml", example("GitHub Actions"));
  assert.equal(await sandbox.run("actionlint", ["workflow.yml"]), "");
});

test("the GitHub Actions example works", (t) => {
  /** @type {{ strategy: { matrix: { shard: number[] } }, steps: any[] }} */
  const { strategy, steps } = parse(example("GitHub Actions")).jobs.api;
  const { run, env } = steps.find((step) => step.run);
  /** @param {string} token */
  const machines = (token) =>
    strategy.matrix.shard.map((shard) => ({
      script: run.replace("${{ matrix.shard }}", shard),
      variables: JSON.parse(JSON.stringify(env).replace("${{ secrets.API_TOKEN }}", token)),
    }));
  const artifacts = steps.at(-1).with.path;
  return checkJob(new Sandbox(t), machines, artifacts, path.join(artifacts, "junit.xml"));
});

test("the GitLab example works", (t) => {
  const { parallel, script, artifacts } = parse(example("GitLab CI")).api;
  /** @param {string} token */
  const machines = (token) =>
    Array.from({ length: parallel }, (_, index) => ({
      script: script.join("\n"),
      variables: { CI_NODE_INDEX: index + 1, CI_NODE_TOTAL: parallel, API_TOKEN: token },
    }));
  return checkJob(new Sandbox(t), machines, artifacts.paths[0], artifacts.reports.junit);
});
