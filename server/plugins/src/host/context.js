// The `context` that a runner's factory is given. `pipeline.js` and `main.js` follow this text.
/* exported contextFor, withDefaults */

const fs = require("node:fs");
const path = require("node:path");

const CONNECT_LIMIT_MS = 10_000;
const STAGES = ["pre-processing", "request-compilation", "pre-send", "post-processing"];
const SILENT_STAGES = ["env-replacement", "auth-injection", "sending", "response-extraction"];
const DESKTOP_MEMBERS = [
  "registerVoidenExtension",
  "registerCodemirrorExtension",
  "registerLinkableNodeTypes",
  "registerNodeDisplayNames",
  "registerSidebarTab",
  "addVoidenSlashGroup",
  "exposeHelpers",
  "registerToolProvider",
  "registerMcpToolCapabilityProvider",
];
const BUILT_IN_CONTAINERS = [
  { type: "request", urlType: "url", methodType: "method" },
  { type: "socket-request", urlType: "surl", methodType: "smethod" },
  { type: "mcp-connection", urlType: "mcpurl", defaultMethod: "MCP" },
  { type: "gqlquery", urlType: "gqlurl", defaultMethod: "POST" },
];

/** All that the runners have registered. Hooks are sorted by priority, and then by when they came. */
const registry = { hooks: [], schemas: new Map(), containers: [] };

function contextFor(plugin, report) {
  const register = (stage, run, priority = 100) => {
    if (typeof run !== "function") throw new TypeError(`its \`${stage}\` handler is not a function`);
    registry.hooks.push({ plugin, stage, run, priority });
    registry.hooks.sort((a, b) => a.priority - b.priority);
  };
  const nothing = () => {};
  return {
    ...Object.fromEntries(DESKTOP_MEMBERS.map((name) => [name, nothing])),
    paste: { registerBlockOwner: nothing },
    project: { openFile: nothing },
    verbose: false,
    report,
    onBuildRequest: (handler) => register("build", handler),
    registerRequestBuilder: (builder) =>
      register("build", async (request, blocks) => withEarlierRows(await builder(blocks), request)),
    onProcessResponse: (handler) => register("response", handler),
    pipeline: {
      registerHook(stage, hook, priority) {
        if (STAGES.includes(stage)) register(stage, hook, priority);
        else if (!SILENT_STAGES.includes(stage)) throw new Error(`there is no hook stage \`${stage}\``);
      },
    },
    registerBlockSchema: ({ name, attrs }) => void registry.schemas.set(name, attrs ?? {}),
    registerRequestContainer: (container) => void registry.containers.push(container),
    protocols: { executeWebSocket, executeGrpc },
    runnerPrimitives: {
      collectVoidFiles,
      getRequestPreview,
      runVoidFile: () => Promise.reject(new Error("voiden-ls does not offer `runVoidFile` to plugins")),
    },
  };
}

/** A builder of the older form never sees the request, so it cannot mean to drop its rows. */
function withEarlierRows(built, request) {
  if (!built) return built;
  const merged = (name) => {
    const own = built[name] ?? [];
    const spelling = (row) => (name === "headers" ? String(row.key).toLowerCase() : row.key);
    return [name, [...request[name].filter((row) => !own.some((it) => spelling(it) === spelling(row))), ...own]];
  };
  return { ...built, ...Object.fromEntries(["headers", "queryParams", "pathParams"].map(merged)) };
}

function withDefaults(block) {
  for (const [name, attr] of Object.entries(registry.schemas.get(block.type) ?? {})) {
    if (attr?.default !== undefined && block.attrs?.[name] === undefined) {
      block.attrs = { ...block.attrs, [name]: structuredClone(attr.default) };
    }
  }
  if (Array.isArray(block.content)) block.content.forEach(withDefaults);
  return block;
}

async function collectVoidFiles(start) {
  const place = path.resolve(start);
  if (!fs.statSync(place).isDirectory()) return place.endsWith(".void") ? [place] : [];
  const entries = fs.readdirSync(place, { withFileTypes: true });
  const wanted = entries.filter((it) => !it.isSymbolicLink() && !it.name.startsWith(".") && it.name !== "node_modules");
  return (await Promise.all(wanted.map((it) => collectVoidFiles(path.join(place, it.name))))).flat().sort();
}

function textOf(node) {
  return Array.isArray(node?.content) ? node.content.map(textOf).join("") : (node?.content ?? node?.text ?? "");
}

function getRequestPreview(blocks) {
  const containerOf = (block) => [...registry.containers, ...BUILT_IN_CONTAINERS].find((it) => it.type === block.type);
  const request = blocks.find(containerOf);
  const container = request && containerOf(request);
  const children = Array.isArray(request?.content) ? request.content : [];
  const child = (type) => textOf(children.find((it) => it.type === type)).trim();
  const tables = blocks.filter((it) => it.type === "headers-table").flatMap((it) => it.content ?? []);
  const rows = tables.flatMap((table) => table.rows ?? []).filter((it) => !it.attrs.disabled && it.row[0]);
  return {
    url: child(container?.urlType),
    method: container?.defaultMethod ?? (child(container?.methodType) || "GET"),
    headers: Object.fromEntries(rows.map((it) => it.row)),
    body: blocks.find((it) => it.type.endsWith("_body"))?.attrs?.body,
  };
}

/** `connect` is given the two ways to end, and returns what to destroy afterwards. */
async function testConnection({ protocol, url }, connect) {
  const started = Date.now();
  let connection, timer;
  const error = await new Promise((resolve, reject) => {
    timer = setTimeout(() => reject(new Error("the connection timed out")), CONNECT_LIMIT_MS);
    connection = connect(() => resolve(undefined), reject);
  }).catch((reason) => reason.message || reason.code);
  clearTimeout(timer);
  connection?.destroy();
  return { protocol, url, success: !error, connected: !error, durationMs: Date.now() - started, error };
}

function executeWebSocket(request) {
  return testConnection(request, (connected, failed) => {
    const url = request.url.replace(/^ws/, "http");
    const rows = (request.headers ?? []).filter((row) => row.enabled !== false);
    const headers = {
      ...Object.fromEntries(rows.map((row) => [row.key, row.value])),
      Connection: "Upgrade",
      Upgrade: "websocket",
      "Sec-WebSocket-Version": "13",
      "Sec-WebSocket-Key": require("node:crypto").randomBytes(16).toString("base64"),
    };
    return require(url.startsWith("https") ? "node:https" : "node:http")
      .get(url, { headers }, (response) => failed(new Error(`the server answered ${response.statusCode}`)))
      .on("upgrade", (_, socket) => connected(socket.destroy()))
      .on("error", failed);
  });
}

function executeGrpc(request) {
  return testConnection(request, (connected, failed) =>
    require("node:http2")
      .connect(request.url.replace(/^grpc/, "http"))
      .on("remoteSettings", connected)
      .on("error", failed)
      .on("close", () => failed(new Error("the server closed the connection"))),
  );
}
