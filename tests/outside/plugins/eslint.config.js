import js from "@eslint/js";
import globals from "globals";

const rules = { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" };

// The host's files run as one text, so each says what it takes from the others and what it gives them.
export default [
  js.configs.recommended,
  { rules, languageOptions: { sourceType: "script", globals: globals.node } },
];
