// Loads the runners, and answers each line of input with events and a last `done` or `failed`.
/* global lines, registry, contextFor, Pipeline */

const Module = require("node:module");
const util = require("node:util");

const MAX_MESSAGE_LENGTH = 8192;
const write = process.stdout.write.bind(process.stdout);
const files = new Map();
let running = { plugin: "", during: "" };
let pipeline;

/** Half a surrogate pair is not JSON that the other side can read. */
function send(event, then) {
  const wellFormed = (_, value) => (typeof value === "string" ? util.toUSVString(value) : value);
  write(`\n\x1e${JSON.stringify(event, wellFormed)}\n`, then);
}

function tell({ type, message, title, level, passed, actual, expected, operator }) {
  const entry = { plugin: running.plugin, message: String(message ?? title ?? "").slice(0, MAX_MESSAGE_LENGTH) };
  const isAssertion = type === "assertion" || passed !== undefined;
  const details = isAssertion
    ? { passed: Boolean(passed), actual, expected, operator: String(operator ?? "") }
    : { level: String(level ?? "log") };
  send({ entry: { ...entry, ...details } });
}

/** Says first whose code it is, so that a hang or a crash has a name too. */
function attempt(plugin, during, work) {
  running = { plugin, during };
  send({ running });
  return work();
}

function fail(error) {
  // A timer of one runner may go off during another's hook.
  const [, owner] = [...files].find(([file]) => String(error?.stack).includes(file)) ?? [];
  const isStray = owner !== undefined && owner !== running.plugin;
  const what = `failed ${isStray ? "in the background" : running.during}: ${error?.message ?? util.inspect(error)}`;
  send({ failed: { plugin: owner ?? running.plugin, what: what.slice(0, MAX_MESSAGE_LENGTH) } }, () => process.exit(1));
}

/** From the text that was verified, as CommonJS or else as an ES module. */
async function exportsOf(file, text) {
  const source = text.replace(/^\uFEFF/, "");
  try {
    require("node:vm").compileFunction(source.replace(/^#!/, "//"));
  } catch (error) {
    if (!/\b(export|import|await)\b/.test(error.message)) throw error;
    return import(`data:text/javascript;base64,${Buffer.from(source).toString("base64")}`);
  }
  const runner = new Module(file);
  runner.filename = file;
  runner._compile(source, file);
  return runner.exports;
}

async function load(runners) {
  const report = { add: (entry) => pipeline?.report(entry), getEntries: () => [...(pipeline?.entries ?? [])] };
  for (const { id, file, source } of runners) {
    files.set(file, id);
    await attempt(id, "as it loaded", async () => {
      let factory = await exportsOf(file, source);
      while (typeof factory === "object" && factory?.default) factory = factory.default;
      if (typeof factory !== "function") throw new TypeError("its runner does not export a function");
      await factory(contextFor(id, report))?.onload?.();
    });
  }
  const builds = registry.hooks.some((hook) => hook.stage === "build");
  return { blocks: [...registry.schemas.keys()], containers: registry.containers, builds };
}

async function answer(message) {
  if (message.step === "build") pipeline = new Pipeline(message, tell);
  const result = await (message.runners ? load(message.runners) : pipeline.step(message));
  send({ done: { steps: Pipeline.stepsWithHooks(), result } });
}

for (const level of ["log", "info", "debug", "warn", "error"]) {
  console[level] = (...values) => tell({ level, message: util.format(...values) });
}
process.stderr.write = (text, ...rest) => {
  tell({ level: "error", message: String(text).trimEnd() });
  rest.find((it) => typeof it === "function")?.();
  return true;
};
process.on("uncaughtException", fail).on("unhandledRejection", fail);
lines.on("line", (line) => answer(JSON.parse(line)).catch(fail)).on("close", () => process.exit());
