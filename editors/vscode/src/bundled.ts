// The program that a platform's package holds. The extension's folder is named after its version and goes with the next
// update, but agents and Git remember the program's path. So it runs from a copy whose path stays.

import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import * as fs from "node:fs/promises";
import * as path from "node:path";
import type * as vscode from "vscode";

const IS_WINDOWS = process.platform === "win32";
const FILE = IS_WINDOWS ? "voiden-ls.exe" : "voiden-ls";
const REPLACED = ".replaced";

/** Brings the copy up to date, offers it to terminals, and gives its path. The universal package has none. */
export async function installBundled(context: vscode.ExtensionContext): Promise<string | undefined> {
  const packed = path.join(context.extensionPath, "bin", FILE);
  const terminals = context.environmentVariableCollection;
  if (!existsSync(packed)) {
    terminals.clear();
    return undefined;
  }
  const storage = context.globalStorageUri.fsPath;
  const program = path.join(storage, "program", FILE);
  try {
    await update(program, packed);
    const folder = IS_WINDOWS ? path.dirname(program) : await writeLauncher(path.join(storage, "bin"), program);
    // It comes last, so a program that the person has installed keeps its place.
    terminals.append("PATH", path.delimiter + folder);
    return program;
  } catch (error) {
    console.warn(`voiden-ls could not be copied to ${program}, so it runs from the extension's folder.`, error);
    return packed;
  }
}

async function update(program: string, packed: string): Promise<void> {
  const [wanted, present] = await Promise.all([fs.stat(packed), fs.stat(program).catch(() => undefined)]);
  // Not every file system keeps fractions of a second.
  const seconds = Math.floor(wanted.mtimeMs / 1000);
  if (present?.size === wanted.size && present.mtimeMs === seconds * 1000) return;
  await replace(program, async (draft) => {
    await fs.copyFile(packed, draft);
    await fs.utimes(draft, seconds, seconds);
  });
}

/**
 * `voiden-ls agent` registers a program that is on PATH by its name alone, which an agent outside these terminals would not
 * find. Behind a script, it registers its path.
 */
async function writeLauncher(folder: string, program: string): Promise<string> {
  const launcher = path.join(folder, FILE);
  const script = `#!/bin/sh\nexec '${program.replaceAll("'", "'\\''")}' "$@"\n`;
  const present = await fs.readFile(launcher, "utf8").catch(() => undefined);
  if (present !== script) await replace(launcher, (draft) => fs.writeFile(draft, script));
  return folder;
}

/** The file may be running, and another window may be replacing it too, so it is never written in place. */
async function replace(file: string, write: (draft: string) => Promise<void>): Promise<void> {
  const draft = `${file}.${randomUUID()}`;
  await fs.mkdir(path.dirname(file), { recursive: true });
  try {
    await write(draft);
    // Not every way of installing an extension keeps the executable bit.
    await fs.chmod(draft, 0o755);
    if (IS_WINDOWS && existsSync(file)) await moveAside(file);
    await fs.rename(draft, file);
  } finally {
    await fs.rm(draft, { force: true });
  }
}

/** Windows lets a running program be renamed, but not replaced or deleted. A later update deletes it. */
async function moveAside(file: string): Promise<void> {
  const folder = path.dirname(file);
  await fs.rename(file, `${file}.${randomUUID()}${REPLACED}`);
  const replaced = (await fs.readdir(folder)).filter((name) => name.endsWith(REPLACED));
  await Promise.allSettled(replaced.map((name) => fs.rm(path.join(folder, name))));
}
