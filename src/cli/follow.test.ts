// What logrotate and its kin do to real files while the command is stopped.
import { appendFileSync, closeSync, copyFileSync, mkdtempSync, openSync, renameSync, rmSync } from 'node:fs';
import { truncateSync, utimesSync, writeFileSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createAlertLines, joinLogLines } from '../testing/live';
import { readLog } from './follow';

const log = (from, to) => joinLogLines(createAlertLines(from, to));

function followed(text) {
  const folder = mkdtempSync(join(tmpdir(), 'greychain-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'eve.json');
  writeFileSync(path, text);
  const state = { text: '', gaps: 0, cursor: undefined };
  async function read() {
    for (let piece; (piece = await readLog(path, state.cursor));) {
      state.cursor = JSON.parse(JSON.stringify(piece.cursor));
      state.text += new TextDecoder().decode(piece.lines);
      if (piece.gap) state.gaps++;
    }
    return [state.text, state.gaps];
  }
  function rotate(suffix, next) {
    renameSync(path, path + suffix);
    writeFileSync(path, next);
  }
  return { path, state, read, rotate };
}

const touch = (path, secondsAhead) => utimesSync(path, new Date(), Date.now() / 1000 + secondsAhead);

test.each(['', 'time,signature,host\n'])('a file with only %j fills and rotates', async (header) => {
  const { path, read, rotate } = followed(header);
  writeFileSync(`${path}.9`, header + log(90, 92));
  await read();
  appendFileSync(path, log(0, 3));
  rotate('.1', header + log(3, 4));
  const [text, gaps] = await read();
  expect([text.replaceAll(header, ''), gaps]).toEqual([log(0, 4), 0]);
});

test('an empty file fills, rotates and is compressed', async () => {
  const { path, read, rotate } = followed('');
  await read();
  rotate('.1.gz', log(3, 4));
  touch(`${path}.1.gz`, 5);
  expect(await read()).toEqual([log(3, 4), 1]);
});

test('old copies are touched or written to later', async () => {
  const { path, read, rotate } = followed(log(0, 3));
  writeFileSync(`${path}.9`, log(90, 93));
  await read();
  rotate('.2', log(3, 4));
  await read();
  appendFileSync(`${path}.2`, log(4, 5));
  touch(`${path}.9`, 60);
  rotate('.1', log(5, 6));
  expect(await read()).toEqual([log(0, 6), 0]);
});

test('copytruncate leaves a hole longer than any line may be', async () => {
  const { path, read } = followed(log(0, 20));
  await read();
  appendFileSync(path, log(20, 22));
  copyFileSync(path, `${path}.1`);
  truncateSync(path);
  const writer = openSync(path, 'r+');
  writeSync(writer, log(22, 24), 50_000_001);
  closeSync(writer);
  expect(await read()).toEqual([log(0, 24), 0]);
});

test('a file is replaced with no copy left', async () => {
  const { path, read } = followed(log(0, 2));
  await read();
  writeFileSync(path, log(5, 8));
  expect(await read()).toEqual([log(0, 2) + log(5, 8), 1]);
});

test('a cursor of the last version, which has no places in the copies, goes on', async () => {
  const { path, state, read, rotate } = followed(log(0, 2));
  writeFileSync(`${path}.2`, log(90, 92));
  touch(`${path}.2`, -60);
  await read();
  delete state.cursor.copies;
  appendFileSync(path, log(2, 3));
  rotate('.1', log(3, 4));
  expect(await read()).toEqual([log(0, 4), 0]);
});
