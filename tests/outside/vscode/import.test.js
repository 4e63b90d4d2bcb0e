// Bringing in another client's files.

import assert from "node:assert/strict";
import test from "node:test";
import { startApi } from "../support/api.js";
import { Sandbox } from "../support/sandbox.js";
import { patiently, Workbench } from "./workbench.js";

test("a collection is imported into a workspace that has no .void file", async (t) => {
  const sandbox = new Sandbox(t);
  const { url, requests } = await startApi(sandbox);
  const collection = {
    info: { name: "Shop", schema: "https://schema.getpostman.com/json/collection/v2.1.0/collection.json" },
    item: [{ name: "Read a tea", request: { method: "GET", url: `${url}/{{tea}}` } }],
  };
  sandbox.write("shop.json", JSON.stringify(collection));
  sandbox.write("teas.csv", "tea\ngreen\n");
  const code = await Workbench.open(t, sandbox, { file: "" });

  await code.command("Voiden: Import…");
  await code.pick("HAR");
  await code.pick("Files");
  await code.pick("shop.json");
  await code.answer("A new or existing folder", "requests");
  await code.sees(code.notification("Import failed"), "shop.json");

  await code.command("Voiden: Import…");
  await code.pick("Postman");
  await code.pick("Files and a data file");
  await code.pick("shop.json");
  await code.sees(code.picker, "Data file");
  await code.pick("teas.csv");
  await code.answer("A new or existing folder", "requests");
  await code.sees(code.document, /Imported 1 request into requests\.[^]*voiden-ls run requests/);
  await code.clickLens("Run all");
  await patiently(() => assert.deepEqual(requests, ["GET /green"]));
});
