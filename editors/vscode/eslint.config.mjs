import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist"] },
  js.configs.recommended,
  {
    // The second is the npm package's launcher, whose types are in JSDoc.
    files: ["**/*.ts", "**/magesnap.mjs"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  { files: ["**/*.ts"], rules: { "@typescript-eslint/explicit-function-return-type": "error" } },
);
