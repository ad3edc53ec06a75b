import css from "@eslint/css";
import js from "@eslint/js";
import compat from "eslint-plugin-compat";
import globals from "globals";

// Later than 2021, but in all of our browsers, or only a refinement where it is missing. The rest needs `@supports`.
const CSS_ALLOWED = {
  allowMediaConditions: ["forced-colors"],
  allowProperties: [
    ...["appearance", "color-scheme", "outline", "paint-order", "rotate", "scale", "translate"],
    ...["accent-color", "forced-color-adjust", "text-wrap", "user-select"],
  ],
  allowPropertyValues: { "align-content": ["start"], "align-self": ["start", "end"], "overflow-wrap": ["anywhere"] },
  allowSelectors: ["backdrop", "focus-visible", "fullscreen", "has", "marker"],
  allowUnits: ["dvh", "svh"],
};

// The oldest browsers are listed in package.json. What this cannot see without types, `tsc` does: see tsconfig.json.
export default [
  { ...js.configs.recommended, files: ["**/*.js"] },
  {
    files: ["**/*.js"],
    plugins: { compat },
    // Pages offer the whole screen only where `fullscreenEnabled` is true.
    settings: { polyfills: ["document.fullscreenEnabled", "document.fullscreenElement", "document.exitFullscreen"] },
    languageOptions: { globals: globals.browser, ecmaVersion: 2022 },
    rules: {
      "compat/compat": "error",
      eqeqeq: "error",
      "prefer-const": "error",
      // Users' text stays text.
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "insertAdjacentHTML" }],
      "no-restricted-syntax": ["error", "StaticBlock"], // Part of ES2022, but not of Safari 15.
    },
  },
  {
    files: ["**/*.css"],
    plugins: { css },
    language: "css/css",
    rules: {
      "css/use-baseline": ["error", { available: 2021, ...CSS_ALLOWED }],
    },
  },
];
