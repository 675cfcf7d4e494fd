// Builds and serves the baselines of peers.js, which are no part of the product, and times them.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Page } from '@playwright/test';
import sirv from 'sirv';
import { build } from 'vite';
import { BENCH_FOLDER } from './inputs';
import { settle } from './measure';

export type Peer = 'DuckDB-Wasm' | 'Papa Parse' | 'JSON.parse';

let served: Promise<string> | undefined;

/** Beside the inputs, and not among the project's packages, which it would grow by 150 MB. */
function installDuckDb(): string {
  const prefix = join(BENCH_FOLDER, 'duckdb');
  const options = ['--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund', '--silent'];
  execFileSync('npm', ['install', ...options, '@duckdb/duckdb-wasm@1.32.0']);
  return join(prefix, 'node_modules/@duckdb/duckdb-wasm/dist');
}

/** By a real server, since Playwright's routes would take longer over DuckDB's 34 MB than DuckDB does. */
async function servePeers(): Promise<string> {
  const duckDbFiles = installDuckDb();
  const outDir = join(BENCH_FOLDER, 'peers');
  const entry = fileURLToPath(new URL('peers.js', import.meta.url));
  await build({
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    resolve: { alias: { '@duckdb/duckdb-wasm': join(duckDbFiles, 'duckdb-browser.mjs') } },
    build: { outDir, lib: { entry, formats: ['es'], fileName: () => 'peers.js' } },
  });
  writeFileSync(join(outDir, 'index.html'), '<input type="file">');
  const own = sirv(outDir);
  const duckDb = sirv(duckDbFiles);
  const server = createServer((request, response) => own(request, response, () => duckDb(request, response)));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

export async function timePeer(page: Page, peer: Peer, file: string): Promise<number> {
  await page.goto(await (served ??= servePeers()));
  const worker = await page.evaluateHandle(() => new Worker('peers.js', { type: 'module' }));
  await settle(page);
  await page.locator('input').setInputFiles(file);
  return worker.evaluate(
    (peers, name) =>
      new Promise<number>((resolve, reject) => {
        peers.onmessage = ({ data }: MessageEvent<{ ms: number; error?: string }>) =>
          data.error ? reject(new Error(data.error)) : resolve(data.ms);
        setTimeout(() => reject(new Error(`${name} gave no answer`)), 60_000);
        peers.postMessage({ peer: name, file: document.querySelector('input')?.files?.[0] });
      }),
    peer,
  );
}
