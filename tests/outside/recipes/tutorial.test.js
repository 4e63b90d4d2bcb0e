// Follows docs/tutorial.md as a reader would. Every command, typed text and expected output comes from that page.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { parse } from "yaml";
import { Neovim } from "../neovim/neovim.js";
import { startAgent } from "../support/agent.js";
import { eventually } from "../support/eventually.js";
import { checkout, Sandbox } from "../support/sandbox.js";

const PAGE_PORT = "8787";
const PASSWORD = "open-sesame";
const filePath = "requests.void";
const page = fs.readFileSync(path.join(checkout, "docs/tutorial.md"), "utf8");

/**
 * Takes out the times and the program's version.
 * @param {string} output
 */
const normalized = (output) => output.replace(/· [\d.]+ m?s\b/g, "· TIME").replace(/voiden-ls\/\S+/g, "voiden-ls/VERSION");

/** A reader's place in the page, and their terminal. */
class Reader {
  unread = [...page.matchAll(/^```(\w+)\n(.*?)^```$/gms)].map(([, language, text]) => ({ language, text }));
  /** The port that stands in for the page's own, which may be taken. */
  port = PAGE_PORT;

  /** @param {Sandbox} sandbox */
  constructor(sandbox) {
    this.sandbox = sandbox;
  }

  /**
   * The text of the page's next code block.
   * @param {string} language
   */
  next(language) {
    const block = this.unread.shift();
    assert.equal(block?.language, language, block?.text);
    return block.text.replaceAll(PAGE_PORT, this.port);
  }

  /** Types the commands of the next block into one shell, and compares the whole transcript. */
  async runCommands() {
    const transcript = this.next("console");
    const commands = [...transcript.matchAll(/^\$ (.*)$/gm)].map(([, command]) => command);
    // `prompt` keeps the exit code, which the next command may read.
    const prompt = 'exec 2>&1; prompt() { local code=$?; echo "\\$ $1"; return $code; }';
    const script = commands.map((command, index) => `prompt "\${${index + 1}}"; ${command}`);
    const output = await this.sandbox.run("bash", ["-c", [prompt, ...script].join("\n"), "bash", ...commands]);
    assert.equal(normalized(output), normalized(transcript));
  }

  /**
   * Runs the next block's `voiden-ls edit`, with an editor that types the block after it.
   * @param {">" | ">>"} redirection Whether that replaces the text, or is added to it.
   */
  async edit(redirection) {
    const typed = (redirection === ">>" ? "\n" : "") + this.unread[1].text;
    Object.assign(this.sandbox.env, { TYPED: typed, EDITOR: `printf %s "$TYPED" ${redirection}` });
    await this.runCommands();
    this.next("http");
  }
}

/**
 * Starts the API on a free port, and gives its process.
 * @param {Reader} reader
 */
async function startApi(reader) {
  const [command, greeting] = reader.next("console").split("\n");
  const [, program, ...args] = command.split(" ");
  const api = reader.sandbox.start(program, [...args, "--port", "0"]);
  const [line] = await once(createInterface(api.stdout), "line");
  reader.port = line.match(/:(\d+)/)[1];
  assert.equal(line, greeting.replace(PAGE_PORT, reader.port));
  return api;
}

/**
 * Adds the wrong assertion in Neovim, and runs it unsaved.
 * @param {Reader} reader
 */
async function failInEditor(reader) {
  const neovim = await Neovim.start(reader.sandbox);
  await neovim.command(`edit ${filePath}`);
  await neovim.shows(/Run section/);
  await neovim.command("Voiden short");
  await neovim.shows(/### Create an order/);
  await neovim.goTo("?? body.quantity");
  await neovim.lua("vim.fn.append('.', ...)", reader.next("http").trim());
  await neovim.command("Voiden all");
  const marked = `assertion-failed: ${reader.next("text").trim()}`;
  await eventually(async () => assert.deepEqual(await neovim.diagnostics(), [marked]));
  return neovim;
}

/**
 * Makes the calls that the page's prompt asks of an agent, and saves their outcome in the editor.
 * @param {Reader} reader
 * @param {Neovim} neovim
 */
async function mendAsAgent(reader, neovim) {
  const { sandbox } = reader;
  const saved = sandbox.read(filePath);
  assert.deepEqual(JSON.parse(sandbox.read(".mcp.json")).mcpServers["voiden-ls"].args, ["--mcp"]);
  const agent = await startAgent(sandbox);
  const { runs } = await agent.call("list_runs", { filePath });
  assert.match(JSON.stringify(runs), /Black tea/);

  const { version, text } = await agent.call("read_document", { filePath, form: "short" });
  const added = reader.next("http");
  await agent.call("edit_document", { filePath, form: "short", version, text: `${text.replace("Black", "Green")}\n${added}` });
  await eventually(async () => assert.match(await neovim.text(), /### Read the order back/));
  assert.equal(sandbox.read(filePath), saved);

  const reply = await agent.call("run_request", { filePath, detail: "full" });
  assert.deepEqual(reply.results.map((/** @type {any} */ { result }) => result.success), [true, true, true]);
  const [token] = (await sandbox.run("voiden-ls", ["session", "vars", "--show-secrets"])).match(/(?<=token = "?)[\w-]+/) ?? [];
  assert.ok(token);
  for (const secret of [PASSWORD, token]) assert.ok(!JSON.stringify(reply).includes(secret));
  await neovim.command("write");
}

/**
 * Runs the committed workflow's steps in a fresh clone and home folder, and gives their exit codes.
 * @param {Reader} reader
 * @param {string} secret
 */
async function runJob({ sandbox, port }, secret) {
  const home = fs.mkdtempSync(path.join(sandbox.folder, "runner-"));
  const cwd = path.join(home, "clone");
  await sandbox.run("git", ["clone", "--quiet", ".", cwd]);
  const workflow = sandbox.read(path.join(cwd, ".github/workflows/api.yml")).replaceAll("${{ secrets.PASSWORD }}", secret);
  /** @type {{ run?: string, env?: Record<string, string> }[]} */
  const steps = parse(workflow.replace("--serve", `--serve --port ${port}`)).jobs.api.steps;

  const [codes, groups] = /** @type {number[][]} */ ([[], []]);
  try {
    for (const { run, env } of steps) {
      if (!run) continue;
      const variables = { PATH: sandbox.env.PATH, HOME: home, TMPDIR: home, CI: "true", ...env };
      const step = spawn("bash", ["-e", "-c", run], { cwd, env: variables, detached: true, stdio: "ignore" });
      if (step.pid && run.includes("&\n")) groups.push(step.pid);
      codes.push((await once(step, "exit"))[0]);
    }
  } finally {
    for (const group of groups) process.kill(-group, "SIGKILL");
  }
  return { codes, junit: sandbox.read(path.join(cwd, "reports/junit.xml")) };
}

test("the tutorial works as it is written", async (t) => {
  const sandbox = new Sandbox(t);
  Object.assign(sandbox.env, { TMPDIR: sandbox.folder });
  sandbox.write(path.join(sandbox.home, ".gitconfig"), "[user]\nname = Reader\nemail = reader@example.com\n");
  const reader = new Reader(sandbox);

  const api = await startApi(reader);
  await reader.runCommands();
  sandbox.root = sandbox.path("shop");

  await reader.edit(">");
  await reader.runCommands();
  sandbox.write(".voiden/env-private.yaml", reader.next("yaml"));
  await reader.runCommands();

  await reader.edit(">>");
  await reader.runCommands();
  assert.match(await sandbox.run("voiden-ls", ["run", ".", "--section", "Create an order"]), /1 request · 1 passed/);
  await reader.runCommands();

  const neovim = await failInEditor(reader);
  await reader.runCommands();
  await mendAsAgent(reader, neovim);

  sandbox.write(".github/workflows/api.yml", reader.next("yaml"));
  assert.equal(await sandbox.run("actionlint", []), "");
  await reader.runCommands();
  assert.deepEqual(reader.unread, []);

  // The job starts an API of its own on the same port.
  api.kill("SIGINT");
  await once(api, "exit");
  const passed = await runJob(reader, PASSWORD);
  assert.deepEqual(passed.codes, [0, 0]);
  assert.equal(passed.junit.match(/<testcase /g)?.length, 3);
  const failed = await runJob(reader, "not-the-password");
  assert.deepEqual(failed.codes, [0, 1]);
  assert.match(failed.junit, /<failure/);
});
