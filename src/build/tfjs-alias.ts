import { fileURLToPath } from 'node:url';

export const PAGE_TFJS_ALIAS = {
  find: /^@tensorflow\/tfjs$/,
  replacement: fileURLToPath(new URL('../compute/tfjs-webgl.ts', import.meta.url)),
};
