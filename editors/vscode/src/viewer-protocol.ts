// What the server says about responses, and what passes between the extension and its viewer. All of it is data.

export interface RunLine {
  runId: string;
  title: string;
  mark: "✓" | "✗" | "○";
  summary: string;
  failure: string | null;
}

export interface EarlierRun extends RunLine {
  at: string;
  who: "person" | "agent";
  environment: string;
}

export interface Body {
  kind: "empty" | "json" | "xml" | "html" | "yaml" | "text" | "image" | "binary" | "tooLong";
  /** Of an image, its bytes in Base64. */
  text: string;
  mediaType: string;
  extension: string;
}

export interface Response extends RunLine {
  status: string | null;
  durationMs: number;
  size: number;
  headers: [string, string][];
  checks: { mark: string; text: string }[];
  request: string;
  history: EarlierRun[];
  revealsSecrets: boolean;
  body: Body;
}

export interface Finished {
  kind: "finished";
  tally: string;
  cancelled: boolean;
  /** Failures first, each with the document that it is of. */
  runs: (RunLine & { uri: string })[];
}

/** The notification `voiden/show`. */
export type Shown = { kind: "running"; title: string; uri: string } | { kind: "event"; text: string } | Finished;

export type ToViewer =
  | Shown
  // The body's text comes gzipped. VS Code copies a string many times on its way, which for 10 MB takes a second.
  | { kind: "response"; response: Response; packedText: Uint8Array<ArrayBuffer>; hasSummary: boolean }
  | { kind: "filtered"; path: string; body: Body }
  | { kind: "filterFailed"; error: string }
  | { kind: "notice"; text: string };

export type FromViewer =
  | { kind: "ready" | "summary" | "cancel" | "save" | "document" | "reveal" }
  | { kind: "open" | "diff"; runId: string }
  | { kind: "filter" | "assert" | "capture"; path: string }
  | { kind: "copy"; text: string };
