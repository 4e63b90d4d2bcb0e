// The connection to `voiden-ls`, across restarts.

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { LensRefreshes } from "./lenses";
import { findProgram } from "./program";
import { type Arguments, type CaughtUp, type Failure, type FileDescription, LANGUAGE, SHORT } from "./protocol";
import type { Shown } from "./viewer-protocol";

const SOURCES = ["file", "untitled"].map((scheme) => ({ scheme, language: LANGUAGE }));
const SHORT_FORMS = [SHORT, "file"].map((scheme) => ({ scheme, language: SHORT }));
const INTERRUPTED: Failure = { error: "voiden-ls has stopped.", isInterrupted: true };

export function isSource(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SOURCES, document) > 0;
}

export function isServed(document: vscode.TextDocument): boolean {
  return isSource(document) || vscode.languages.match(SHORT_FORMS, document) > 0;
}

/** The active editor. While a response has the focus there is none, and the file beside it is meant. */
export function servedEditor(): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return (activeTextEditor ? [activeTextEditor] : visibleTextEditors).find(({ document }) => isServed(document));
}

/** Good news passes through the status bar, where it covers nothing. */
export function mention(message: string): void {
  vscode.window.setStatusBarMessage(message, 8000);
}

export class Server {
  readonly #changed = new vscode.EventEmitter<void>();
  /** The server started or stopped, or says that its answers may differ now. */
  readonly onDidChange = this.#changed.event;
  readonly #began = new vscode.EventEmitter<void>();
  readonly onDidStart = this.#began.event;
  readonly #caughtUp = new vscode.EventEmitter<CaughtUp>();
  readonly onDidCatchUp = this.#caughtUp.event;
  readonly #shown = new vscode.EventEmitter<Shown>();
  readonly onDidShow = this.#shown.event;
  readonly #ended = new vscode.EventEmitter<void>();
  readonly onDidEnd = this.#ended.event;
  readonly #log = vscode.window.createOutputChannel("Voiden", { log: true });
  readonly #refreshes = new LensRefreshes(isServed, () => this.#changed.fire());
  #client?: lsp.LanguageClient;
  #started = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly middleware: lsp.Middleware,
  ) {}

  /** Starts queue, so that a quick series of them leaves one server. */
  restart(): Promise<void> {
    this.#started = this.#started.then(() => this.#replaceClient()).catch((error: unknown) => this.#log.error(String(error)));
    return this.#started;
  }

  async stop(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    if (client?.isRunning()) await client.dispose().catch((error: unknown) => this.#log.warn(String(error)));
  }

  /** Waits for a start that is under way. */
  async running(): Promise<lsp.LanguageClient | undefined> {
    await this.#started;
    return this.#client?.isRunning() ? this.#client : undefined;
  }

  /** The server reports its own failures to the person, unless it is asked to be quiet. */
  async execute<Answer>(command: string, args: Arguments): Promise<Answer | Failure> {
    const client = await this.running();
    try {
      if (!client) throw new Error('voiden-ls is not running. Start it with "Voiden: Restart Server".');
      const params = { command, arguments: [args] };
      // A server that is shutting down answers with nothing.
      const answer = (await client.sendRequest(lsp.ExecuteCommandRequest.type, params)) as Answer | Failure | null;
      return answer ?? INTERRUPTED;
    } catch (error) {
      if (client && (client !== this.#client || !client.isRunning())) return INTERRUPTED;
      const { message } = error as Error;
      if (!args.quiet) void vscode.window.showErrorMessage(message);
      return { error: message };
    }
  }

  describe(uri: vscode.Uri): Promise<FileDescription | Failure> {
    return this.execute("voiden.describeFile", { uri: uri.toString(), quiet: true });
  }

  async #replaceClient(): Promise<void> {
    await this.stop();
    const program = await findProgram(this.context);
    this.#changed.fire();
    if (!program) return;

    const client: lsp.LanguageClient = new lsp.LanguageClient(LANGUAGE, "Voiden", program, {
      documentSelector: [...SOURCES, ...SHORT_FORMS],
      outputChannel: this.#log,
      errorHandler: {
        // A keystroke may meet a server that has just ended. The library would then stop for good, and not start it again.
        error: () => ({ action: lsp.ErrorAction.Continue, handled: true }),
        closed: () => restarts.closed(),
      },
      initializationOptions: () => ({ [LANGUAGE]: vscode.workspace.getConfiguration(LANGUAGE), shortFormScheme: true, responseViewer: true }),
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- the server takes its settings as they are pushed
      synchronize: { configurationSection: LANGUAGE },
      middleware: {
        ...this.middleware,
        didOpen: async (document, next) => {
          await next(document);
          this.#followRefreshes(client, document);
        },
        provideCodeLenses: (document, token, next) => {
          this.#refreshes.noteRequest(document);
          return next(document, token);
        },
      },
    });
    const restarts: lsp.ErrorHandler = client.createDefaultErrorHandler();
    client.onDidChangeState(({ newState }) => {
      if (newState === lsp.State.Running) this.#began.fire();
      if (newState === lsp.State.Stopped) this.#ended.fire();
      this.#changed.fire();
    });
    client.onNotification(lsp.ShowMessageNotification.type, showMessage);
    client.onNotification("voiden/shortFormIsSaved", (params: CaughtUp) => this.#caughtUp.fire(params));
    client.onNotification("voiden/show", (params: Shown) => this.#shown.fire(params));
    this.#client = client;
    await client.start();
  }

  /** The server refreshes its lenses whenever an environment, a linked file or a run changes what it would say. */
  #followRefreshes(client: lsp.LanguageClient, document: vscode.TextDocument): void {
    const lenses = client.getFeature(lsp.CodeLensRequest.method).getProvider(document);
    if (lenses) this.#refreshes.follow(lenses.onDidChangeCodeLensEmitter);
  }
}

function showMessage({ type, message }: lsp.ShowMessageParams): void {
  if (type === lsp.MessageType.Error) void vscode.window.showErrorMessage(message);
  else if (type === lsp.MessageType.Warning) void vscode.window.showWarningMessage(message);
  else mention(message);
}
