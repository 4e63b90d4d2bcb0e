// A headless Neovim with the plugin, driven over its RPC channel.

import { decodeMultiStream, encode } from "@msgpack/msgpack";
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "../support/eventually.js";
import { editors } from "../support/sandbox.js";

const REQUEST = 0;
const RESPONSE = 1;

export class Neovim {
  /** @type {Map<number, PromiseWithResolvers<any>>} */
  #waiting = new Map();
  #lastId = 0;
  #child;

  /** @param {import("../support/sandbox.js").Sandbox} sandbox */
  constructor(sandbox) {
    this.#child = sandbox.start("nvim", ["--embed", "--headless", "-n"]);
    const closed = this.#listen();
    // It leaves when its channel closes.
    sandbox.defer(() => this.#child.stdin.end() && Promise.race([closed, sleep(5000, null, { ref: false })]));
  }

  /**
   * Installs the plugin as its page says, and starts Neovim.
   * @param {import("../support/sandbox.js").Sandbox} sandbox
   * @param {string} init The user's init.lua.
   */
  static async start(sandbox, init = "") {
    const packages = path.join(sandbox.home, ".local/share/nvim/site/pack/voiden/start");
    fs.mkdirSync(packages, { recursive: true });
    fs.symlinkSync(path.join(editors, "neovim"), path.join(packages, "voiden"));
    sandbox.write(path.join(sandbox.home, ".config/nvim/init.lua"), `vim.o.columns, vim.o.lines = 240, 60\n${init}`);
    const neovim = new Neovim(sandbox);
    await eventually(async () => assert.equal(await neovim.lua("return vim.v.vim_did_enter"), 1));
    return neovim;
  }

  /**
   * Starts Neovim on `orders.void`, and waits for the server.
   * @param {import("../support/sandbox.js").Sandbox} sandbox
   * @param {string} [init]
   */
  static async onOrders(sandbox, init) {
    const neovim = await Neovim.start(sandbox, init);
    await neovim.command("edit orders.void");
    await eventually(async () => assert.equal(await neovim.lua("return #vim.lsp.get_clients({ bufnr = 0 })"), 1));
    return neovim;
  }

  async #listen() {
    for await (const message of decodeMultiStream(this.#child.stdout)) {
      const [kind, id, error, result] = /** @type {[number, number, [number, string] | null, unknown]} */ (message);
      const call = kind === RESPONSE ? this.#waiting.get(id) : undefined;
      if (error) call?.reject(new Error(error[1]));
      else call?.resolve(result);
    }
    for (const call of this.#waiting.values()) call.reject(new Error("Neovim has exited"));
  }

  /**
   * @param {string} method
   * @param {unknown[]} args
   */
  #call(method, ...args) {
    const call = Promise.withResolvers();
    this.#waiting.set(++this.#lastId, call);
    this.#child.stdin.write(encode([REQUEST, this.#lastId, method, args]));
    return call.promise;
  }

  /**
   * @param {string} code
   * @param {unknown[]} args
   * @returns {Promise<any>}
   */
  lua(code, ...args) {
    return this.#call("nvim_exec_lua", code, args);
  }

  /** @param {string} line */
  command(line) {
    return this.#call("nvim_command", line);
  }

  /** @param {string} keys As in a mapping: `<Esc>` is a key. */
  async type(keys) {
    await this.#call("nvim_input", keys);
  }

  /**
   * Moves to the first place that holds `text`.
   * @param {string} text
   */
  async goTo(text) {
    const line = await this.lua(String.raw`vim.fn.cursor(1, 1) return vim.fn.search("\\V" .. ..., "cW")`, text);
    assert.notEqual(line, 0, `the buffer lacks ${text}`);
    await this.command("normal! zz");
  }

  /** @returns {Promise<string>} */
  text() {
    return this.lua(String.raw`return table.concat(vim.fn.getline(1, "$"), "\n") .. "\n"`);
  }

  /** @returns {Promise<string[]>} Each as `code: message`. */
  diagnostics() {
    return this.lua(`return vim.tbl_map(function(it) return it.code .. ": " .. it.message end, vim.diagnostic.get(0))`);
  }

  /** @returns {Promise<string>} */
  messages() {
    return this.lua(`return vim.fn.execute("messages")`);
  }

  /** @returns {Promise<string>} What a person would see. */
  screen() {
    return this.lua(String.raw`
      vim.cmd("redraw")
      local rows = {}
      for row = 1, vim.o.lines do
        local cells = {}
        for column = 1, vim.o.columns do cells[column] = vim.fn.screenstring(row, column) end
        rows[row] = table.concat(cells):gsub("%s+$", "")
      end
      return table.concat(rows, "\n")`);
  }

  /** @param {RegExp} pattern */
  shows(pattern) {
    return eventually(async () => {
      const screen = await this.screen();
      assert.ok(pattern.test(screen), `${pattern} is not on the screen:\n${screen}`);
    });
  }

  /** @param {RegExp} pattern */
  says(pattern) {
    return eventually(async () => assert.match(await this.messages(), pattern));
  }

  /** Presses `K`, gives the text of the window that opens, and closes that. */
  async hover() {
    await this.type("K");
    return eventually(
      /** @returns {Promise<string>} */ () =>
        this.lua(String.raw`
          local window = assert(vim.b.lsp_floating_preview, "no hover is open")
          local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
          vim.api.nvim_win_close(window, true)
          return table.concat(lines, "\n")`),
    );
  }

  /**
   * In insert mode: asks for completions, and accepts the first, which has to be `label`.
   * @param {string} label
   */
  async complete(label) {
    await this.type("<C-x><C-o>");
    const selected = `local menu = vim.fn.complete_info() return (menu.items[menu.selected + 1] or {}).abbr`;
    await eventually(async () => assert.equal(await this.lua(selected), label));
    await this.type("<C-y>");
  }

  /**
   * Waits for a snippet to select its next field, and types over that.
   * @param {string} placeholder
   * @param {string} keys
   */
  async fillField(placeholder, keys) {
    const selection = `return vim.fn.mode() == "s" and vim.fn.getregion(vim.fn.getpos("v"), vim.fn.getpos("."))[1]`;
    await eventually(async () => assert.equal(await this.lua(selection), placeholder));
    await this.type(keys);
  }

  /**
   * Runs the lens with this title on the cursor's line.
   * @param {string} title
   */
  runLens(title) {
    return this.lua(
      `local title = ...
      vim.ui.select = function(items, options, choose)
        choose(assert(vim.iter(items):find(function(it) return options.format_item(it):find(title, 1, true) end)))
      end
      vim.lsp.codelens.run()`,
      title,
    );
  }
}
