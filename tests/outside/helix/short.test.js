import assert from "node:assert/strict";
import { test } from "node:test";
import { startAgent } from "../support/agent.js";
import { eventually } from "../support/eventually.js";
import { Sandbox } from "../support/sandbox.js";
import { colours, Helix } from "./helix.js";

const filePath = "orders.void";

test("the short form: open, edit, diagnostic, run, record and save", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  const helix = await Helix.onOrders(sandbox);
  await helix.select("/login");
  await helix.codeAction("Open short form");
  await helix.shows(/NOR . .*orders\.void\.http.*●/);
  await helix.shows(/### Log in/);
  const screen = await helix.colouredScreen();
  assert.match(screen, new RegExp(`${colours.heading}.*### Log in`));
  assert.match(screen, new RegExp(`${colours.key}"user"`));

  await helix.select("/login");
  await helix.type("A?from=short\r@optoin retry 1");
  await helix.leaveInsertMode();
  await helix.shows(/did you mean `@option`/);
  await helix.command("write");
  await helix.shows(/`orders\.void` is not saved: line \d+/);
  await helix.type("xd");
  await helix.lacks(/@optoin retry/);

  await helix.codeAction("Run section");
  await helix.shows(/Log in.* · 200 OK/);
  await helix.command("quit");
  await helix.shows(/NOR . .*orders\.void\.http/);
  await helix.select("/login");
  await helix.codeAction("Record result");
  await helix.shows(/@record 200 OK/);
  await helix.command("write");
  await eventually(() => assert.match(sandbox.read(filePath), /\/login\?from=short"[^]*type: response\n/));

  // An agent's record goes to the disk, appears here, and keeps no later save from working.
  const [agent, section] = [await startAgent(sandbox), { filePath, sectionLabel: "Create an order" }];
  await agent.call("run_request", section).catch(() => {});
  await agent.call("write_result", section);
  await helix.shows(/@record 201/);
  await helix.select("from=short");
  await helix.type("a-again");
  await helix.leaveInsertMode();
  await helix.command("write");
  await eventually(() => assert.match(sandbox.read(filePath), /from=short-again[^]*status: 201/));
});
