const { createHmac } = require("node:crypto");

module.exports = (context) => ({
  onload() {
    context.registerBlockSchema({ name: "signature", attrs: { secret: {}, header: { default: "X-Signature" } } });

    // Only the first stages see the blocks, so what the later ones need goes into `metadata`.
    context.pipeline.registerHook("pre-processing", ({ editor, requestState }) => {
      const block = editor.getJSON().content.find((it) => it.type === "signature");
      if (block) requestState.metadata.signature = { ...block.attrs, environment: editor.__cliEnv };
    });

    context.pipeline.registerHook("pre-send", ({ requestState, metadata: { signature } }) => {
      if (!signature) return;
      if (!signature.secret) throw new Error("the `signature` block needs a `secret`");
      const path = new URL(fill(requestState.url, signature.environment)).pathname;
      const time = Math.floor(Date.now() / 1000);
      const digest = createHmac("sha256", fill(String(signature.secret), signature.environment))
        .update(`${time} ${requestState.method} ${path}`)
        .digest("hex");
      requestState.headers.push({ key: signature.header, value: `t=${time},v1=${digest}` });
    });

    context.pipeline.registerHook("post-processing", ({ responseState: { status }, metadata }) => {
      if (!metadata.signature) return;
      context.report.add({
        type: "assertion",
        message: "the server accepts the signature",
        passed: status !== 401,
        actual: `status ${status}`,
        operator: "not-equals",
        expected: "status 401",
      });
    });
  },
});

/** Hooks run before `{{NAME}}` is filled in. */
function fill(text, environment) {
  return text.replace(/\{\{\s*(.+?)\s*\}\}/g, (_, name) => {
    if (!Object.hasOwn(environment, name)) throw new Error(`\`${name}\` has no value`);
    return environment[name];
  });
}
