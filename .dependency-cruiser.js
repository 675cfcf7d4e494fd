export default {
  forbidden: [{ name: 'no-import-circles', severity: 'error', from: {}, to: { circular: true } }],
  options: {
    includeOnly: '^src/',
    exclude: '\\.test\\.ts$',
    // Imports of types count too, since a reader has to follow them all the same.
    tsPreCompilationDeps: true,
    skipAnalysisNotInRules: true,
  },
};
