import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vitest/config';
import { CONTENT_SECURITY_POLICY } from './src/model/policy.ts';

/** In the page itself, so that it holds on any static host. The development server needs inline scripts. */
const policy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    {
      tag: 'meta',
      attrs: { 'http-equiv': 'Content-Security-Policy', content: CONTENT_SECURITY_POLICY },
      injectTo: 'head-prepend',
    },
  ],
};

// Both builds bundle their libraries, so the published package has no dependencies.
export default defineConfig(({ isSsrBuild }) =>
  isSsrBuild
    ? {
        publicDir: false,
        ssr: { noExternal: true },
        build: {
          outDir: 'dist/cli',
          ssrEmitAssets: true,
          minify: true,
          license: { fileName: 'licenses.md' },
          rolldownOptions: { input: ['src/cli/greychain.ts', 'src/cli/thread.ts'], output: { chunkFileNames: '[name]-[hash].js' } },
        },
      }
    : {
        base: './',
        plugins: [react(), policy],
        worker: { format: 'es' },
        test: { include: ['src/**/*.test.ts'], testTimeout: 60_000 },
        build: { outDir: 'dist/page', chunkSizeWarningLimit: 1500, rolldownOptions: { checks: { pluginTimings: false } }, license: { fileName: 'licenses.md' } },
      },
);
