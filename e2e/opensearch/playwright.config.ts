import { defineConfig } from '@playwright/test';
import base from '../playwright.config';

export default defineConfig({
  ...base,
  testDir: '.',
  projects: undefined,
  outputDir: '../../node_modules/.cache/playwright',
  timeout: 240_000,
  workers: 1,
});
