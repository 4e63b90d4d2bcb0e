// One section's way through the hooks. Its objects live from step to step, since runners hold on to them.
/* global registry, withDefaults, attempt */
/* exported Pipeline */

/** Voiden runs the pre script and the assertions at this priority. */
const BUILT_IN_PRIORITY = 15;
const isEarly = (hook) => hook.priority < BUILT_IN_PRIORITY;
const STEPS = {
  build: (hook) => ["build", "pre-processing", "request-compilation"].includes(hook.stage),
  beforeScript: (hook) => hook.stage === "pre-send" && isEarly(hook),
  beforeSend: (hook) => hook.stage === "pre-send" && !isEarly(hook),
  beforeChecks: (hook) => hook.stage === "post-processing" && isEarly(hook),
  finish: (hook) => hook.stage === "response" || (hook.stage === "post-processing" && !isEarly(hook)),
};

const asText = (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

function rowsOf(name, rows) {
  if (!Array.isArray(rows ?? [])) throw new TypeError(`\`${name}\` must be a list of \`{key, value}\` rows`);
  return (rows ?? [])
    .filter((row) => row.enabled !== false)
    .map(({ key, value, type }) => ({ key: asText(key), value: asText(value ?? ""), type }));
}

/** The request in the types that the engine reads. */
function wireRequest(request) {
  const { method, url, body, contentType, binary } = request;
  const files = [binary ?? []].flat();
  if (files.length > 1) throw new Error("`binary` takes one file; put several in `bodyParams`");
  if (request.grpc || request.mcp) throw new Error("a plugin cannot build a gRPC or MCP call here");
  if (Buffer.isBuffer(body)) throw new TypeError("`body` must be text; name a file in `binary`");
  const rows = ["headers", "queryParams", "pathParams", "bodyParams"].map((it) => [it, rowsOf(it, request[it])]);
  return {
    method: method ?? "GET",
    url: url ?? "",
    body: body === undefined || body === null ? undefined : asText(body),
    contentType,
    binary: files[0],
    ...Object.fromEntries(rows),
  };
}

function bodyOf({ text, base64, contentType }) {
  if (!text && !base64) return null;
  if (base64) return Buffer.from(base64, "base64");
  if (!/json/i.test(contentType ?? "")) return /^text\//i.test(contentType ?? "") ? text : Buffer.from(text);
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

const bodyText = (body) => (Buffer.isBuffer(body) ? body.toString() : asText(body ?? ""));

class Pipeline {
  static stepsWithHooks() {
    return Object.keys(STEPS).filter((step) => registry.hooks.some(STEPS[step]));
  }

  constructor({ blocks, environment }, tell) {
    this.tell = tell;
    this.blocks = JSON.parse(JSON.stringify(blocks).replaceAll("%%EMPTY_LINE%%", "")).map(withDefaults);
    this.request = { metadata: {} };
    this.response = { metadata: {} };
    this.entries = [];
    this.reported = new Set();
    this.editor = { getJSON: () => ({ type: "doc", content: this.blocks }), __cliEnv: environment, __cliVars: {} };
  }

  report(entry) {
    this.entries.push(entry);
    this.tell(entry);
  }

  /** Gives only what the hooks changed, so that the rest keeps its bytes and long numbers their digits. */
  async step({ step, request, variables, response, error }) {
    const live = this.editor.__cliVars;
    Object.keys(live).forEach((name) => delete live[name]);
    Object.assign(live, variables);
    const before = new Map(Object.entries(live).map(([name, value]) => [name, JSON.stringify(value)]));
    if (request) Object.assign(this.request, { body: undefined, contentType: undefined, binary: undefined }, request);

    const hooks = registry.hooks.filter(STEPS[step]);
    const isSent = step === "beforeChecks" || step === "finish";
    const changes = isSent ? await this.afterSending(hooks, response, error) : await this.beforeSending(hooks);
    const names = [...new Set([...before.keys(), ...Object.keys(live)])];
    const changed = names.filter((name) => JSON.stringify(live[name]) !== before.get(name));
    return { ...changes, variables: changed.map((name) => [name, live[name] ?? null]) };
  }

  async run(hooks, stage, call) {
    for (const hook of hooks.filter((it) => it.stage === stage)) {
      const kind = stage === "build" || stage === "response" ? `${stage} handler` : `\`${stage}\` hook`;
      await attempt(hook.plugin, `in its ${kind}`, async () => {
        await call(hook);
        for (const entry of this.response.metadata?.reportEntries ?? []) {
          if (!this.reported.has(entry)) this.report(entry);
          this.reported.add(entry);
        }
      });
    }
  }

  async beforeSending(hooks) {
    const { editor, request: requestState } = this;
    let stopped;
    const stop = (plugin, what, reason) => (stopped ??= { plugin, what: reason ? `${what}: ${reason}` : what });
    const addRow = (name) => (key, value) => void (requestState[name] ??= []).push({ key, value, enabled: true });
    const stages = {
      build: async ({ run }) => Object.assign(requestState, await run(requestState, this.blocks)),
      "pre-processing": ({ run, plugin }) =>
        run({ editor, requestState, cancel: () => void stop(plugin, "cancelled the request") }),
      "request-compilation": ({ run }) =>
        run({ editor, requestState, addHeader: addRow("headers"), addQueryParam: addRow("queryParams") }),
      "pre-send": async ({ run, plugin }) => {
        await run({ requestState, metadata: requestState.metadata });
        const { scriptCancelled, preScriptError } = requestState.metadata ?? {};
        if (scriptCancelled) stop(plugin, "cancelled the request", preScriptError);
      },
    };
    let request;
    for (const [stage, call] of Object.entries(stages)) {
      await this.run(hooks, stage, async (hook) => {
        await call(hook);
        requestState.metadata ??= {};
        // After each hook, so that one which spoils the request is the one that is named.
        request = wireRequest(requestState);
      });
      const builder = hooks.findLast((hook) => hook.stage === "build");
      if (stage === "build" && builder && !requestState.url) {
        stop(builder.plugin, "built no URL", requestState.errorMessage);
      }
      if (stopped) return { stopped };
    }
    return { request };
  }

  async afterSending(hooks, arrived, error) {
    const { request: requestState, response: state } = this;
    const { text, base64, ...head } = arrived ?? { status: 0, statusText: "", headers: [], contentType: null };
    Object.assign(state, head, { body: bodyOf({ ...head, text, base64 }), error: error ?? null });
    // Response handlers know the same facts by other names, and the SDK's types by yet others.
    const alias = (name) => ({ get: () => state[name], set: (it) => (state[name] = it), configurable: true });
    Object.defineProperties(state, { statusCode: alias("status"), statusMessage: alias("statusText") });
    state.elapsedTime = state.durationMs = state.timing?.duration ?? 0;
    state.size = state.bytesContent;

    const shown = () => ({
      status: Number(state.status),
      statusText: asText(state.statusText),
      body: bodyText(state.body),
    });
    const before = shown();
    if (arrived) {
      const argument = { requestState, responseState: state, metadata: requestState.metadata };
      await this.run(hooks, "post-processing", ({ run }) => run(argument));
    }
    await this.run(hooks, "response", ({ run }) => run(state, this.blocks, requestState));
    return Object.fromEntries(Object.entries(shown()).filter(([name, value]) => value !== before[name]));
  }
}
