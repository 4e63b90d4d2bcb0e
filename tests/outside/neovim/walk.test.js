// The main job: a person in Neovim and an agent work on one file.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startAgent } from "../support/agent.js";
import { eventually } from "../support/eventually.js";
import { Sandbox } from "../support/sandbox.js";
import { Neovim } from "./neovim.js";

const filePath = "orders.void";
const RESPONSE_BLOCK = /\n## Response recorded\n\n```void\n---\ntype: response\n[^]*?\n---\n```\n/g;

/**
 * On a busy machine the typing can outrun the server, and the agent is then told to try again.
 * @param {Awaited<ReturnType<typeof startAgent>>} agent
 * @param {string} runId
 */
async function record(agent, runId) {
  for (let attemptsLeft = 20; ; attemptsLeft--) {
    try {
      return await agent.call("write_result", { filePath, runId });
    } catch (error) {
      if (attemptsLeft === 0 || !/nothing was written;.* try again/.test(String(error))) throw error;
    }
  }
}

test("a person and an agent run and record in one unsaved buffer", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  const saved = sandbox.read(filePath);
  const neovim = await Neovim.onOrders(sandbox);
  const agent = await startAgent(sandbox);

  // A problem shows while it is being typed, and goes when it is mended.
  await neovim.goTo("SHOP_USER");
  await neovim.type("iMY_");
  await eventually(async () => assert.match((await neovim.diagnostics()).join(), /undefined-variable: .*MY_SHOP_USER/));
  await neovim.type("<BS><BS><BS><Esc>");
  await eventually(async () => assert.doesNotMatch((await neovim.diagnostics()).join(), /SHOP_USER/));

  // The person runs a section from its lens, and records the response.
  await neovim.goTo("```void");
  await neovim.shows(/▶ Run section/);
  await neovim.runLens("Run section");
  await neovim.shows(/✓ Run section · 200 OK · \d+ ms · 2\/2/);
  await neovim.shows(/"user": "demo"/);
  await neovim.runLens("Record result");
  await neovim.says(/Log in: recorded 200 OK/);
  assert.equal((await neovim.text()).match(RESPONSE_BLOCK)?.length, 1);

  // The agent sends text that is only in the buffer, with the token that the person's run captured.
  await neovim.goTo("Green tea");
  await neovim.type("cwOolong<Esc>");
  const order = { filePath, sectionLabel: "Create an order" };
  const reply = await eventually(async () => {
    const answer = await agent.call("run_request", order);
    assert.match(JSON.stringify(answer.results[0].result.body), /Oolong tea/);
    return answer;
  });
  assert.equal(reply.source, "buffer");

  // What the agent's run captured is in the person's hover, with every digit.
  const [orderId] = /** @type {string[]} */ (JSON.stringify(reply.results[0].result.body).match(/\d{16}/));
  await neovim.goTo("order_id}}");
  const hover = await neovim.hover();
  assert.ok(hover.includes(orderId), hover);
  assert.match(hover, /Create an order/);

  // The agent records again and again, above the line where the person is typing.
  const before = await neovim.text();
  let typed = "";
  let isRecording = true;
  let pauseMs = 1;
  await neovim.type("Go<CR>");
  const typing = (async () => {
    for (let word = 0; isRecording; word++) {
      for (const key of `é${word}🍵 `) {
        typed += key;
        await neovim.type(key);
        await sleep(5);
      }
      // An edit lands between two keys, so the pauses grow until they are long enough for this machine.
      await sleep((pauseMs *= 1.5));
    }
  })();
  let written;
  try {
    for (let round = 0; round < 5; round++) {
      const keysBefore = typed.length;
      const { results } = await agent.call("run_request", order);
      pauseMs = 1;
      written = await record(agent, results[0].result.runId);
      assert.equal(written.source, "buffer");
      written.orderId = JSON.stringify(results[0].result.body).match(/\d{16}/)?.[0];
      await eventually(() => assert.ok(typed.length > keysBefore));
    }
  } finally {
    isRecording = false;
    await typing;
  }
  await neovim.type("<Esc>");

  const after = await neovim.text();
  assert.equal(after.replace(RESPONSE_BLOCK, ""), `${before.replace(RESPONSE_BLOCK, "")}\n${typed}\n`);
  const blocks = after.match(RESPONSE_BLOCK) ?? [];
  assert.equal(blocks.length, 2);
  assert.match(blocks[1], new RegExp(`${written.orderId}[^]*Oolong tea`));
  assert.doesNotMatch(after, /open-sesame/);
  assert.equal(sandbox.read(filePath), saved);
  assert.doesNotMatch(await neovim.messages(), /newer than edits|Error/);
});

test("a buffer without edits is reloaded when an agent writes its file", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  const neovim = await Neovim.onOrders(sandbox, "vim.o.autoread = false");
  const agent = await startAgent(sandbox);
  await neovim.shows(/Run section/);

  const login = { filePath, sectionLabel: "Log in" };
  await agent.call("run_request", login);
  await neovim.shows(/✓ Run section · 200 OK/);
  assert.equal((await agent.call("write_result", login)).source, "disk");

  assert.match(sandbox.read(filePath), RESPONSE_BLOCK);
  await eventually(async () => assert.equal(await neovim.text(), sandbox.read(filePath)));
  assert.equal(await neovim.lua("return vim.bo.modified"), false);
  await eventually(async () => assert.doesNotMatch((await neovim.diagnostics()).join(), /stale-buffer/));
});

test("unsaved edits survive a change on disk", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  const neovim = await Neovim.onOrders(sandbox);
  await neovim.shows(/Run section/);
  await neovim.type("A mine<Esc>");
  await neovim.shows(/# Orders mine/);

  sandbox.write(filePath, sandbox.read(filePath).replace("# Orders", "# Orders theirs"));
  await neovim.type("A too<Esc>");
  await eventually(async () => assert.match((await neovim.diagnostics()).join(), /stale-buffer: .*lines that are edited here/));
  assert.match(await neovim.text(), /^# Orders mine too\n/);
});
