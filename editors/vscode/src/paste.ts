// Indents text that is pasted into a body or script, since a line that stands further left would end it.

import * as vscode from "vscode";
import { LANGUAGE } from "./protocol";

const KIND = vscode.DocumentDropOrPasteEditKind.Text.append("voiden");
const OPENING = /^ *[\w-]+: +[|>][-+]?\s*$/;

/** The margin of the literal YAML text that holds this line, if one does. */
function marginAt(document: vscode.TextDocument, line: number): number | undefined {
  const own = document.lineAt(line);
  let least = own.isEmptyOrWhitespace ? Infinity : own.firstNonWhitespaceCharacterIndex;
  for (let above = line - 1; above >= 0 && least > 0; above--) {
    const { text, isEmptyOrWhitespace, firstNonWhitespaceCharacterIndex: margin } = document.lineAt(above);
    if (isEmptyOrWhitespace) continue;
    if (margin < least && OPENING.test(text)) return least === Infinity ? margin + 2 : least;
    least = Math.min(least, margin);
  }
  return undefined;
}

/** `before` is what the line has ahead of the pasted text. VS Code adds the margin of that to every later line. */
function indented(text: string, before: string, margin: number): string {
  const [first = "", ...others] = text.split(/\r?\n/);
  const marginOf = (line: string) => line.length - line.trimStart().length;
  const shared = others.filter((line) => line.trim()).reduce((least, line) => Math.min(least, marginOf(line)), Infinity);
  // Whole lines share a margin with their first. A piece of a line has lost that.
  const surplus = marginOf(first) > 0 || /[{[(]\s*$/.test(first) ? Math.min(shared, marginOf(first) || shared) : 0;
  const isAtStart = before.trim() === "";
  const blanks = " ".repeat(Math.max(margin - marginOf(before), 0));
  const start = isAtStart ? blanks + first.trimStart() : first;
  return [start, ...others.map((line) => (line.trim() ? blanks + line.slice(surplus) : ""))].join("\n");
}

export function indentPastes(): vscode.Disposable {
  const provider: vscode.DocumentPasteEditProvider = {
    async provideDocumentPasteEdits(document, [range, ...others], transfer) {
      const text = await transfer.get("text/plain")?.asString();
      const margin = range && others.length === 0 ? marginAt(document, range.start.line) : undefined;
      if (!range || margin === undefined || !text) return undefined;
      const before = document.lineAt(range.start.line).text.slice(0, range.start.character);
      if (!text.trimEnd().includes("\n") && before.length >= margin) return undefined;
      return [new vscode.DocumentPasteEdit(indented(text, before, margin), "Paste indented to fit", KIND)];
    },
  };
  return vscode.languages.registerDocumentPasteEditProvider(LANGUAGE, provider, { providedPasteEditKinds: [KIND], pasteMimeTypes: ["text/plain"] });
}
