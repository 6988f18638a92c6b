import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig({ ignores: ["dist", "generated", "target"] }, js.configs.recommended, {
  files: ["**/*.ts"],
  extends: [typescript.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    "@typescript-eslint/no-floating-promises": [
      "error",
      {
        allowForKnownSafeCalls: [
          { from: "package", package: "node:test", name: ["test", "describe"] },
        ],
      },
    ],
    "no-restricted-properties": [
      "error",
      // Users' text stays text.
      ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      // Firefox 115 has these only as attributes.
      ...["role", "ariaLabel", "ariaCurrent", "ariaInvalid"].map((property) => ({ property })),
    ],
  },
});
