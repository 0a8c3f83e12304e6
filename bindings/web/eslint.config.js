import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "test-results"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { ignores: ["page/**"], languageOptions: { globals: globals.node } },
];
