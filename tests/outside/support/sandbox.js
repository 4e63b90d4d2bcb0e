// A home folder and a project of one test's own.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

export const checkout = path.resolve(import.meta.dirname, "../../..");
export const binary = path.resolve(process.env.VOIDEN_LS ?? path.join(checkout, "target/debug/voiden-ls"));
export const editors = path.resolve(process.env.VOIDEN_LS_EDITORS ?? path.join(checkout, "editors"));

const execute = promisify(execFile);

export class Sandbox {
  /** @type {(() => unknown)[]} */
  #cleanups = [];

  /** @param {import("node:test").TestContext} test Everything is stopped and removed when it ends. */
  constructor(test) {
    this.folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "voiden-")));
    this.home = path.join(this.folder, "home");
    this.root = path.join(this.folder, "project");
    const bin = path.join(this.folder, "bin");
    for (const folder of [this.home, this.root, bin]) fs.mkdirSync(folder);
    fs.symlinkSync(binary, path.join(bin, "voiden-ls"));
    /** All that an MCP host passes on. `voiden-ls` is on this PATH. */
    this.env = { HOME: this.home, PATH: bin + path.delimiter + process.env.PATH };

    this.defer(() => fs.rmSync(this.folder, { recursive: true, maxRetries: 5 }));
    this.defer(() => this.run("voiden-ls", ["hub", "stop"]));
    test.after(async () => {
      for (const cleanup of this.#cleanups.reverse()) await cleanup();
    });
  }

  /**
   * A copy of `examples/` without the plugin, whose `orders.void` talks to a demo API of its own.
   * @param {import("node:test").TestContext} test
   */
  static async withExamples(test) {
    const sandbox = new Sandbox(test);
    fs.cpSync(path.join(checkout, "examples"), sandbox.root, { recursive: true });
    fs.rmSync(sandbox.path("plugin"), { recursive: true });
    const address = /http:\/\/127\.0\.0\.1:\d+/;
    for await (const line of createInterface(sandbox.start("voiden-ls", ["demo", "--serve", "--port", "0"]).stdout)) {
      const url = line.match(address)?.[0];
      if (!url) continue;
      sandbox.write(".voiden/env-public.yaml", sandbox.read(".voiden/env-public.yaml").replace(address, url));
      return sandbox;
    }
    throw new Error("the demo API ended without naming its address");
  }

  /** @param {() => unknown} cleanup Runs at the end of the test, before those that were deferred earlier. */
  defer(cleanup) {
    this.#cleanups.push(cleanup);
  }

  /** @param {string} name Relative to the project. */
  path(name) {
    return path.resolve(this.root, name);
  }

  /** @param {string} name */
  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  write(name, text) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text);
  }

  /**
   * Writes a `.void` file from its short form.
   * @param {string} name
   * @param {string} text
   */
  async writeShort(name, text) {
    this.write("../typed.http", text);
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    await this.run("env", [`EDITOR=cp ${this.path("../typed.http")}`, "voiden-ls", "edit", name]);
  }

  /**
   * The number of the first line of a file that holds `text`, counted from one.
   * @param {string} name
   * @param {string} text
   */
  lineOf(name, text) {
    return this.read(name).split("\n").findIndex((line) => line.includes(text)) + 1;
  }

  /**
   * Runs a program in the project and gives its output. It throws if the program fails.
   * @param {string} program
   * @param {string[]} args
   */
  async run(program, args) {
    return (await execute(program, args, { cwd: this.root, env: this.env })).stdout;
  }

  /**
   * Starts a program in the project, which runs until the test ends.
   * @param {string} program
   * @param {string[]} args
   */
  start(program, args) {
    const child = spawn(program, args, { cwd: this.root, env: this.env, stdio: ["pipe", "pipe", "inherit"] });
    const exited = once(child, "exit");
    this.defer(() => child.kill() && exited);
    return child;
  }
}
