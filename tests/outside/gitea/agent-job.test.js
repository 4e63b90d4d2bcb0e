// What a usual job costs an agent: the bytes of its arguments and of the replies, through the official client.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startAgent } from "../support/agent.js";
import { Sandbox } from "../support/sandbox.js";
import { startGitea } from "./gitea.js";

const GOAL_BYTES = 20_000;
const [filePath, form] = ["smoke.void", "short"];
const [PASSWORD, TOKEN] = ["@auth basic username=gardener password={{PASSWORD}}", "@auth bearer token={{process.token}}"];

/** The status that "Close it" expects is wrong, as an agent's first try may be. */
const SUITE = `### Log in
POST {{API}}/users/gardener/tokens
${PASSWORD}

{"name": "job", "scopes": ["write:user", "write:repository", "write:issue"]}

?? status equals 201
@capture token = body.sha1
@capture token_id = body.id

### Who am I
GET {{API}}/user
${TOKEN}
?? body.login equals gardener

### Create a repository
POST {{API}}/user/repos
${TOKEN}

{"name": "orchard"}

?? status equals 201
@capture repo = body.full_name

### Add a label
POST {{API}}/repos/{{process.repo}}/labels
${TOKEN}

{"name": "urgent", "color": "#ff0000"}

@capture label = body.id

### Open an issue
POST {{API}}/repos/{{process.repo}}/issues
${TOKEN}

{"title": "Prune", "labels": [{{process.label}}]}

?? body.labels[*].name equals urgent
@capture issue = body.number

### Comment
POST {{API}}/repos/{{process.repo}}/issues/{{process.issue}}/comments
${TOKEN}

{"body": "In March"}

?? status equals 201

### Close it
PATCH {{API}}/repos/{{process.repo}}/issues/{{process.issue}}
${TOKEN}

{"state": "closed"}

?? status equals 200

### List the issues
GET {{API}}/repos/{{process.repo}}/issues?state=all
${TOKEN}
?? body[?@.title=='Prune'].state equals closed

### A missing issue
GET {{API}}/repos/{{process.repo}}/issues/404
${TOKEN}
?? status equals 404

### The standing issue
GET {{API}}/repos/gardener/handbook/issues/1
${TOKEN}
?? body.title equals Welcome

### The handbook
GET {{API}}/repos/gardener/handbook
${TOKEN}
?? body.private equals false

### Delete the repository
DELETE {{API}}/repos/{{process.repo}}
${TOKEN}
@option always true

### Delete the token
DELETE {{API}}/users/gardener/tokens/{{process.token_id}}
${PASSWORD}
@option always true
`;

test("an agent writes, changes and debugs a suite of 13 requests", async (t) => {
  const sandbox = new Sandbox(t);
  const gitea = await startGitea(sandbox, "gardener");
  await gitea.send("POST", "/user/repos", { name: "handbook" });
  await gitea.send("POST", "/repos/gardener/handbook/issues", { title: "Welcome" });
  const agent = await startAgent(sandbox);

  /** @type {Record<string, { calls: number, sent: number, received: number }>} */
  const costs = {};
  /** @type {(step: string, name: string, input: Record<string, unknown>, fails?: boolean) => Promise<any>} */
  const call = async (step, name, input, fails = false) => {
    const { isError, text } = await agent.attempt(name, input);
    assert.equal(isError, fails, text);
    const cost = (costs[step] ??= { calls: 0, sent: 0, received: 0 });
    cost.calls += 1;
    cost.sent += Buffer.byteLength(name + JSON.stringify(input));
    cost.received += Buffer.byteLength(text);
    return JSON.parse(text);
  };
  /** @type {(reply: { results: { label: string, result: any }[] }) => { label: string, result: any }} */
  const onlyFailure = ({ results }) => {
    const failures = results.filter(({ result }) => !result.success);
    assert.equal(failures.length, 1);
    return failures[0];
  };

  const variables = { API: `${gitea.url}/api/v1` };
  const { file } = (await call("write", "set_variables", { variables, secrets: ["PASSWORD"] })).askPersonToFillIn;
  sandbox.write(file, sandbox.read(file).replace("PASSWORD: ", `PASSWORD: ${gitea.password}`));
  const written = await call("write", "edit_document", { filePath, form, text: SUITE });
  assert.deepEqual(written.diagnostics, []);

  const { label, result } = onlyFailure(await call("get green, record", "run_request", { filePath }, true));
  const edits = [{ oldText: result.failures[0].expected, newText: String(result.failures[0].actual) }];
  await call("get green, record", "edit_document", { filePath, form, version: written.version, sectionLabel: label, edits });
  assert.equal((await call("get green, record", "run_request", { filePath, record: true })).summary.passed, 13);

  const read = await call("change", "read_document", { filePath, form, sectionLabel: "Who am I" });
  const inserted = `### Reopen it\nPATCH {{API}}/repos/{{process.repo}}/issues/{{process.issue}}\n${TOKEN}\n\n{"state": "open"}\n\n`;
  const changes = [
    { oldText: read.text, newText: "" },
    { oldText: "### A missing issue", newText: `${inserted}### A missing issue` },
    { oldText: "@auth", newText: "X-Trace: job\n@auth", replaceAll: true },
  ];
  const changed = await call("change", "edit_document", { filePath, form, version: read.version, edits: changes });
  // The new header has changed requests that have records.
  assert.deepEqual(new Set(changed.diagnostics.map((/** @type {{ code: string }} */ it) => it.code)), new Set(["outdated-record"]));
  assert.equal(sandbox.read(filePath).match(/X-Trace, job/g)?.length, 13);

  await gitea.send("PATCH", "/repos/gardener/handbook", { private: true });
  const failure = onlyFailure(await call("find a failure", "run_request", { filePath }, true));
  assert.deepEqual([failure.label, failure.result.failures[0].actual], ["The handbook", true]);

  await gitea.send("PATCH", "/repos/gardener/handbook", { private: false });
  await gitea.send("PATCH", "/repos/gardener/handbook/issues/1", { assignees: ["gardener"] });
  const drift = onlyFailure(await call("find drift", "run_request", { filePath, compare: true }, true));
  assert.match(drift.result.error, /body\.assignee: null -> object/);
  assert.deepEqual(await gitea.holdings(), { repos: ["handbook"], tokens: [] });

  const sum = (/** @type {"calls" | "sent" | "received"} */ key) => Object.values(costs).reduce((all, cost) => all + cost[key], 0);
  const total = { calls: sum("calls"), sent: sum("sent"), received: sum("received") };
  for (const [step, { calls, sent, received }] of Object.entries({ ...costs, "in all": total })) {
    t.diagnostic(`${step}: ${calls} calls, ${sent} bytes sent and ${received} received`);
  }
  assert.ok(total.sent + total.received <= GOAL_BYTES);
});
