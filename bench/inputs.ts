// The benchmark's input files. Each is written once, and then kept in the temporary folder.
import { createWriteStream, existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { range } from 'd3';
import { FORMATTERS } from './alert-formats';
import { generateAlerts, generateInventoryLines, type AlertMix } from './alert-generator';

export const BENCH_FOLDER = join(tmpdir(), 'greychain-bench');
/** Part of each file's name. Raise it when the generator changes, so that no older file is used. */
const GENERATOR_VERSION = 2;
const WEEK = 7 * 86_400_000;
const START = Date.UTC(2026, 5, 1);

export interface AlertFileShape {
  rows: number;
  format: keyof typeof FORMATTERS;
  mix: AlertMix;
}

/** A site-like mix as JSON, a million at a time, with the times that the clock gives. */
export function* generateEndlessAlerts(clock: () => number): Generator<string> {
  for (;;) for (const { alert } of generateAlerts(1_000_000, 'site', clock)) yield JSON.stringify(alert);
}

function* generateChunks(shape: AlertFileShape): Generator<string> {
  let chunk = '';
  for (const generated of generateAlerts(shape.rows, shape.mix, (at) => START + Math.floor((at * WEEK) / shape.rows))) {
    chunk += `${FORMATTERS[shape.format](generated)}\n`;
    if (chunk.length < 2 ** 20) continue;
    yield chunk;
    chunk = '';
  }
  yield shape.format === 'json' ? `${chunk}]` : chunk;
}

export async function writeOnce(name: string, chunks: Iterable<string>): Promise<string> {
  const path = join(BENCH_FOLDER, name);
  if (existsSync(path)) return path;
  mkdirSync(BENCH_FOLDER, { recursive: true });
  await pipeline([
    Readable.from(chunks),
    ...(name.endsWith('.gz') ? [createGzip()] : []),
    createWriteStream(`${path}.part`),
  ]);
  renameSync(`${path}.part`, path);
  return path;
}

export const ensureAlertFile = (shape: AlertFileShape): Promise<string> =>
  writeOnce(
    `${shape.mix}-${shape.rows}-v${GENERATOR_VERSION}.${shape.format.replace('eve', 'eve.jsonl')}`,
    generateChunks(shape),
  );

/** A table's rows dealt out among many files, so that all cover the same time. */
export function ensureSplitFiles(table: string, count: number): Promise<string[]> {
  const [header, ...rows] = readFileSync(table, 'utf8').trimEnd().split('\n');
  function* generatePart(part: number): Generator<string> {
    yield `${header}\n`;
    for (let row = part; row < rows.length; row += count) yield `${rows[row]}\n`;
  }
  return Promise.all(
    range(count).map((part) => writeOnce(`${part}-of-${count}-${basename(table)}`, generatePart(part))),
  );
}

export const ensureInventoryFile = (): Promise<string> => writeOnce('inventory.csv', generateInventoryLines());
