import { fileURLToPath } from 'node:url';
import { expect, test } from '@playwright/test';
import { build } from 'vite';

test('WebGL agrees with wasm on a training step of every network, and on tensors that are folded', async ({ page }) => {
  const entry = fileURLToPath(new URL('steps.ts', import.meta.url));
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    build: { write: false, minify: false, lib: { entry, formats: ['iife'], name: 'steps' } },
  });
  await page.addScriptTag({ content: output[0].code });
  const comparisons = [
    ...(await page.evaluate('steps.compareNetworks()')),
    await page.evaluate('steps.compareMatrix()'),
    await page.evaluate('steps.comparePaddedMatrix()'),
  ];
  expect(comparisons.map(({ name }) => name)).toEqual([
    'gan',
    'agent',
    'cnn-gru',
    'lstm',
    'cnn',
    'matrix',
    'padded matrix',
  ]);
  expect(
    comparisons.filter(({ backend, tensors, error }) => !(backend === 'WebGL' && tensors && error < 1e-3)),
  ).toEqual([]);
});
