import assert from "node:assert/strict";
import { test } from "node:test";
import { startAgent } from "../support/agent.js";
import { eventually } from "../support/eventually.js";
import { Sandbox } from "../support/sandbox.js";
import { colours, Helix } from "./helix.js";

const filePath = "orders.void";

test("open, diagnostic, run, hover and record", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  const helix = await Helix.onOrders(sandbox);

  const screen = await helix.colouredScreen();
  assert.match(screen, new RegExp(`${colours.heading}.*Orders`));
  assert.match(screen, new RegExp(`${colours.code}.*voiden-ls demo`));
  assert.match(screen, new RegExp(`${colours.key}label`));

  await helix.select("SHOP_USER");
  await helix.type("iMY_");
  await helix.leaveInsertMode();
  await helix.shows(/`MY_SHOP_USER` has no value/);
  await helix.type("u");
  await helix.lacks(/MY_SHOP_USER/);

  await helix.codeAction("Run section");
  await helix.shows(/Log in.* · 200 OK · \d+ ms · 2\/2[^]*"user": "demo"/);
  await helix.command("quit");
  await helix.shows(/NOR {3}orders\.void/);

  await helix.select("process.token");
  await helix.type(" k");
  await helix.shows(/[Cc]aptured.*Log in/);

  await helix.select("/login");
  await helix.codeAction("Record result");
  await helix.shows(/Log in: recorded 200 OK/);
  await helix.command("write");
  await eventually(() => assert.match(sandbox.read(filePath), /type: response\n[^]*status: 200[^]*Create an order/));
  assert.doesNotMatch(sandbox.read(filePath), /open-sesame/);
});

test("a request is added by completion, and runs in the environment that a code action selects", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  const local = sandbox.read(".voiden/env-public.yaml");
  const staging = `${local.replace("local", "staging").replace("demo", "tester")}    PASS: open-sesame\n`;
  sandbox.write(".voiden/env-public.yaml", local + staging);
  const helix = await Helix.onOrders(sandbox);
  await helix.select("/login");
  await helix.codeAction("Use environment: staging");
  await helix.shows(/Environment: staging/);

  await helix.type("geo\rpost");
  await helix.press("C-x");
  await helix.shows(/post +snippet/);
  await helix.press("Tab", "Enter");
  await helix.shows(/label: "Name"/);
  await helix.type("Again");
  await helix.press("F11");
  await helix.type("login");
  await helix.press("F11", "F11", "F11");
  await helix.type('"user": "{{SHOP_USER}}", "password": "{{PASS}}"');
  await helix.leaveInsertMode();
  await helix.codeAction("Run section");
  await helix.shows(/✓ `Again` · 200 OK · \d+ ms · 1\/1[^]*"user": "tester"[^]*Accept: application\/json/);
});

test("an agent records into unsaved text, and a write to the disk asks for a reload", async (t) => {
  const sandbox = await Sandbox.withExamples(t);
  const helix = await Helix.onOrders(sandbox);
  const agent = await startAgent(sandbox);
  const login = { filePath, sectionLabel: "Log in" };

  await agent.call("run_request", login);
  assert.equal((await agent.call("write_result", login)).source, "disk");
  await helix.shows(/this file has changed on disk/);
  await helix.command("reload");
  await helix.lacks(/this file has changed on disk/);

  await helix.select("\\{\\{SHOP_USER\\}\\}");
  await helix.type("cvisitor");
  await helix.leaveInsertMode();
  await eventually(async () => assert.match(JSON.stringify(await agent.call("run_request", login)), /visitor/));
  assert.equal((await agent.call("write_result", login)).source, "buffer");
  assert.doesNotMatch(sandbox.read(filePath), /visitor/);

  await helix.command("write");
  await eventually(() => assert.match(sandbox.read(filePath), /"user": "visitor"[^]*type: response\n[^]*visitor/));
});

test("every run shows in one pane, and several open on their summary", async (t) => {
  const helix = await Helix.onOrders(await Sandbox.withExamples(t));
  const backToFile = async () => {
    await helix.press("C-w", "h");
    await helix.shows(/NOR {3}orders\.void/);
  };
  await helix.select("/login");
  await helix.codeAction("Run section");
  await helix.shows(/Log in.* · 200 OK/);
  await backToFile();
  await helix.select("Green tea");
  await helix.codeAction("Run section");
  await helix.shows(/# ✓ `Create an order` · 201/);
  await helix.codeAction("Run all");
  await helix.shows(/# 2 of 3 sections passed[^]*- ✗ `Read the order`[^]*- ✓ `Log in`/);
  assert.equal((await helix.screen()).match(/voiden-response\.md/g)?.length, 1);
});

test("a line of a body is commented as JSON", async (t) => {
  const helix = await Helix.onOrders(await Sandbox.withExamples(t));
  await helix.select("Green tea");
  await helix.codeAction("Comment out with //");
  await helix.shows(/\/\/ .*"Green tea"/);
});
