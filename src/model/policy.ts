/** No eval but WebAssembly's, and no code from another origin. Inline styles are for cytoscape, which adds a style element. */
const buildPolicy = (scripts: string, workers: string, assets: string): string =>
  [
    "default-src 'none'",
    `script-src ${scripts} 'wasm-unsafe-eval'`,
    `worker-src ${workers}`,
    // A policy cannot be loosened once the analyst has added a live source, so connect/ alone keeps to that list.
    `connect-src ${assets} http: https:`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');

export const CONTENT_SECURITY_POLICY = buildPolicy("'self'", "'self'", "'self'");

/** For the product in one file, whose scripts are known by their SHA-256 in base64. */
export const buildInlinePolicy = (hashes: string[]): string =>
  buildPolicy(hashes.map((hash) => `'sha256-${hash}'`).join(' '), 'blob:', 'data:');
