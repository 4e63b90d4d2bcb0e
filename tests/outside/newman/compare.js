// Runs one collection under both clients.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { Sandbox } from "../support/sandbox.js";
import { rows } from "./collection.js";
import { startServer } from "./server.js";

// Required, so that the type check does not need this folder's packages.
const newman = createRequire(import.meta.url)("newman");

/**
 * @typedef {object} Sources
 * @property {Record<string, unknown>} [environment] It also gets `base`, the server's address.
 * @property {Record<string, unknown>} [globals]
 * @property {string} [data] The name of the one among `files` that has the iteration data.
 * @property {Record<string, string>} [files]
 * @typedef {{ request: string, test: string, passed: boolean }} Verdict
 */

/**
 * Asserts that both clients send the same requests and give the same verdicts.
 * @param {import("node:test").TestContext} test
 * @param {{ name: string }} root The collection, as a folder.
 * @param {{ requests: number, passed?: number, failed?: number }} expected Keeps two runs that do nothing from agreeing.
 * @param {Sources} sources
 */
export async function compare(test, root, expected, { environment, globals = {}, data, files } = {}) {
  const [sandbox, server] = [new Sandbox(test), await startServer(test)];
  const { name, ...contents } = root;
  const exported = {
    "collection.json": { info: { name, schema: "https://schema.getpostman.com/json/collection/v2.1.0/collection.json" }, ...contents },
    "environment.json": { name: "test", values: rows({ base: server.url, ...environment }) },
    "globals.json": { _postman_variable_scope: "globals", values: rows(globals) },
  };
  for (const [file, value] of Object.entries(exported)) sandbox.write(file, JSON.stringify(value));
  for (const [file, text] of Object.entries(files ?? {})) sandbox.write(file, text);

  const theirs = { verdicts: await runNewman(sandbox, data), requests: server.takeRequests() };
  const passed = theirs.verdicts.filter((verdict) => verdict.passed).length;
  const counts = { requests: theirs.requests.length, passed, failed: theirs.verdicts.length - passed };
  assert.deepEqual(counts, { passed: 0, failed: 0, ...expected });

  await sandbox.run("voiden-ls", ["import", "postman", ...Object.keys(exported), "--into", "api", ...(data ? ["--data", data] : [])]);
  const { verdicts, exitCode } = await runImported(sandbox);
  assert.deepEqual({ verdicts, requests: server.takeRequests() }, theirs);
  assert.equal(exitCode, counts.failed > 0 ? 1 : 0);
}

/**
 * @param {Sandbox} sandbox
 * @param {string} [data]
 */
async function runNewman(sandbox, data) {
  /** @type {Verdict[]} */
  const verdicts = [];
  const run = newman.run({
    collection: sandbox.path("collection.json"),
    environment: sandbox.path("environment.json"),
    globals: sandbox.path("globals.json"),
    iterationData: data && sandbox.path(data),
    workingDir: sandbox.root,
  }, () => {});
  run.on("assertion", (/** @type {unknown} */ error, /** @type {any} */ { item, assertion, skipped }) => {
    if (!skipped) verdicts.push({ request: item.name, test: assertion, passed: !error });
  });
  await once(run, "done");
  return verdicts;
}

/** @param {Sandbox} sandbox */
async function runImported(sandbox) {
  if (fs.existsSync(sandbox.path("api/package.json"))) {
    fs.symlinkSync(path.join(import.meta.dirname, "node_modules"), sandbox.path("api/node_modules"));
  }
  const { stdout, code } = await sandbox.run("voiden-ls", ["run", "api", "--json"]).then(
    (output) => ({ stdout: output, code: 0 }),
    (error) => (error.code === 1 ? error : Promise.reject(error)),
  );
  /** @type {Verdict[]} */
  const verdicts = [];
  for (const { label, reportEntries = [] } of JSON.parse(stdout).requests) {
    for (const { type, message, passed } of reportEntries) {
      if (type === "assertion") verdicts.push({ request: label, test: message, passed });
    }
  }
  return { verdicts, exitCode: code };
}
