import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { importDirection } from './.ci/layers.js';

export default typescript.config(
  { ignores: ['dist', 'docs/site', 'demos/dist'] },
  js.configs.recommended,
  { files: ['**/*.js', '**/*.mjs'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: ['**/*.as.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      // Indexing is checked (noUncheckedIndexedAccess), so a loop over a buffer has to say that it stays inside.
      '@typescript-eslint/no-non-null-assertion': 'off',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  // AssemblyScript has types of its own, which its compiler checks in the build.
  { files: ['**/*.as.ts'], extends: [typescript.configs.strict] },
  // The document's type is inferred from these functions, so to annotate them would be to define it twice.
  { files: ['lib/compiler/fields.ts'], rules: { '@typescript-eslint/explicit-function-return-type': 'off' } },
  {
    files: ['lib/*/**/*.{ts,tsx}'],
    plugins: { layers: { rules: { 'import-direction': importDirection } } },
    rules: { 'layers/import-direction': 'error' },
  },
);
