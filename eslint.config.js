import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** Data flows one way. Each folder of src/ may import only these others; docs/architecture.md explains them. */
const MAY_IMPORT = {
  table: [],
  compute: [],
  model: ['table'],
  catalog: ['table', 'model'],
  import: ['table', 'model', 'catalog'],
  connect: ['table', 'model', 'import'],
  analysis: ['table', 'compute', 'model', 'catalog'],
  memory: ['table', 'model', 'analysis'],
  response: ['table', 'model', 'catalog', 'analysis'],
  learn: ['table', 'compute'],
  detectors: ['table', 'learn', 'model', 'catalog'],
  layout: ['table', 'model'],
  export: ['table', 'model', 'catalog', 'layout'],
  storage: ['table', 'model'],
  sample: ['model'],
  engine: [
    'table',
    'compute',
    'model',
    'catalog',
    'import',
    'connect',
    'analysis',
    'response',
    'memory',
    'learn',
    'detectors',
    'export',
    'storage',
    'sample',
  ],
  worker: ['engine', 'model'],
  cli: ['engine', 'model'],
  build: ['model'],
  ui: ['model', 'catalog', 'layout'],
};
const TESTS = ['**/*.test.ts', 'src/testing/**'];

const importRules = Object.entries(MAY_IMPORT).map(([folder, allowed]) => {
  // The page has folders of its own with some of these names, one level down.
  const up = folder === 'ui' ? '(\\.\\./){2,}' : '(\\.\\./)+';
  const others = [...Object.keys(MAY_IMPORT), 'testing'].filter(
    (other) => other !== folder && !allowed.includes(other),
  );
  const regex = `^${up}(${others.join('|')})(/${folder === 'ui' ? '(?!(api|spawn)$)' : ''}|$)`;
  const message = `${folder}/ may import only: ${allowed.join(', ') || 'nothing'}.`;
  return {
    files: [`src/${folder}/**`],
    ignores: TESTS,
    rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] },
  };
});

const readabilityRules = {
  'no-nested-ternary': 'error',
  'no-restricted-syntax': [
    'error',
    { selector: ':not(ForStatement) > SequenceExpression', message: 'Write one statement for each effect.' },
    {
      selector: 'VariableDeclarator[id.type="ArrayPattern"][init.type="ArrayExpression"]:not(:has(SpreadElement))',
      message: 'Declare one name at a time.',
    },
    {
      selector: ':matches(FunctionDeclaration, VariableDeclarator[init.type=/Function/])[id.name=/[a-z]Of$/]',
      message: 'Name a function with a verb.',
    },
  ],
};

export default defineConfig(
  { ignores: ['dist', 'test-results'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  {
    files: ['src/**/*.{ts,tsx}'],
    ignores: TESTS,
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-non-null-assertion': 'error',
      // Only connect/http.ts uses the network.
      'no-restricted-globals': ['error', 'fetch', 'XMLHttpRequest', 'WebSocket', 'EventSource'],
    },
  },
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }] } },
  { rules: readabilityRules },
  { files: ['src/connect/http.ts'], rules: { 'no-restricted-globals': 'off' } },
  { files: ['src/ui/**'], extends: [reactHooks.configs.flat.recommended] },
  importRules,
);
