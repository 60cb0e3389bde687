import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target"] },
  js.configs.recommended,
  { files: ["crates/web/assets/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["*.js", "bench/*.js", "tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
