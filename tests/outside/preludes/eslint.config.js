import js from "@eslint/js";
import globals from "globals";

// `quickjs.js` and `node.js` each run after the text of `api.js`, which defines `install`.
export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["**/api.js"], languageOptions: { sourceType: "script", globals: { console: "readonly" } } },
  { files: ["**/quickjs.js"], languageOptions: { globals: { console: "readonly", install: "readonly" } } },
  {
    // `platform.js` defines these.
    files: ["**/imported/*.js"],
    languageOptions: { globals: { setTimeout: "readonly", setImmediate: "readonly", URLSearchParams: "readonly" } },
  },
  {
    files: ["**/node.js"],
    languageOptions: { sourceType: "commonjs", globals: { ...globals.node, install: "readonly" } },
  },
];
