/** No eval but WebAssembly's, and no code from another origin. Inline styles are for cytoscape, which adds a style element. */
export const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self'",
  // A policy cannot be loosened once the analyst has added a live source, so connect/ alone keeps to that list.
  "connect-src 'self' http: https:",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' blob:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');
