// An agent: the official MCP client on `voiden-ls --mcp`.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import assert from "node:assert/strict";

/** @param {import("./sandbox.js").Sandbox} sandbox */
export async function startAgent(sandbox) {
  // The SDK passes on a few more variables of its own accord, which `env -i` drops.
  const variables = Object.entries(sandbox.env).map(([name, value]) => `${name}=${value}`);
  const args = ["-i", ...variables, "voiden-ls", "--mcp"];
  const client = new Client({ name: "tests", version: "1" });
  await client.connect(new StdioClientTransport({ command: "env", args, cwd: sandbox.root }));
  sandbox.defer(() => client.close());

  /**
   * Calls a tool, and gives the text of its reply.
   * @param {string} name
   * @param {Record<string, unknown>} input
   */
  async function attempt(name, input) {
    const { isError, content } = await client.callTool({ name, arguments: input });
    const [{ text }] = /** @type {{ text: string }[]} */ (content);
    return { isError: isError === true, text };
  }

  return {
    attempt,
    /**
     * Calls a tool that has to succeed, and gives its answer.
     * @param {string} name
     * @param {Record<string, unknown>} input
     */
    async call(name, input) {
      const { isError, text } = await attempt(name, input);
      assert.ok(!isError, text);
      return JSON.parse(text);
    },
  };
}
