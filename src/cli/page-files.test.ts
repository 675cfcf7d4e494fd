import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { servePageFiles } from './page-files';

test('the page is still served after its files have gone', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'greychain-'));
  mkdirSync(join(folder, 'assets'));
  writeFileSync(join(folder, 'index.html'), 'the page');
  writeFileSync(join(folder, 'assets/a.wasm'), 'its code');
  const server = createServer(servePageFiles(folder)).listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  rmSync(folder, { recursive: true });

  const get = (path, headers) => fetch(`http://127.0.0.1:${server.address().port}${path}`, { headers });
  expect(await (await get('/?a=b')).text()).toBe('the page');
  const asset = await get('/assets/a.wasm');
  expect([await asset.text(), asset.headers.get('Content-Type')]).toEqual(['its code', 'application/wasm']);
  expect((await get('/assets/a.wasm', { 'If-None-Match': asset.headers.get('ETag') })).status).toBe(304);
  expect((await get('/assets')).status).toBe(404);
});
