// The build for one file puts script-inline.ts in this one's place.
export const startScript = (name: string): Worker =>
  new Worker(new URL('./main.ts', import.meta.url), { type: 'module', name });
