import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { block, listen } from "../protocols/support.js";
import { checkout, Sandbox } from "../support/sandbox.js";

/** @typedef {{ status?: number, headers?: Record<string, string>, body?: string | object }} Reply */

const PASSWORD = 'a "quoted" phrase';
const EXAMPLE = /^````markdown\n(.*?)^````$/gms;
const page = fs.readFileSync(path.join(checkout, "docs/recipes.md"), "utf8");
const examples = page.split(/^## /m).flatMap((part) => {
  return [...part.matchAll(EXAMPLE)].map(([, source]) => ({ heading: part.split("\n")[0], source, hasPassed: false }));
});

/**
 * The example under a heading, which has to pass `check`, and a server for it.
 * @param {import("node:test").TestContext} t
 * @param {(line: string, base: string) => Reply} answer Gets the method and the path.
 */
async function recipe(t, answer) {
  const example = examples.find(({ heading }) => heading === t.name);
  assert.ok(example, `the page has no example under "${t.name}"`);
  const sandbox = new Sandbox(t);
  /** @type {{ line: string, headers: http.IncomingHttpHeaders, body: string }[]} */
  let received = [];
  const server = http.createServer(async (request, response) => {
    const line = `${request.method} ${request.url}`;
    received.push({ line, headers: request.headers, body: await text(request) });
    const { status = 200, headers, body = {} } = answer(line, `http://${request.headers.host}`);
    const isXml = typeof body === "string";
    response.writeHead(status, { "Content-Type": isXml ? "application/xml" : "application/json", ...headers });
    response.end(isXml ? body : JSON.stringify(body));
  });
  const { host } = await listen(sandbox, server);
  const common = ["try.void", "--env-var", `BASE=http://${host}`];
  Object.assign(sandbox.env, { PASSWORD });
  sandbox.write("try.void", example.source);
  await sandbox.run("voiden-ls", ["check", "--deny-warnings", ...common]).catch((error) => assert.fail(error.stdout + error.stderr));

  /**
   * Gives what the server received in a run that ends with this exit code.
   * @param {number} expectedCode
   * @param {string[]} flags
   */
  async function run(expectedCode, ...flags) {
    received = [];
    const running = sandbox.run("voiden-ls", ["run", ...common, ...flags]);
    const { code, stdout, stderr } = await running.then((output) => ({ code: 0, stdout: output, stderr: "" }), (error) => error);
    assert.equal(code, expectedCode, stdout + stderr);
    if (example && code === 0) example.hasPassed = true;
    return received;
  }
  return { sandbox, run };
}

/** @param {{ line: string }[]} requests */
const linesOf = (requests) => requests.map(({ line }) => line);

test("Log in", async (t) => {
  /** @type {Reply} */
  let reply = { body: { token: "issued-to-ann" } };
  const { run } = await recipe(t, () => reply);
  const requests = await run(0);
  assert.deepEqual(linesOf(requests), ["POST /login", "GET /me"]);
  assert.deepEqual(JSON.parse(requests[0].body), { user: "ann", password: PASSWORD });
  assert.equal(requests[1].headers.authorization, "Bearer issued-to-ann");

  reply = { status: 401 };
  assert.deepEqual(linesOf(await run(1)), ["POST /login"]);
});

test("Filter a list", async (t) => {
  const [emma, kim, ulysses] = [
    { id: 7, title: "Emma", state: "lent" },
    { id: 8, title: "Kim", state: "in" },
    { id: 9, title: "Ulysses", state: "in" },
  ];
  /** @type {object[]} */
  let items = [kim, emma, ulysses];
  const { sandbox, run } = await recipe(t, () => ({ body: { items } }));
  assert.deepEqual(linesOf(await run(0)), ["GET /books"]);

  for (items of [
    [kim, { ...emma, state: "lost" }, ulysses],
    [kim, ulysses],
    [kim, emma, { ...ulysses, id: undefined }],
    [kim, emma],
  ]) {
    await run(1);
  }

  items = [emma];
  sandbox.write("try.void", sandbox.read("try.void").replace('equals, "2"', 'equals, "0"'));
  await run(0);
});

test("Get the next page", async (t) => {
  const { run } = await recipe(t, (_, base) => ({
    headers: { Link: `<${base}/authors?after=z>; rel="last", <${base}/authors?after=k%2B&size=2>; rel="next"` },
  }));
  assert.deepEqual(linesOf(await run(0)), ["GET /authors", "GET /authors?after=k%2B&size=2"]);
});

test("Poll until it is ready", async (t) => {
  const states = ["queued", "running", "done"];
  const { run } = await recipe(t, () => ({ body: { state: states.shift() } }));
  assert.deepEqual(linesOf(await run(0)), Array(3).fill("GET /exports/latest"));
});

test("Clean up", async (t) => {
  let [id, broken] = [40, "GET /test"];
  const { sandbox, run } = await recipe(t, (line) => {
    if (line === broken) return { status: 500 };
    return line === "POST /shelves" ? { status: 201, body: { id: ++id } } : {};
  });
  assert.deepEqual(linesOf(await run(0)), ["POST /shelves", "DELETE /shelves/41"]);

  const tests = ["First", "Second"].map((label) => {
    return block("request-separator", { label }) + block("request", {}, [{ type: "url", content: "{{BASE}}/test" }]);
  });
  sandbox.write("try.void", sandbox.read("try.void").replace("```void\n---\ntype: request-separator", `${tests.join("")}$&`));
  assert.deepEqual(linesOf(await run(1, "--bail")), ["POST /shelves", "GET /test", "DELETE /shelves/42"]);

  broken = "POST /shelves";
  assert.deepEqual(linesOf(await run(1, "--bail")), ["POST /shelves"]);
});

test("Run rows of data", async (t) => {
  const { run } = await recipe(t, () => ({ status: 201 }));
  assert.deepEqual(
    (await run(0)).map(({ line, body }) => [line, JSON.parse(body)]),
    [
      ["POST /genres", { name: "Poetry", floor: 1 }],
      ["POST /genres", { name: "Travel", floor: 2 }],
    ],
  );
});

test("Send and check XML", async (t) => {
  const [emma, persuasion] = ['<book id="7"><title>Emma</title></book>', '<book id="3"><title>Persuasion</title></book>'];
  let books = persuasion + emma;
  const { run } = await recipe(t, () => ({ body: `<found xmlns="urn:example:library">${books}</found>` }));
  assert.deepEqual(
    (await run(0)).map(({ line, headers, body }) => [line, headers["content-type"], body]),
    [["POST /search", "application/xml", "<search><author>Austen</author></search>"]],
  );

  for (books of [emma, persuasion + persuasion]) await run(1);
});

test("every example of the page was run", () => {
  assert.deepEqual(examples.filter(({ hasPassed }) => !hasPassed), []);
  assert.doesNotMatch(page.replace(EXAMPLE, ""), /```(void|yaml|markdown)/);
});
