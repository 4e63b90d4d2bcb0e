import { buildSchema } from "graphql";
import { useServer } from "graphql-ws/use/ws";
import assert from "node:assert/strict";
import http from "node:http";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { eventually } from "../support/eventually.js";
import { Sandbox } from "../support/sandbox.js";
import { bearer, block, dataOf, expecting, fails, listen, options, passes } from "./support.js";

const schema = buildSchema("type Query { hello: String } type Subscription { count(to: Int, then: String): Int! }");

/** @param {import("node:test").TestContext} t */
async function serve(t) {
  const sandbox = new Sandbox(t);
  const server = http.createServer();
  const { host, drop } = await listen(sandbox, server);
  const seen = { running: 0 };
  /** @param {{ to?: number, then?: string }} args */
  async function* count({ to = Infinity, then }) {
    seen.running++;
    try {
      for (let n = 1; n <= to; n++) yield await sleep(5, { count: n });
      if (then === "fail") yield { count: null };
      if (then === "drop") await sleep(100).then(drop).then(() => sleep(100));
    } finally {
      seen.running--;
    }
  }
  const roots = { query: { hello: () => "hi" }, subscription: { count } };
  useServer(
    { schema, roots, onConnect: ({ connectionParams }) => connectionParams?.Authorization === "Bearer right-token" },
    new WebSocketServer({ server }),
  );
  /** @param {string} body */
  const query = (body, token = "{{TOKEN}}", scheme = "http") =>
    block("gqlquery", {}, [{ type: "gqlurl", content: `${scheme}://{{HOST}}` }, { type: "gqlbody", attrs: { body } }]) +
    bearer(token);
  sandbox.write(".env", `HOST=${host}\nTOKEN=right-token\nTO=2\n`);
  return { sandbox, query, seen };
}

test("a subscription runs to its end, with variables and the credential in its first message", async (t) => {
  const { sandbox, query } = await serve(t);
  const variables = block("gqlvariables", { body: '{"to": {{TO}}}' });
  const text = query("# two\nsubscription Count($to: Int) { count(to: $to) }") + variables;
  const result = await passes(sandbox, text + expecting("body.events[1].data.count", "2"));
  assert.deepEqual([result.protocol, result.body.endedBy, dataOf(result)], ["graphql", "server", [{ count: 1 }, { count: 2 }]]);
});

test("a query to a ws:// URL goes over the socket", async (t) => {
  const { sandbox, query } = await serve(t);
  assert.deepEqual(dataOf(await passes(sandbox, query("{ hello }", "{{TOKEN}}", "ws"))), [{ hello: "hi" }]);
});

test("one that never ends is stopped on the server too", async (t) => {
  const { sandbox, query, seen } = await serve(t);
  const { body } = await passes(sandbox, query("subscription { count }") + options({ max_events: "3" }));
  assert.deepEqual([body.events.length, body.endedBy], [3, "max_events"]);
  await eventually(() => assert.equal(seen.running, 0));
});

test("refusal, errors and a drop fail the section", async (t) => {
  const { sandbox, query } = await serve(t);
  await fails(sandbox, query("subscription { count }", "wrong-token"), /code 4403/);
  await fails(sandbox, query("subscription { missing }"), /GraphQL error: Cannot query field "missing"/);
  const failing = query('subscription { count(to: 1, then: "fail") }');
  await fails(sandbox, failing, /GraphQL error: Cannot return null/);
  await passes(sandbox, failing + expecting("body.events[1].errors.length", "1"));
  const dropped = await fails(sandbox, query('subscription { count(to: 1, then: "drop") }'), /broke off/);
  assert.deepEqual([dataOf(dropped), dropped.body.endedBy], [[{ count: 1 }], "error"]);
});
