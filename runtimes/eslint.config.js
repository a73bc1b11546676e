import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    // Deskhand joins the files of each into one script. They share their names, which `tsc` checks.
    files: ["changes.js", "gnome/*.js", "kwin/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      eqeqeq: "error",
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local", argsIgnorePattern: "^_" }],
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
  {
    // Plasma 5 has the engine of Qt 5.15.
    files: ["changes.js", "kwin/*.js"],
    languageOptions: { ecmaVersion: 2017 },
  },
];
