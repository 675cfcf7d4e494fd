import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { formatAlertCsv } from '../testing/engine';
import { repeatEveryHours, shiftToDay, rememberDays, ROUTINE_ROWS, formatDayCsv } from '../testing/memory';
import { analyzeCommand } from './analyze';

// The test helpers have located the wasm files already, and only a build has the thread's script.
vi.mock('./wasm', () => ({}));
vi.mock('./compute-worker', async () => {
  const { gradeMatrix } = await import('../engine/runtime/grader');
  return {
    ComputeWorker: class {
      grade = gradeMatrix;
      hashAhead = vi.fn();
      stop = vi.fn();
    },
  };
});
const analyze = (args) => analyzeCommand.parseAsync(args, { from: 'user' });
const messages = vi.spyOn(console, 'error').mockImplementation(() => undefined);
const folder = mkdtempSync(join(tmpdir(), 'greychain-'));
afterAll(() => rmSync(folder, { recursive: true }));

const read = (name) => readFileSync(join(folder, name), 'utf8');

function writeTestFile(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

async function feed(memory, ...texts) {
  const files = texts.map((text, i) => writeTestFile(`${memory}-${i}`, text));
  await analyze([...files, '--memory', join(folder, memory), '--out', join(folder, 'report')]);
  return read(memory);
}

test('a file fed twice, and overlapping exports in either order, give the same bytes', async () => {
  const rows = [0, 1, 2, 3].flatMap((day) => shiftToDay(day, ROUTINE_ROWS)).sort(([a], [b]) => a - b);
  const [early, late] = [rows.slice(0, 130), rows.slice(70)].map((some) => formatAlertCsv(some));
  const whole = await feed('whole', formatAlertCsv(rows));
  expect(await feed('whole', formatAlertCsv(rows))).toBe(whole);
  await feed('forwards', early);
  await feed('backwards', late);
  expect([await feed('forwards', late), await feed('backwards', early)]).toEqual([whole, whole]);
});

test('a file that is no memory is refused by name and left as it is', async () => {
  writeTestFile('notes', 'time,signature\n');
  await expect(feed('notes', formatDayCsv(0))).rejects.toThrow(/notes: it is not a site’s memory/);
  expect(read('notes')).toBe('time,signature\n');
});

test('another memory among the files does not replace the one that is named', async () => {
  writeTestFile('named', await rememberDays(3));
  expect(await feed('named', formatDayCsv(3), await rememberDays(1))).toBe(await rememberDays(4));
  expect(messages).toHaveBeenCalledWith(expect.stringMatching(/named-1: passed over/));
  const report = read('report');
  writeTestFile('named', await rememberDays(3));
  await feed('named', formatDayCsv(3));
  expect(report).toBe(read('report'));
});

test.each(['--indicators', '--inventory', '--matrix'])('a memory or a case file is refused as %s', async (option) => {
  const day = writeTestFile('day', formatDayCsv(0));
  const saved = join(folder, 'saved.greychain');
  const out = ['--out', join(folder, 'report')];
  await analyze([day, '--save', saved, ...out]);
  const memory = writeTestFile('site', await rememberDays(1));
  await expect(analyze([day, option, memory, ...out])).rejects.toThrow(/site: it is a memory file, so it cannot/);
  await expect(analyze([day, option, saved, ...out])).rejects.toThrow(/saved.greychain: it is a case file, so it/);
});

test('a silent host is told of, and what only the memory knows stays out of the report', async () => {
  writeTestFile(
    'silent',
    await rememberDays(4, [...ROUTINE_ROWS, ...repeatEveryHours(1, 'Agent heartbeat late', '', '10.0.9.9', 'low')]),
  );
  await feed('silent', formatDayCsv(4));
  const { warnings, matrix } = JSON.parse(read('report'));
  expect(warnings).toEqual([expect.stringContaining('The host “10.0.9.9” has been silent')]);
  expect(messages).toHaveBeenCalledWith(warnings[0]);
  expect([matrix.threats.length, matrix.devices.includes('10.0.9.9')]).toEqual([4, false]);
});

test('no output replaces an input, the memory or another output, but a case file is saved over itself', async () => {
  const alerts = writeTestFile('kept.csv', formatDayCsv(0));
  const [memory, saved, out] = ['kept-memory', 'kept.greychain', 'kept-report'].map((name) => join(folder, name));
  const run = (...args) => analyze([...args, '--memory', memory]);
  await run(alerts, '--save', saved, '--out', out);
  await run(saved, '--save', saved, '--out', out);
  const readAll = () => [alerts, memory, saved, out].map((path) => readFileSync(path));
  const before = readAll();
  await expect(run(saved, '--out', `${folder}/./kept.greychain`)).rejects.toThrow('is read, so --out cannot');
  await expect(run(alerts, '--out', memory)).rejects.toThrow('is read, so --out cannot');
  await expect(run(folder, '--out', alerts)).rejects.toThrow('is read, so --out cannot');
  await expect(run(alerts, '--save', alerts)).rejects.toThrow('is read, so --save cannot');
  await expect(run(alerts, '--redact', '--out', out, '--redaction-key', out)).rejects.toThrow('is written by --out');
  expect(readAll()).toEqual(before);
});
