import { defineConfig } from '@playwright/test';
import { launchOptions } from './chromium';

export default defineConfig({
  outputDir: '../node_modules/.cache/playwright',
  timeout: 90_000,
  expect: { timeout: 20_000 },
  workers: 2,
  projects: [
    // One worker, so that one cluster serves all of its tests.
    { name: 'opensearch', testDir: 'opensearch', workers: 1, timeout: 240_000 },
    { name: 'product', testIgnore: 'opensearch/**' },
  ],
  reporter: 'list',
  use: { launchOptions, viewport: { width: 1280, height: 720 }, actionTimeout: 20_000 },
});
