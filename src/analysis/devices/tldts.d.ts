declare module 'tldts/dist/index.esm.min.js' {
  export * from 'tldts';
}
