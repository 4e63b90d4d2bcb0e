import path from "node:path";
import { test } from "node:test";
import { Sandbox } from "../support/sandbox.js";
import { startHttpServer } from "./servers.js";

// It also fails if a scenario that is listed as not applying passes.
test("every conformance scenario that applies passes", async (context) => {
  const sandbox = new Sandbox(context);
  const here = (/** @type {string} */ name) => path.join(import.meta.dirname, name);
  const flags = ["--url", await startHttpServer(sandbox), "--expected-failures", here("not-applicable.yaml")];
  await sandbox.run(here("../node_modules/.bin/conformance"), ["server", "--suite", "all", ...flags]);
});
