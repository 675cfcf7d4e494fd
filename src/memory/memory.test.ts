import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { QUERIES } from '../engine/queries';
import { parseArrayJson, writeArrayJson } from '../model/array-json';
import { InputError } from '../model/errors';
import { LIMITS } from '../model/limits';
import { SIGHTING_OUTCOME, getSightingOutcome } from '../model/memory';
import { formatAlertCsv, createTestCase, formatNodeLine, exportReport } from '../testing/engine';
import {
  DAY_MINUTES,
  repeatEveryHours,
  exportMemoryText,
  shiftToDay,
  remember,
  rememberDays,
  ROUTINE_ROWS,
  formatDayCsv,
} from '../testing/memory';
import { recordCommand, ATTACK_ROWS, queryInboxRows, recordVerdict } from '../testing/triage';
import { readMemory } from './file';

const read = (text) => readMemory(new Blob([text]));
const week = await rememberDays(5);
const listBaselines = (open, device) =>
  QUERIES.deviceBaselines(open.snapshot, device).map(({ threat, days, since }) => [threat, days, since]);

async function listOutcomes(text, threat) {
  const { days, series, threats } = await read(text);
  return days.flatMap((day) =>
    [...day.sightings]
      .filter((_, at) => threats[series.threat[day.series[at]]].name === threat)
      .map(getSightingOutcome),
  );
}

test('a series’ peak is its fullest hour, also where a burst runs into that hour and its rows are out of order', async () => {
  const minutes = [61, 58, 62, 10, 59, 100, 60, 130];
  const csv = formatAlertCsv(minutes.map((minute) => [minute, 'Port scan', '10.0.0.1', '10.0.0.2', 'low']));
  expect([...(await read(await remember([csv]))).series.peak]).toEqual([4]);
});

describe('the same alerts give the same file', () => {
  const row = fc.tuple(
    // Many lie around midnight, where a burst is cut in two.
    fc.oneof(fc.nat(2 * DAY_MINUTES - 1), fc.integer({ min: DAY_MINUTES - 8, max: DAY_MINUTES + 8 })),
    fc.constantFrom(
      'Port scan',
      'PORT SCAN',
      'Login by user ana',
      'Login by user bob',
      'From 10.1.1.1 10.1.1.2 123456',
    ),
    fc.constantFrom('', '10.0.0.1', 'pc-a', 'PC-A', '203.0.113.9'),
    fc.constantFrom('10.0.0.2', 'hmi', 'hmi.plant.local'),
    fc.constantFrom('low', 'high'),
  );

  test('whichever overlapping exports hold them, in any order and however often', async () => {
    const exports = fc.record({
      noise: fc.array(row, { minLength: 4, maxLength: 25 }),
      attackStart: fc.nat(DAY_MINUTES),
      attackPace: fc.integer({ min: 1, max: 400 }),
      cutHour: fc.integer({ min: 1, max: 47 }),
      overlapHours: fc.nat(10),
    });
    await fc.assert(
      fc.asyncProperty(exports, async ({ noise, attackStart, attackPace, cutHour, overlapHours }) => {
        const attack = ATTACK_ROWS.map((step, i) => step.with(0, attackStart + i * attackPace));
        const rows = [...ROUTINE_ROWS, ...shiftToDay(1, ROUTINE_ROWS), ...noise, ...attack];
        const formatRows = (isIncluded) =>
          formatDayCsv(
            5,
            rows.filter(([minute]) => isIncluded(minute / 60)),
          );
        const early = formatRows((hour) => hour < cutHour + overlapHours);
        const late = formatRows((hour) => hour >= cutHour);
        const whole = await remember([formatDayCsv(5, rows)], week);
        expect(await remember([early, late], week)).toBe(whole);
        expect(await remember([late, early, late], week)).toBe(whole);
      }),
      { numRuns: 8, seed: 17 },
    );
  });

  test('when the day of an attack comes before its history, or after it', async () => {
    const attacked = formatDayCsv(5, [...ROUTINE_ROWS, ...ATTACK_ROWS]);
    const history = formatAlertCsv([0, 1, 2, 3, 4].flatMap((day) => shiftToDay(day, ROUTINE_ROWS)));
    expect(await remember([attacked, history])).toBe(await remember([attacked], week));
  });

  test('when the inventory comes only later', async () => {
    const inventory = 'name,ip\npc,10.0.1.1\nserver,10.0.3.1\n';
    const days = [0, 1].map((day) => formatDayCsv(day));
    expect(await remember([days[0], [days[1], inventory]])).toBe(await remember(days.map((day) => [day, inventory])));
  });
});

test('alerts that name no site are remembered, though the inventory names one', async () => {
  const inventory = 'name,ip,site\npc,10.0.1.1,North\nserver,10.0.3.1,North\n';
  const memory = await remember([0, 1, 2].map((day) => [formatDayCsv(day), inventory]));
  const { nodes } = await exportReport(
    await createTestCase(formatDayCsv(3, ROUTINE_ROWS.slice(0, 1)), inventory, memory),
  );
  expect(nodes.map(formatNodeLine)).toEqual(['TLS invalid record pc>server greyed']);
});

test('only the latest days are held, and a habit still knows its first', async () => {
  const rows = Array.from({ length: 100 }, (_, day) => shiftToDay(day, ROUTINE_ROWS.slice(0, 1))).flat();
  const open = await createTestCase(formatAlertCsv(rows));
  expect((await read(await exportMemoryText(open))).days).toHaveLength(LIMITS.memoryDays);
  expect(listBaselines(open, '10.0.1.1')).toEqual([['TLS invalid record', LIMITS.memoryDays, '2026-03-02']]);
});

describe('a verdict in the memory', () => {
  const attacked = formatDayCsv(5, [...ROUTINE_ROWS, ...ATTACK_ROWS]);

  test('outlasts the same alerts in a case that judges something else, and goes when it is undone', async () => {
    const open = await createTestCase(attacked, week);
    await recordVerdict(open, 'false-positive', { items: [queryInboxRows(open)[0].id] });
    const judged = await exportMemoryText(open);
    const other = await createTestCase(attacked, judged);
    await recordVerdict(other, 'authorised', { threats: ['Software update check'] });
    expect(await listOutcomes(await exportMemoryText(other), 'SMB exploit')).toEqual([SIGHTING_OUTCOME.dismissed]);
    await recordCommand(open, { type: 'undo', entry: open.snapshot.document.journal[0].id });
    expect(await listOutcomes(await exportMemoryText(open, await read(judged)), 'SMB exploit')).toEqual([
      SIGHTING_OUTCOME.counted,
    ]);
  });
});

describe('forgetting', () => {
  const TRANSFER = 'Large outbound data transfer';
  const forget = (open) =>
    recordCommand(open, { type: 'forget', device: { site: '', ids: ['10.0.2.1'] }, threat: TRANSFER });
  const listTransferStates = async (open) => [
    ...new Set((await exportReport(open)).nodes.filter(({ threat }) => threat === TRANSFER).map(({ state }) => state)),
  ];

  test('takes effect in the open case, and can be undone', async () => {
    const open = await createTestCase(formatDayCsv(5), week);
    expect([listBaselines(open, '10.0.2.1'), await listTransferStates(open)]).toEqual([
      [[TRANSFER, 6, '2026-03-02']],
      ['greyed'],
    ]);
    await forget(open);
    expect([listBaselines(open, '10.0.2.1'), await listTransferStates(open)]).toEqual([[], ['observed']]);
    expect(listBaselines(open, '10.0.1.1')).toHaveLength(1);
    await recordCommand(open, { type: 'undo', entry: open.snapshot.document.journal[0].id });
    expect(await listTransferStates(open)).toEqual(['greyed']);
  });

  test('outlasts feeding the same days again, and what comes later is learned anew', async () => {
    const open = await createTestCase(formatDayCsv(5), week);
    await forget(open);
    const memory = await remember([formatDayCsv(5), formatDayCsv(2)], await exportMemoryText(open));
    const once = [
      ...repeatEveryHours(1, 'TLS invalid record', '10.0.1.1', '10.0.3.1', 'low'),
      ROUTINE_ROWS.find((row) => row[1] === TRANSFER),
    ];
    expect(await listTransferStates(await createTestCase(formatDayCsv(6, once), week))).toEqual(['greyed']);
    expect(await listTransferStates(await createTestCase(formatDayCsv(6, once), memory))).toEqual(['observed']);
    expect(listBaselines(await createTestCase(formatDayCsv(6), memory), '10.0.2.1')).toEqual([
      [TRANSFER, 1, '2026-03-08'],
    ]);
  });
});

describe('a damaged file', () => {
  function damage(change) {
    const memory = parseArrayJson(week);
    change(memory);
    return readMemory(writeArrayJson(memory));
  }

  test.each([
    ['a series beyond the list', ({ days }) => (days[0].series[3] = 99)],
    ['a series twice on a day', ({ days }) => (days[0].series[1] = days[0].series[0])],
    ['a sighting in no hour', ({ days }) => (days[0].sightings[0] = 0)],
    ['days out of order', ({ days }) => days.reverse()],
    ['a day that no calendar has', ({ days }) => (days.at(-1).day = 2 ** 40)],
    ['an end twice', ({ ends }) => (ends[1] = ends[0])],
    ['a missing end', ({ ends }) => ends.pop()],
    ['a short column', ({ series }) => (series.target = series.target.subarray(1))],
    ['a sensor without its counts', ({ sensors }) => (sensors[0].alerts = new Uint32Array())],
  ])('with %s is refused', async (_, change) => {
    await expect(damage(change)).rejects.toThrow('it is a site’s memory that is damaged');
  });

  test('is told from a newer one, a cut one and another file', async () => {
    await expect(damage((memory) => memory.version++)).rejects.toThrow('newer Greychain');
    await expect(read(week.slice(0, -100))).rejects.toThrow('cut off');
    await expect(read('null')).rejects.toThrow('not a site’s memory');
  });

  test('is refused or works, whichever character is changed', async () => {
    const change = fc.tuple(fc.nat(week.length - 1), fc.constantFrom('', 'A', '/', '9', '"', '-'));
    await fc.assert(
      fc.asyncProperty(change, async ([at, character]) => {
        const text = week.slice(0, at) + character + week.slice(at + 1);
        const refusal = await read(text).then(
          () => undefined,
          (error) => error,
        );
        if (refusal) expect(refusal).toBeInstanceOf(InputError);
        else await read(await remember([formatDayCsv(5)], text));
      }),
      { numRuns: 40, seed: 17 },
    );
  });
});
