import { defineConfig } from '@playwright/test';
import { launchOptions } from './chromium';

export default defineConfig({
  testIgnore: 'opensearch/**',
  outputDir: '../node_modules/.cache/playwright',
  timeout: 90_000,
  expect: { timeout: 20_000 },
  workers: 1,
  reporter: 'list',
  use: { launchOptions, viewport: { width: 1280, height: 720 }, actionTimeout: 20_000 },
});
