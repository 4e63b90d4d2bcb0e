// What a person sees and does in VS Code's window.

import path from "node:path";
import { eventually } from "../support/eventually.js";
import { openInCodeServer, PATIENCE_MS } from "./code-server.js";

/** For one try of something that is tried again. */
export const BRIEFLY = { timeout: 5000 };

/** @param {() => unknown} check Is repeated until it no longer throws. */
export function patiently(check) {
  return eventually(check, PATIENCE_MS);
}

export class Workbench {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    this.editor = page.locator('.editor-instance .monaco-editor[data-uri$=".void"]').first();
    this.viewer = page.frameLocator('iframe.webview[src*="voiden-ls"]').frameLocator("#active-frame");
    this.panel = this.viewer.locator("body");
    this.document = page.locator('.editor-instance .monaco-editor[data-uri^="voiden-response:"]');
    this.status = page.locator('[id="voiden-ls.voiden-ls.environment"]');
    this.picker = page.locator(".quick-input-widget");
  }

  /**
   * Returns once the extension is active. With SCREENSHOTS set to a folder, the test's last view is kept there.
   * @param {import("node:test").TestContext} test
   * @param {import("../support/sandbox.js").Sandbox} sandbox
   * @param {{ file?: string, settings?: Record<string, unknown> }} options
   */
  static async open(test, sandbox, { file = "orders.void", settings = {} } = {}) {
    const workbench = new Workbench(await openInCodeServer(sandbox, file, settings));
    const folder = process.env.SCREENSHOTS;
    if (folder) sandbox.defer(() => workbench.page.screenshot({ path: path.join(folder, `${test.name}.png`) }));
    await (file ? workbench.status : workbench.page.locator(".statusbar")).waitFor();
    return workbench;
  }

  /**
   * Waits until `area` shows the text.
   * @param {import("playwright-core").Locator} area
   * @param {string | RegExp} text
   */
  async sees(area, text) {
    await patiently(async () => {
      const shown = (await area.allInnerTexts()).join("\n").replaceAll("\u00a0", " ");
      const isThere = typeof text === "string" ? shown.includes(text) : text.test(shown);
      if (!isThere) throw new Error(`${area} does not show ${text}, but:\n${shown}`);
    });
  }

  /** @param {string | RegExp} title */
  lens(title) {
    return this.editor.locator(".codelens-decoration a", { hasText: title }).filter({ visible: true }).first();
  }

  /**
   * @param {string | RegExp} title
   * @param {{ clickCount?: number }} options
   */
  async clickLens(title, options = {}) {
    await this.#parkMouse();
    await this.lens(title).click(options);
    await this.#parkMouse();
  }

  /** @param {string} name Of a button in the response viewer. */
  press(name) {
    return this.viewer.getByRole("button", { name }).first().click();
  }

  /** @param {string} name Of a tab in the response viewer. */
  tab(name) {
    return this.viewer.getByRole("tab", { name }).click();
  }

  /** @param {string} text Is pasted where the cursor is. */
  async paste(text) {
    await this.page.evaluate(`navigator.clipboard.writeText(${JSON.stringify(text)})`);
    await this.page.keyboard.press("Control+V");
  }

  /**
   * Fills in the box that asks with these words.
   * @param {string} prompt
   * @param {string} text
   */
  async answer(prompt, text) {
    await this.sees(this.picker, prompt);
    await this.picker.locator("input[type=text]").fill(text);
    await this.page.keyboard.press("Enter");
  }

  /**
   * Types as a person does, and then rests for long enough that any suggestion has come.
   * @param {string} text
   */
  async typeAndPause(text) {
    await this.page.keyboard.type(text, { delay: 60 });
    await this.page.waitForTimeout(700);
  }

  /** @param {string} text */
  notification(text) {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  /** @param {string} label Of an entry in the open picker. */
  async pick(label) {
    await this.#entry(label).click();
    await this.#parkMouse();
  }

  /** @param {string} title As the Command Palette lists it. */
  async command(title) {
    // The palette lists the commands that apply when it opens, so one that comes later takes another try.
    await patiently(async () => {
      await this.#ask(`>${title}`);
      await this.#entry(title).waitFor(BRIEFLY).catch(async (error) => {
        await this.page.keyboard.press("Escape");
        throw error;
      });
    });
    await this.pick(title);
  }

  /**
   * Puts the cursor at the end of a line.
   * @param {number} line Counted from one.
   */
  async goTo(line) {
    await this.#ask(`:${line}`);
    await this.sees(this.picker, new RegExp(`line ${line}\\b`));
    await this.page.keyboard.press("Enter");
    await this.picker.waitFor({ state: "hidden" });
    await this.page.keyboard.press("End");
    await this.sees(this.page.locator('[id="status.editor.selection"]'), `Ln ${line},`);
  }

  /**
   * Rests the mouse on a text until its hover shows what is expected.
   * @param {string} text
   * @param {string} expected
   */
  async hover(text, expected) {
    // A hover is dropped when the line is drawn again, as it is when hints or colours arrive.
    await patiently(async () => {
      await this.#parkMouse();
      await this.editor.locator(".view-line").getByText(text).first().hover(BRIEFLY);
      await this.page.locator(".monaco-hover", { hasText: expected }).filter({ visible: true }).waitFor(BRIEFLY);
    });
    await this.#parkMouse();
  }

  /**
   * Types the start of something, and accepts the suggestion for it.
   * @param {string} typed
   * @param {string} label
   */
  async complete(typed, label) {
    const suggestions = this.page.locator(".suggest-widget.visible");
    await this.page.keyboard.type(typed);
    await suggestions.locator(".focused").getByText(label, { exact: true }).waitFor();
    await this.page.keyboard.press("Enter");
    await suggestions.waitFor({ state: "hidden" });
  }

  /**
   * Waits until the Testing view shows an item, and gives its row.
   * @param {string} label
   * @param {string} state
   */
  async testItem(label, state) {
    const row = this.page.locator(`.test-explorer .monaco-list-row[aria-label*="(${state})"]`, { hasText: label });
    await row.waitFor();
    return row;
  }

  /** @param {string} text */
  async #ask(text) {
    // A key is lost if it comes before the window listens.
    await patiently(async () => {
      await this.page.keyboard.press("F1");
      await this.picker.locator("input[type=text]").fill(text, BRIEFLY);
    });
  }

  /** @param {string} label */
  #entry(label) {
    return this.picker.getByText(label, { exact: true }).first();
  }

  /** Over an editor, the mouse would keep a hover open that covers lenses. Playwright does not move it while it waits to click. */
  #parkMouse() {
    return this.page.mouse.move(0, 0);
  }
}
