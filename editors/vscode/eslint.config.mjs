import typescript from 'typescript-eslint';

export default typescript.config(
  { ignores: ['dist'] },
  typescript.configs.strictTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
  { files: ['**/*.mjs'], extends: [typescript.configs.disableTypeChecked] },
);
