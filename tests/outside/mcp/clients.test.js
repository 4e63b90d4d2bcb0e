// From an empty folder to an authored, failing, repaired, passing and recorded request, by tools alone.

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { Sandbox } from "../support/sandbox.js";
import { startApi, startHttpServer } from "./servers.js";

const [OLDEST, LAST_WITH_SESSIONS, NEWEST] = ["2024-11-05", "2025-11-25", "2026-07-28"];
const filePath = "orders.void";

/**
 * @param {Client} client
 * @param {string} api
 */
async function walk(client, api) {
  let session = {};
  /** @type {(name: string, input: object, fails?: boolean) => Promise<any>} */
  const call = async (name, input, fails = false) => {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: { ...input, ...session } });
    assert.equal(isError ?? false, fails, JSON.stringify(content));
    const { sessionId } = /** @type {{ sessionId?: string }} */ (structuredContent);
    if (sessionId) session = { sessionId };
    return structuredContent;
  };
  assert.ok((await client.listTools()).tools.some((tool) => tool.name === "add_request"));
  assert.deepEqual((await call("list_void_files", {})).items, []);

  const assertions = [{ field: "status", expected: 200 }];
  const create = { filePath, label: "Create", url: `${api}/orders`, body: { item: "tea" }, captures: { id: "body.id" } };
  await call("add_request", { ...create, assertions });
  await call("add_request", { filePath, label: "Read", curl: `curl '${api}/orders/{{process.id}}'` });
  const failed = await call("run_request", { filePath, sectionLabel: "Create" }, true);
  assert.equal(failed.results[0].result.reportEntries[0].actual, 201);
  assert.equal((await call("check_file", { filePath })).diagnostics[0].code, "assertion-failed");

  const { version } = await call("read_document", { filePath });
  const repaired = await call("edit_document", { filePath, version, edits: [{ oldText: '"200"', newText: '"201"' }] });
  assert.deepEqual(repaired.diagnostics, []);
  const { runId } = (await call("run_request", { filePath, sectionLabel: "Create" })).results[0].result;
  assert.equal((await call("read_result", { runId, path: "id" })).value, 41);
  await call("run_request", { filePath, sectionLabel: "Read" });
  await call("write_result", { filePath, runId });

  const { resources } = await client.listResources();
  assert.match(JSON.stringify(await client.readResource({ uri: resources[0].uri })), /name: voiden-ls/);
}

/** @type {Record<string, (sandbox: Sandbox, revision: string, api: string, url?: string) => Promise<unknown>>} */
const clients = {
  async TypeScript(sandbox, revision, api, url) {
    const options =
      revision === NEWEST ? { versionNegotiation: { mode: { pin: revision } } } : { supportedProtocolVersions: [revision] };
    const client = new Client({ name: "tests", version: "1" }, options);
    const stdio = { command: "voiden-ls", args: ["--mcp"], cwd: sandbox.root, env: sandbox.env };
    await client.connect(url ? new StreamableHTTPClientTransport(new URL(url)) : new StdioClientTransport(stdio));
    sandbox.defer(() => client.close());
    assert.equal(client.getNegotiatedProtocolVersion(), revision);
    await walk(client, api);
  },
  Python(sandbox, revision, api, url) {
    return sandbox.run("python", [path.join(import.meta.dirname, "walk.py"), revision, api, ...(url ? [url] : [])]);
  },
};

for (const [language, run] of Object.entries(clients)) {
  for (const revision of [OLDEST, LAST_WITH_SESSIONS, NEWEST]) {
    for (const transport of ["stdio", "HTTP"]) {
      test(`${language}, ${revision}, ${transport}`, async (context) => {
        const sandbox = new Sandbox(context);
        await run(sandbox, revision, await startApi(sandbox), transport === "HTTP" ? await startHttpServer(sandbox) : undefined);
        assert.match(sandbox.read(filePath), /type: response\n[^]*status: 201\n[^]*label: Read/);
      });
    }
  }
}
