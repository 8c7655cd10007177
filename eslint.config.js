import { readFileSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

const unchecked = readFileSync(new URL(".ci/unchecked-js.txt", import.meta.url), "utf8").trim().split("\n");

export default [
  { ignores: [...unchecked, ".venv/", "build/", "dist/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.worker, ...globals.serviceworker } },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
];
