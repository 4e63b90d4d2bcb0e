// VS Code waits a moment before it refreshes an editor's lenses, and drops the refresh if the editor loses the focus
// meanwhile, as it does at a click on a response that has just come. So a refresh that is not followed up is repeated.

import * as vscode from "vscode";

const PATIENCE_MS = 1000;

export class LensRefreshes {
  /** The documents that were on show at the last refresh, and whose lenses have not been asked for since. */
  #stale = new Set<vscode.TextDocument>();
  #timer?: NodeJS.Timeout;
  #subscription?: vscode.Disposable;
  #isRepeating = false;

  constructor(
    private readonly hasLenses: (document: vscode.TextDocument) => boolean,
    private readonly onRefresh: () => void,
  ) {}

  /** Follows the refreshes of this client instead of those of an earlier one. */
  follow(refreshes: vscode.EventEmitter<void>): void {
    this.#subscription?.dispose();
    this.#subscription = refreshes.event(() => {
      if (this.#isRepeating) return;
      this.#stale = new Set(vscode.window.visibleTextEditors.map(({ document }) => document).filter(this.hasLenses));
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#repeat(refreshes), PATIENCE_MS);
      this.onRefresh();
    });
  }

  noteRequest(document: vscode.TextDocument): void {
    this.#stale.delete(document);
  }

  #repeat(refreshes: vscode.EventEmitter<void>): void {
    if (this.#stale.size === 0) return;
    this.#isRepeating = true;
    refreshes.fire();
    this.#isRepeating = false;
  }
}
