import react from '@vitejs/plugin-react';
import { VitePWA } from 'vite-plugin-pwa';
import { defineConfig, type Plugin } from 'vitest/config';
import { BUILD_CONSTANTS } from './src/build/fingerprint.ts';
import { PAGE_TFJS_ALIAS } from './src/build/tfjs-alias.ts';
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

/** Keeps a copy of the page for when its host is out of reach. While the host answers, its own version is shown. */
const offline = VitePWA({
  manifest: false,
  injectRegister: 'script-defer',
  workbox: {
    globPatterns: ['**/*.{html,js,css,wasm,svg}'],
    maximumFileSizeToCacheInBytes: 2 ** 23,
    inlineWorkboxRuntime: true,
    clientsClaim: true,
    directoryIndex: null,
    navigateFallback: null,
    runtimeCaching: [
      {
        urlPattern: ({ request }) => request.mode === 'navigate',
        handler: 'NetworkOnly',
        options: { precacheFallback: { fallbackURL: 'index.html' } },
      },
    ],
  },
});

// Every build bundles its libraries, so the published package has no dependencies. src/build/ makes the one file.
export default defineConfig(({ command, isSsrBuild }) =>
  isSsrBuild
    ? {
        publicDir: false,
        ssr: { noExternal: true },
        resolve: { alias: [{ find: /^@tensorflow\/tfjs$/, replacement: '/src/compute/tfjs-core.ts' }] },
        build: {
          outDir: 'dist/cli',
          ssrEmitAssets: true,
          minify: true,
          license: { fileName: 'licenses.md' },
          rolldownOptions: {
            input: [
              'src/cli/greychain.ts',
              'src/cli/thread.ts',
              'src/cli/reading-thread.ts',
              'src/cli/compute-thread.ts',
            ],
            output: { chunkFileNames: '[name]-[hash].js', comments: false, topLevelVar: false },
          },
        },
      }
    : {
        base: './',
        define: BUILD_CONSTANTS,
        resolve: { alias: command === 'build' ? [PAGE_TFJS_ALIAS] : [] },
        plugins: [react(), policy, offline],
        // The licences are in licenses.md, and tfjs would repeat its own a thousand times.
        worker: { format: 'es', rolldownOptions: { output: { comments: false } } },
        test: {
          // By default one core is left idle, which on a small machine is half of them.
          maxWorkers: '100%',
          // Test files share their modules, since loading the engine and tfjs takes longer than most files' tests.
          isolate: false,
          include: ['src/**/*.test.ts'],
          testTimeout: 60_000,
        },
        build: {
          outDir: 'dist/page',
          chunkSizeWarningLimit: 2000,
          rolldownOptions: { checks: { pluginTimings: false } },
        },
      },
);
