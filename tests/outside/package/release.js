// What `suite.sh` has packed and unpacked.

import fs from "node:fs";
import path from "node:path";
import { binary, checkout } from "../support/sandbox.js";

export const dist = process.env.DIST ?? "";
export const unpacked = path.dirname(binary);
/** The `.vsix` files, unpacked. */
export const universal = path.join(process.env.EXTENSIONS ?? "", "universal/extension");
export const platform = path.join(process.env.EXTENSIONS ?? "", "platform/extension");
/** The extension's source, where packing has installed its packages. */
export const source = path.join(checkout, "editors/vscode");
export const { version } = JSON.parse(fs.readFileSync(path.join(source, "package.json"), "utf8"));

/** Whoever runs the tests may have the program installed. */
export const pathWithoutProgram = (process.env.PATH ?? "")
  .split(path.delimiter)
  .filter((folder) => !fs.existsSync(path.join(folder, "voiden-ls")))
  .join(path.delimiter);
