import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Case } from '../../engine/case';
import { Cells } from '../../table/cells';
import { NONE } from '../../table/columns';
import { analyseFiles, tools, toUploads } from '../../testing/engine';
import { HourCache } from './hour-cache';
import { parseTimeBytes } from './parse-bytes';
import { parseTimeText } from './parse';

fc.configureGlobal({ seed: 2, numRuns: 2000 });

const formatTable = (times) => `time;signature;host\n${times.map((time, i) => `${time};s${i};h`).join('\n')}\n`;

/** Each row's time, or `rejected`. */
async function readTimes(times, options = {}, modified?) {
  const { nodes } = await analyseFiles({ text: formatTable(times), options, modified });
  return times.map((_, i) => nodes.find(({ threat }) => threat === `s${i}`)?.start ?? 'rejected');
}

test.each([
  ['2022-08-09T05:29:39-05:00', '2022-08-09T10:29:39.000Z'],
  ['2022-08-09T05:29:39.976865+1000', '2022-08-08T19:29:39.976Z'],
  ['2022-11-10T05-07-28+00:00', '2022-11-10T05:07:28.000Z'],
  ['2022-08-09 05:29:39,250', '2022-08-09T05:29:39.250Z'],
  ['2022-08-09 05:29', '2022-08-09T05:29:00.000Z'],
  ['2022-08-09 05:29:39.000 CEST', '2022-08-09T03:29:39.000Z'],
  ['2022-08-09 05:29:39 +0200 CEST', '2022-08-09T03:29:39.000Z'],
  ['09.08.2022 05:29:39 (UTC+02:00)', '2022-08-09T03:29:39.000Z'],
  ['2022-08-09 05:29:39 (CEST)', '2022-08-09T03:29:39.000Z'],
  ['2022-08-09 05:29:39 +0200 (UTC+1)', '2022-08-09T03:29:39.000Z'],
  ['2022/8/9 5:29:39', '2022-08-09T05:29:39.000Z'],
  ['20220809T052939Z', '2022-08-09T05:29:39.000Z'],
  ['09.08.2022 05:29:39', '2022-08-09T05:29:39.000Z'],
  ['8/19/2022, 5:29:39.120 PM', '2022-08-19T17:29:39.120Z'],
  ['19/08/22 12:05 am', '2022-08-19T00:05:00.000Z'],
  ['Jul 22, 2024 @ 10:10:00.000', '2024-07-22T10:10:00.000Z'],
  ['Tue, 9 Aug 2022 05:29:39 GMT', '2022-08-09T05:29:39.000Z'],
  ['Tue Aug  9 05:29:39 UTC 2022', '2022-08-09T05:29:39.000Z'],
  ['Jan 28 2015 02:00:36 GMT+02:00', '2015-01-28T00:00:36.000Z'],
  ['09/Aug/2022:05:29:39 +0200', '2022-08-09T03:29:39.000Z'],
  ['9-Aug-22 05:29', '2022-08-09T05:29:00.000Z'],
  ['05/09/2020-06:52:33.976865', '2020-05-09T06:52:33.976Z'],
  ['22/08/09-05:29:39.5', '2022-08-09T05:29:39.500Z'],
  ['1660022979', '2022-08-09T05:29:39.000Z'],
  ['1660022979.125', '2022-08-09T05:29:39.125Z'],
  ['1660022979125', '2022-08-09T05:29:39.125Z'],
  ['1660022979125300', '2022-08-09T05:29:39.125Z'],
  ['1660022979125300400', '2022-08-09T05:29:39.125Z'],
  ['44782.5', '2022-08-09T12:00:00.000Z'],
  ['44782,25', '2022-08-09T06:00:00.000Z'],
  ...[
    '00/00/0000',
    '2022-02-30 10:00:00',
    '2022-08-09T25:00:00Z',
    '2022-08-09 05:29:39 CST',
    '2022-08-09 05:29:39 (+30)',
    '1.66002E+12',
    '0',
    '12:30',
    'yesterday',
    '0001-01-01T00:00:00Z',
  ].map((text) => [text, 'rejected']),
])('%s is %s', async (text, expected) => {
  expect(await readTimes([text, '2022-01-01T00:00:00Z'])).toEqual([expected, '2022-01-01T00:00:00.000Z']);
});

test('order is kept below a millisecond', async () => {
  const { nodes } = await analyseFiles(formatTable(['1660022979000900', '1660022979000100', '1660022979.0005']));
  expect(nodes.map(({ threat }) => threat)).toEqual(['s1', 's2', 's0']);
});

test('a date and a time in two columns are one time', async () => {
  const { nodes } = await analyseFiles('Date,Time,Alert,Host\n2026-03-04,17:05:00,Scan,a\n13.03.2026,7:05 PM,Scan,a\n');
  expect(nodes.map(({ start }) => start)).toEqual(['2026-03-04T17:05:00.000Z', '2026-03-13T19:05:00.000Z']);
});

describe('day and month', () => {
  test('are asked about when no row settles them', async () => {
    const open = await Case.open(tools);
    const { questions } = await open.add(toUploads([formatTable(['03/04/2026 10:00'])]));
    expect(questions).toMatchObject([{ doubt: 'dateOrder' }]);
    expect(open.snapshot.sources).toEqual([]);
    await open.configure('file1', { dateOrder: 'mdy' });
    expect(open.snapshot.analysis.bursts.start[0]).toBe(Date.UTC(2026, 2, 4, 10));
  });

  test('are settled by a later row, also across an offset', async () => {
    expect(await readTimes(['03/04/2026 01:00 +05:00', '03/14/2026 10:00'])).toEqual([
      '2026-03-03T20:00:00.000Z',
      '2026-03-14T10:00:00.000Z',
    ]);
    expect((await readTimes(['03/04/2026 10:00', '14/04/2026 10:00']))[0]).toBe('2026-04-03T10:00:00.000Z');
  });

  test('are asked about when rows disagree, and a row against the answer is rejected', async () => {
    const times = ['03/04/2026', '14/04/2026', '04/15/2026'];
    await expect(readTimes(times)).rejects.toThrow('other rows disagree');
    expect(await readTimes(times, { dateOrder: 'dmy' })).toEqual([
      '2026-04-03T00:00:00.000Z',
      '2026-04-14T00:00:00.000Z',
      'rejected',
    ]);
  });

  test('take a remembered answer only when the rows settle nothing', async () => {
    const readFirstMonth = async (times) => {
      const open = await Case.open(tools);
      await open.add(toUploads([formatTable(times)]), [{ header: 'time,signature,host', dateOrder: 'dmy' }]);
      return new Date(open.snapshot.analysis.bursts.start[0]).getUTCMonth() + 1;
    };
    expect([await readFirstMonth(['03/04/2026']), await readFirstMonth(['03/04/2026', '03/14/2026'])]).toEqual([4, 3]);
  });
});

describe('without a year', () => {
  const newYear = ['Dec 31 23:59:00', 'Jan  1 00:01:00'];
  const expected = ['2025-12-31T23:59:00.000Z', '2026-01-01T00:01:00.000Z'];
  test('order is kept across New Year, whichever way the file runs', async () => {
    expect(await readTimes(newYear)).toEqual(expected);
    expect(await readTimes(newYear.toReversed())).toEqual(expected.toReversed());
    expect(await readTimes(newYear, { year: 2025 }, 1)).toEqual(expected);
  });

  test('no record is later than its file', async () => {
    expect(await readTimes(['11/20-10:00:00'])).toEqual(['2025-11-20T10:00:00.000Z']);
    expect(await readTimes(['02/29-10:00:00'])).toEqual(['2024-02-29T10:00:00.000Z']);
  });

  test('a file with no date is asked about', () => expect(readTimes(newYear, {}, 0)).rejects.toThrow('name no year'));
});

test('the repeated autumn hour keeps its order', async () => {
  const local = ['01:50', '02:20', '02:50', '02:10', '02:40', '03:10'].map((time) => `2025-10-26 ${time}:00`);
  const expected = ['25T23:50', '26T00:20', '26T00:50', '26T01:10', '26T01:40', '26T02:10'].map(
    (time) => `2025-10-${time}:00.000Z`,
  );
  expect(await readTimes(local, { zone: 'Europe/Berlin' })).toEqual(expected);
  expect(await readTimes(local.toReversed(), { zone: 'Europe/Berlin' })).toEqual(expected.toReversed());
});

test('a clock offset moves every time, and a zone only those that name none', async () => {
  const times = await readTimes(['2026-01-10 12:00:00', '2026-01-10T12:00:00Z'], {
    zone: 'America/Chicago',
    clockOffset: -90,
  });
  expect(times).toEqual(['2026-01-10T17:58:30.000Z', '2026-01-10T11:58:30.000Z']);
});

test('the quick reader never disagrees with the general one', () => {
  const iso = fc.date({ min: new Date(0), max: new Date(5e12), noInvalidDate: true }).map((date) => date.toISOString());
  const damaged = fc
    .tuple(iso, fc.constantFrom('Z', '', '+05:30', '-0800'), fc.nat(30), fc.constantFrom(...'0139:-.TZ +', ''))
    .map(([text, zone, at, sign]) => {
      const whole = text.replace('Z', zone);
      return whole.slice(0, at) + sign + whole.slice(at + 1);
    });
  fc.assert(
    fc.property(damaged, (text) => {
      const bytes = new TextEncoder().encode(`${text},1`);
      const quick = parseTimeBytes(bytes, 0, text.length);
      if (quick) expect(parseTimeText(text)).toMatchObject({ time: quick.time, zoned: quick.zoned });
    }),
  );
});

test('a time whose hour is known reads as its whole text does', () => {
  const two = fc.integer({ min: 0, max: 61 }).map((value) => String(value).padStart(2, '0'));
  const time = fc.tuple(
    fc.constantFrom('03/17/2026-', 'Mar 17 ', '17 Mar ', '3/4/26 ', '17/Mar/2026:', '20260317 ', '[Tue Mar 17 ', ''),
    fc.constantFrom('9:', '09:', '12:', '20:', '24:'),
    two,
    fc.constant(':'),
    two,
    fc.constantFrom('', '', '.', '.5', ',123', '.123456789', ':25', '7'),
    fc.constantFrom('', '', ' PM', 'Z', ' +05:30', ' CET', ' XYZ', ' 2026'),
  );
  const hours = new HourCache(false);
  let known = 0;
  fc.assert(
    fc.property(time, fc.constantFrom('', '', '2026-03-17', '4/3/2026'), (parts, date) => {
      const text = parts.join('');
      const parsed = hours.read(new Cells().fill([text, date]), 0, date ? 1 : NONE);
      if (!parsed) return;
      known++;
      expect(parsed).toEqual(parseTimeText(date ? `${date} ${text}` : text));
    }),
    { seed: 20, numRuns: 4000 },
  );
  expect(known).toBeGreaterThan(400);
});

test('a long epoch reads from its bytes as from its text', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[1-4]\d{9}(?:\d{6}|\d{9}|\.\d{1,6})$/), (text) => {
      expect(parseTimeBytes(new TextEncoder().encode(text), 0, text.length)).toEqual(parseTimeText(text));
    }),
    { seed: 20, numRuns: 500 },
  );
});

test.each([
  ['17 Mar 20:09:00', '2000-03-17T20:09:00.000Z', true],
  ['17.03. 20:09:00', '2000-03-17T20:09:00.000Z', true],
  ['17 Mar 20 09:00', '2020-03-17T09:00:00.000Z', false],
  ['17MAR20:09:00:00', '2020-03-17T09:00:00.000Z', false],
])('in %s, the hour and a short year are told apart', (cell, time, yearless) =>
  expect(parseTimeText(cell)).toMatchObject({ time: Date.parse(time), yearless }),
);
