import { defineConfig } from '@playwright/test';
import { launchOptions } from './chromium';

const ALONE = ['command.spec.ts', 'firefox.spec.ts'];

export default defineConfig({
  outputDir: '../node_modules/.cache/playwright',
  timeout: 90_000,
  expect: { timeout: 20_000 },
  workers: 2,
  projects: [
    // `npm pack` builds again what the other tests serve, and Firefox's software WebGL needs both cores.
    { name: 'alone', testMatch: ALONE, workers: 1 },
    { name: 'side by side', testIgnore: [...ALONE, 'opensearch/**'], dependencies: ['alone'] },
  ],
  reporter: 'list',
  use: { launchOptions, viewport: { width: 1280, height: 720 }, actionTimeout: 20_000 },
});
