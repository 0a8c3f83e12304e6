import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "generated", "test-results"] },
  js.configs.recommended,
  {
    files: ["**/*.{js,jsx}"],
    languageOptions: { globals: globals.browser, parserOptions: { ecmaFeatures: { jsx: true } } },
  },
  { ignores: ["page/**"], languageOptions: { globals: globals.node } },
];
