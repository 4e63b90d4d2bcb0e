// Runs the steps of `action.yml` as GitHub's runner does.

import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { parse } from "yaml";
import { checkout } from "../support/sandbox.js";

export const REPOSITORY = "someone/voiden-ls";

/**
 * @type {{
 *   inputs: Record<string, { default: string }>,
 *   runs: { steps: { run: string, env: Record<string, string>, "working-directory"?: string }[] },
 * }}
 */
export const action = parse(fs.readFileSync(path.join(checkout, "action.yml"), "utf8"));

/**
 * Gives the exit code of the last step that ran, what the steps printed, and the PATH that they leave.
 * @param {import("../support/sandbox.js").Sandbox} sandbox
 * @param {Record<string, unknown>} inputs
 * @param {Record<string, string>} variables The job's own.
 */
export async function runAction(sandbox, inputs, variables = {}) {
  /** @param {string} text */
  const expand = (text) =>
    text.replace(/\$\{\{ (.*?) \}\}/g, (_, expression) => {
      if (expression.startsWith("github.action_repository")) return REPOSITORY;
      const name = expression.replace(/^inputs\./, "");
      return String(inputs[name] ?? action.inputs[name].default);
    });
  const temporary = fs.mkdtempSync(path.join(sandbox.folder, "runner "));
  const [script, added] = [path.join(temporary, "step.sh"), path.join(temporary, "path")];
  const runner = { RUNNER_OS: "Linux", RUNNER_ARCH: process.arch.toUpperCase(), RUNNER_TEMP: temporary };
  const job = { ...sandbox.env, ...runner, GITHUB_ACTION_PATH: checkout, GITHUB_PATH: added, ...variables };

  let [code, output] = [0, ""];
  for (const step of action.runs.steps) {
    fs.writeFileSync(script, expand(step.run));
    fs.writeFileSync(added, "");
    const env = { ...job, ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, expand(value)])) };
    const cwd = sandbox.path(expand(step["working-directory"] ?? "."));
    code = await new Promise((resolve) => {
      execFile("bash", ["--noprofile", "--norc", "-eo", "pipefail", script], { cwd, env }, (error, stdout, stderr) => {
        output += stdout + stderr;
        resolve(Number(error?.code ?? 0));
      });
    });
    if (code !== 0) break;
    for (const folder of sandbox.read(added).split("\n").filter(Boolean)) job.PATH = folder + path.delimiter + job.PATH;
  }
  return { code, output, PATH: job.PATH };
}
