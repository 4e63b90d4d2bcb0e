import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { checkout } from "../support/sandbox.js";

/** @param {string} title The line before it. */
export function example(title) {
  const page = fs.readFileSync(path.join(checkout, "docs/cli.md"), "utf8");
  const yaml = page.match(new RegExp(`^${title}:\n\n\`\`\`yaml\n([^]*?)^\`\`\``, "m"))?.[1];
  assert.ok(yaml, `docs/cli.md has no example for ${title}`);
  return yaml;
}
