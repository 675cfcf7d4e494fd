import { csvParse } from 'd3';
import { expect, test } from 'vitest';
import { createTestCase, exportReport } from '../../testing/engine';
import { repeatEveryHours, remember, formatDayCsv } from '../../testing/memory';

const INVENTORY = 'name,ip,zone\npc,10.0.1.1,office\nplc,10.0.2.1,cell\nhmi,10.0.2.2,cell\n';
const repeatRows = (count, rows) => rows.flatMap((row) => Array(count).fill(row));
const OFFICE = repeatEveryHours(1, 'Outdated user agent', '10.0.1.1', '198.51.100.7', 'low');
const CELL = repeatRows(10, repeatEveryHours(1, 'Modbus exception', '10.0.2.2', '10.0.2.1', 'low'));
const HOST = repeatEveryHours(1, 'Software update check', '', '10.0.1.1', 'low');
const ALL = [...OFFICE, ...CELL, ...HOST];
const keepBeforeHour = (hour, rows) => rows.filter(([minute]) => minute < hour * 60);

const listDayFiles = (day, rows) => [formatDayCsv(day, rows), INVENTORY];
const memory = await remember([0, 1, 2, 3].map((day) => listDayFiles(day, ALL)));
const listWarnings = async (...files) =>
  (await exportReport(await createTestCase(...files))).warnings.filter((text) => /silent|volume/.test(text));
const listWarningsOnDay = (rows, day = 4, known = memory) => listWarnings(...listDayFiles(day, rows), known);

test('a usual day, a shift of it, a day after a gap and a case without its inventory give no warning', async () => {
  expect(await listWarningsOnDay(ALL)).toEqual([]);
  expect(await listWarningsOnDay(keepBeforeHour(8, ALL))).toEqual([]);
  expect(await listWarningsOnDay(ALL, 8)).toEqual([]);
  expect((await listWarnings(formatDayCsv(4, ALL), memory)).filter((text) => text.includes('zone'))).toEqual([]);
});

test('a zone that falls silent is named, and still is once that day has been learned', async () => {
  const rows = [...OFFICE, ...HOST, ...keepBeforeHour(10, CELL)];
  const warning =
    'The zone “cell” has been silent since 2026-03-06 10:00 UTC. It had alerts in those hours on each of 4 earlier days.';
  expect(await listWarningsOnDay(rows)).toEqual([warning]);
  const later = await listWarningsOnDay([...OFFICE, ...HOST], 5, await remember([listDayFiles(4, rows)], memory));
  expect(later).toContainEqual(expect.stringContaining('“cell” has been silent since 2026-03-06 10:00 UTC'));
});

test('a host that stops reporting is named, though the network still sees it', async () => {
  expect(await listWarningsOnDay([...OFFICE, ...CELL])).toEqual([
    expect.stringContaining('The host “pc” has been silent'),
  ]);
});

test('an alert that is dated a year ahead hides no silence', async () => {
  const stray = [365 * 24 * 60, ...OFFICE[0].slice(1)];
  expect(await listWarningsOnDay([...OFFICE, ...CELL, stray])).toEqual([
    expect.stringContaining('The host “pc” has been silent'),
  ]);
});

test('a sensor of the day shift is not silent at night', async () => {
  const known = await remember([0, 1, 2, 3].map((day) => listDayFiles(day, [...OFFICE, ...keepBeforeHour(12, CELL)])));
  expect(await listWarningsOnDay([...OFFICE, ...keepBeforeHour(12, CELL)], 4, known)).toEqual([]);
});

test('a sharp change of volume is given with its figures', async () => {
  expect(await listWarningsOnDay([...ALL, ...repeatRows(4, CELL)])).toContainEqual(
    'The zone “cell” has changed its volume sharply: 1,100 alerts in the last 22 hours, far more than the 220 in those hours on each of 4 earlier days.',
  );
  const fewer = await listWarningsOnDay([...OFFICE, ...HOST, ...CELL.filter((_, i) => i % 10 === 0)]);
  expect(fewer).toContainEqual(expect.stringContaining('22 alerts in the last 22 hours, far fewer than the 220'));
});

test('an export that is missing is named by its format, unless another has taken its place', async () => {
  const formatDayJson = (day) =>
    csvParse(formatDayCsv(day, CELL))
      .map((row) => `${JSON.stringify(row)}\n`)
      .join('');
  const known = await remember([0, 1, 2].map((day) => [formatDayCsv(day, OFFICE), formatDayJson(day)]));
  expect(await listWarnings(formatDayCsv(3, OFFICE), known)).toEqual([
    expect.stringMatching(/format “json.*” has been silent/),
  ]);
  expect(
    await listWarnings(formatDayJson(4), await remember([0, 1, 2, 3].map((day) => formatDayCsv(day, CELL)))),
  ).toEqual([]);
});
