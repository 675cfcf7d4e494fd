// Threads are only a quicker way to what one thread reads. Here they run inline, on ranges of a few records.
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { importText, listAlerts } from '../../testing/import';
import { AlertBuilder } from '../alerts/builder';
import { RangeReader } from './range-reader';
import { supplyReadingThreads } from './supply';

const append = vi.spyOn(AlertBuilder.prototype, 'append');
afterEach(() => append.mockClear());

/** `spoil` may change what a thread does. */
async function read(text, options, cores = 1, spoil = (thread) => thread, minRangeBytes = 1200) {
  function start() {
    const reader = new RangeReader();
    return spoil({
      open: (blob, sent) => reader.open(blob, structuredClone(sent)),
      read: async (range) => structuredClone(await reader.read(range)),
      stop: () => undefined,
    });
  }
  supplyReadingThreads({ cores, start, minRangeBytes });
  return importText(text, options).then(
    ({ alerts, summary }) => ({ alerts, summary }),
    (error) => ({ error: String(error) }),
  );
}

const pad = (number) => String(number).padStart(2, '0');
/** Each spelling leaves something open that only the whole file settles. */
const CLOCKS = {
  zoned: (row) => new Date(Date.UTC(2026, 2, 17) + 1000 * row).toISOString(),
  autumnHour: (row) => `2025-10-26 02:${pad(Math.floor(row / 4) % 60)}:00`,
  newYear: (row) => `${row < 150 ? 'Dec 31' : 'Jan 1'} 10:00:${pad(row % 60)}`,
  lateDateOrder: (row) => `03/${row === 280 ? 14 : '04'}/2026 01:00 +05:00`,
  twelveHours: (row) => `17/3/2026 ${row < 150 ? 12 : 1}:${pad(Math.floor((row % 150) / 3))}`,
};
const orRarely = (usual, ...rare) => fc.oneof({ arbitrary: usual, weight: 12 }, fc.constantFrom(...rare));
const numbered = (prefix, most) => fc.nat(most).map((number) => `${prefix}${number}`);
const fields = fc.record({
  signature: orRarely(numbered('Scan from host-', 200), 'Odd, "quoted"', 'Two\nlines', 'Login failed', ''),
  src_ip: orRarely(numbered('10.0.0.', 200), '2001:db8::1', '10.0.0.300', '10.0.0.1;10.0.0.2', '127.0.0.1', ''),
  dest_ip: orRarely(numbered('10.0.1.', 20), '', ''),
  dest_host: orRarely(fc.constant(''), 'plc-1', 'plc-2'),
  severity: orRarely(fc.constant('3'), '9', 'high'),
  technique: orRarely(fc.constant(''), 'T1046', 'T1110;T1595', 'n/a'),
  user: orRarely(fc.constant(''), 'CORP\\ana', 'bo', 'cy;ana'),
  md5: orRarely(fc.constant(''), '0a'.repeat(16), '1b'.repeat(16)),
  event_count: orRarely(fc.constant('1'), '7'),
  tz: orRarely(fc.constant(''), 'Europe/London', '+05:30'),
});

const quote = (cell) => (/[",\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
const toPairs = (record) =>
  Object.entries(record)
    .map(([key, value]) => `${key}=${JSON.stringify(value)}`)
    .join(' ');
const toCsvLines = (records) =>
  [Object.keys(records[0]), ...records.map(Object.values)].map((cells) => cells.map(quote).join());
const WRITERS = {
  csv: (records) => `${toCsvLines(records).join('\n')}\n`,
  'csv with CRLF': (records) => toCsvLines(records).join('\r\n'),
  'JSON Lines': (records) => records.map((record) => JSON.stringify(record)).join('\n'),
  'a JSON array': (records) => JSON.stringify(records),
  'a JSON envelope': (records) => JSON.stringify({ results: records, more: [{ time: 1 }] }, undefined, 1),
  'key=value': (records) => records.map(toPairs).join('\n'),
};

const POOL = fc.sample(fields, { numRuns: 2000, seed: 20 });
const createRecords = (clock, first = 0) =>
  POOL.slice(first, first + 300).map((record, row) => ({ time: clock(row), ...record }));

test.each(Object.entries(WRITERS))('%s reads the same on one thread and on several', async (_, write) => {
  const damage = fc.array(fc.tuple(fc.double({ min: 0.3, max: 1, noNaN: true }), fc.constantFrom('"', '\n', '', '}')), {
    maxLength: 3,
  });
  let run = 0;
  await fc.assert(
    fc.asyncProperty(fc.nat(1700), fc.integer({ min: 2, max: 5 }), damage, async (first, cores, edits) => {
      const whole = write(createRecords(Object.values(CLOCKS)[run++ % 5], first));
      const text = edits.reduce((edited, [share, insert]) => {
        const at = Math.floor(share * edited.length);
        return edited.slice(0, at) + insert + edited.slice(at + 1);
      }, whole);
      const options = { zone: 'Europe/Berlin' };
      const alone = await read(text, options);
      expect(await read(text, options, cores)).toEqual(alone);
    }),
    { seed: 20, numRuns: 5, endOnFailure: true },
  );
  expect(append.mock.calls.length).toBeGreaterThan(3);
});

test('a range that starts inside a quoted cell is not used, even if its lines look like rows', async () => {
  const lines = toCsvLines(createRecords(CLOCKS.zoned).map((record) => ({ ...record, signature: 'Scan' })));
  const text = [...lines.slice(0, 20), `${CLOCKS.zoned(0)},"${lines.slice(20).join('\n')}",10.0.0.1`, lines[1]].join(
    '\n',
  );
  expect(await read(text, {}, 4)).toEqual(await read(text, {}));
  expect(append).not.toHaveBeenCalled();
});

test('a kind of record that first shows late is planned from the first of its kind', async () => {
  const cef = (product, row, rest) =>
    `CEF:0|Acme|${product}|1|7|Scan|5|rt=${1773738000000 + row} dst=10.0.0.2 ${rest}\n`;
  const late = { 1010: 'cs1=Port scan cs1Label=Attack Name', 1990: 'msg=x' };
  const text = Array.from({ length: 2000 }, (_, row) =>
    late[row] ? cef('Late', row, late[row]) : cef('Usual', row, ''),
  ).join('');
  expect(await read(text, {}, 3)).toEqual(await read(text, {}));
});

test('updates of a finding count once, however far apart they lie', async () => {
  const finding = (uid, row) => ({
    class_uid: 2004,
    activity_id: row < 150 ? 1 : 2,
    time: CLOCKS.zoned(row),
    finding_info: { uid, title: 'Odd' },
  });
  const text = WRITERS['JSON Lines'](Array.from({ length: 300 }, (_, row) => finding(`f${row % 150}`, row)));
  expect((await read(text, {}, 4)).summary).toMatchObject({ imported: 150, skipped: 150 });
});

const fail = () => Promise.reject(new DOMException('The file has changed.', 'NotReadableError'));
const hang = () => new Promise(() => undefined);

test.each([
  ['cannot start', { open: fail }],
  ['never starts', { open: hang }],
  ['finds the file changed', { read: fail }],
  ['never answers', { read: hang }],
])('a thread that %s changes nothing, and is stopped', async (_, fault) => {
  const text = WRITERS.csv(createRecords(CLOCKS.zoned));
  const stop = vi.fn();
  expect(await read(text, {}, 2, (thread) => ({ ...thread, ...fault, stop }))).toEqual(await read(text, {}));
  expect(stop).toHaveBeenCalledOnce();
});

test('a thread goes on after a wrong guess at the start of a range', async () => {
  const lines = toCsvLines(POOL.map((record, row) => ({ time: CLOCKS.zoned(row), ...record, signature: 'Scan' })));
  // The thread's first range starts at about two thirds of the file, inside this cell.
  const cell = `${CLOCKS.zoned(0)},"${lines.slice(1200, 1500).join('\n')}",10.0.0.1`;
  const text = [...lines.slice(0, 1200), cell, ...lines.slice(1500)].join('\n');
  expect(await read(text, {}, 2, undefined, 2000)).toEqual(await read(text, {}));
  expect(append).toHaveBeenCalled();
});

test('columns that have outgrown their narrow type keep every value', async () => {
  const address = (row) => `10.1.${row >> 8}.${row & 255}`;
  const rows = Array.from({ length: 34_000 }, (_, row) => `${CLOCKS.zoned(row)},Scan,${address(row)},10.0.0.1,`);
  rows[30_000] += 'x'.repeat(70_000);
  const text = ['time,signature,src_ip,dest_ip,payload', ...rows].join('\n');
  const { alerts } = await read(text, {}, 2, undefined, 2 ** 14);
  expect(listAlerts(alerts).map(({ source }) => source)).toEqual(rows.map((_, row) => address(row)));
  expect([...alerts.columns.length]).toEqual(rows.map(({ length }) => length));
  expect(append).toHaveBeenCalled();
});
