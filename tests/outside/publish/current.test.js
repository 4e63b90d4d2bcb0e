// A tool goes when its API breaks and is back when it heals, on one connection and without polling.

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../support/eventually.js";
import { Sandbox } from "../support/sandbox.js";
import { PUBLISH, startProject, startPublisher } from "./servers.js";

const revisions = {
  "2025-11-25": { supportedProtocolVersions: ["2025-11-25"] },
  "2026-07-28": { versionNegotiation: { mode: { pin: "2026-07-28" } } },
};

for (const [revision, options] of Object.entries(revisions)) {
  for (const transport of ["stdio", "HTTP"]) {
    test(`withdrawn and back: ${revision}, ${transport}`, async (context) => {
      const sandbox = new Sandbox(context);
      const api = await startProject(sandbox);
      /** @type {string[] | undefined} What the client listed when it was last told of a change. */
      let told;
      /** @type {(error: unknown, tools: { name: string }[] | null) => void} */
      const onChanged = (_error, tools) => void (told = tools?.map(({ name }) => name));
      const client = new Client({ name: "tests", version: "1" }, { ...options, listChanged: { tools: { onChanged } } });
      await client.connect(
        transport === "HTTP"
          ? new StreamableHTTPClientTransport((await startPublisher(sandbox)).url)
          : new StdioClientTransport({ command: "voiden-ls", args: PUBLISH, cwd: sandbox.root, env: sandbox.env, stderr: "ignore" }),
      );
      sandbox.defer(() => client.close());
      const call = () => client.callTool({ name: "get_order", arguments: { id: 41 } });
      await eventually(async () => assert.match(JSON.stringify(await call()), /"body":"\/orders\/41"/));

      api.status = 500;
      await eventually(() => assert.deepEqual(told, []));
      assert.match(JSON.stringify(await call()), /withdrawn/);
      api.status = 200;
      await eventually(() => assert.deepEqual(told, ["get_order"]));
      assert.ok(!(await call()).isError);
    });
  }
}
