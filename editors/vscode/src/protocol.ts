// The server's commands, as far as the extension looks into their arguments and answers.

import type { Diagnostic, Range } from "vscode-languageclient/node";

export const LANGUAGE = "voiden";
/** The language of a short form, and the scheme of its URI. */
export const SHORT = "voiden-short";

/** A short form that has just what the disk has at this version. */
export interface CaughtUp {
  uri: string;
  version: number;
}

/** Names one section. Only the server reads it. */
export type Choice = Record<string, unknown>;

export interface Arguments extends Choice {
  uri: string;
  /** Means the section that holds this line. */
  line?: number;
  /** The server shows no page and no message. */
  quiet?: boolean;
}

export interface Environment {
  name: string;
  profile: string;
  environment?: string;
}

export interface Section {
  title: string;
  request: string;
  range: Range;
  choice: Choice;
  tags: string[];
}

export interface FileDescription {
  environment: string | null;
  environments: Environment[];
  sections: Section[];
}

export interface RunResult {
  /** Null for a section of another file. */
  choice: Choice | null;
  success: boolean;
  skipped: boolean;
  summary: string;
  durationMs: number;
  problems: Diagnostic[];
}

export type RunCommand = "voiden.runSection" | "voiden.runFile";

export type RunAnswer = { results: RunResult[]; cancelled?: true } | Failure;

export interface Imported {
  /** The paths of the `.void` files, in the order of a run. */
  files: string[];
  summary: string;
}

export interface Failure {
  error: string;
  /** The server has ended before it answered. */
  isInterrupted?: boolean;
}
