export default {
  forbidden: [{ name: 'no-import-circles', severity: 'error', from: {}, to: { circular: true } }],
  options: { includeOnly: '^src/', skipAnalysisNotInRules: true },
};
