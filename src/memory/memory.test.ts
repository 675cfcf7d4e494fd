import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { QUERIES } from '../engine/queries';
import { parseArrayJson, writeArrayJson } from '../model/array-json';
import { InputError } from '../model/errors';
import { LIMITS } from '../model/limits';
import { OUTCOME, packSighting, sightingHours, sightingMinute, sightingOutcome } from '../model/memory';
import { alertTable, caseOf, line, reportOf } from '../testing/engine';
import { DAY_MINUTES, every, memoryText, onDay, remember, rememberDays, ROUTINE, tableOfDay } from '../testing/memory';
import { act, ATTACK, itemsIn, judge } from '../testing/triage';
import { readMemory, writeMemory } from './file';

const read = (text) => readMemory(new Blob([text]));
const week = await rememberDays(5);
const habitsOn = (open, device) =>
  QUERIES.deviceHabits(open.picture, device).map(({ threat, days, since }) => [threat, days, since]);

async function listOutcomes(text, threat) {
  const { days, series, threats } = await read(text);
  return days.flatMap((day) =>
    [...day.sightings].filter((_, at) => threats[series.threat[day.series[at]]].name === threat).map(sightingOutcome),
  );
}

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

  /** Whether a step is held back depends on the chains that could be drawn from what was known by then. */
  async function withoutChains(text) {
    const memory = await read(text);
    for (const day of memory.days)
      day.sightings = day.sightings.map((seen) =>
        packSighting(sightingHours(seen), sightingMinute(seen), OUTCOME.counted),
      );
    return writeMemory(memory).text();
  }

  test('whichever overlapping exports hold them, in any order and however often', async () => {
    const exports = fc.tuple(
      fc.array(row, { minLength: 4, maxLength: 25 }),
      fc.integer({ min: 0, max: 46 }),
      fc.nat(10),
    );
    await fc.assert(
      fc.asyncProperty(exports, async ([some, cut, overlap]) => {
        const rows = [
          [0, 'Port scan', '10.0.0.1', '10.0.0.2'],
          ...some,
          [2 * DAY_MINUTES - 1, 'Port scan', '10.0.0.1', '10.0.0.2'],
        ];
        const early = alertTable(rows.filter(([minute]) => minute < (cut + 1 + overlap) * 60));
        const late = alertTable(rows.filter(([minute]) => minute >= (cut + 1) * 60));
        const whole = await withoutChains(await remember([alertTable(rows)]));
        const inOrder = await remember([early, late]);
        expect(await remember([early], inOrder)).toBe(inOrder);
        expect(await withoutChains(inOrder)).toBe(whole);
        expect(await withoutChains(await remember([late, early]))).toBe(whole);
      }),
      { numRuns: 10, seed: 17 },
    );
  });

  test('when a first day is fed again, though its chain would now be held back', async () => {
    const first = tableOfDay(0, [...ROUTINE, ...ATTACK]);
    const memory = await remember([first, ...[1, 2, 3].map((day) => tableOfDay(day))]);
    expect(await remember([first], memory)).toBe(memory);
  });

  test('wherever an export cuts an attack', async () => {
    const [begun, ended] = [ATTACK.slice(0, 1), ATTACK.slice(1)].map((steps) => tableOfDay(5, [...ROUTINE, ...steps]));
    const memory = await remember([begun, ended], week);
    expect(await listOutcomes(memory, 'Phishing attachment')).toEqual([OUTCOME.chained]);
    expect(await remember([ended, begun], week)).toBe(memory);
  });

  test('when the inventory comes only later', async () => {
    const inventory = 'name,ip\npc,10.0.1.1\nserver,10.0.3.1\n';
    const days = [0, 1].map((day) => tableOfDay(day));
    expect(await remember([days[0], [days[1], inventory]])).toBe(await remember(days.map((day) => [day, inventory])));
  });
});

test('alerts that name no site are remembered, though the inventory names one', async () => {
  const inventory = 'name,ip,site\npc,10.0.1.1,North\nserver,10.0.3.1,North\n';
  const memory = await remember([0, 1, 2].map((day) => [tableOfDay(day), inventory]));
  const { nodes } = await reportOf(await caseOf(tableOfDay(3, ROUTINE.slice(0, 1)), inventory, memory));
  expect(nodes.map(line)).toEqual(['TLS invalid record pc>server greyed']);
});

test('only the latest days are held, and a habit still knows its first', async () => {
  const rows = Array.from({ length: 100 }, (_, day) => onDay(day, ROUTINE.slice(0, 1))).flat();
  const open = await caseOf(alertTable(rows));
  expect((await read(await memoryText(open))).days).toHaveLength(LIMITS.memoryDays);
  expect(habitsOn(open, '10.0.1.1')).toEqual([['TLS invalid record', LIMITS.memoryDays, '2026-03-02']]);
});

describe('a verdict in the memory', () => {
  const attacked = tableOfDay(5, [...ROUTINE, ...ATTACK]);

  test('outlasts the same alerts in a case that judges something else, and goes when it is undone', async () => {
    const open = await caseOf(attacked, week);
    await judge(open, 'false-positive', { stories: [itemsIn(open)[0].id] });
    const judged = await memoryText(open);
    const other = await caseOf(attacked, judged);
    await judge(other, 'authorised', { threats: ['Software update check'] });
    expect(await listOutcomes(await memoryText(other), 'SMB exploit')).toEqual([OUTCOME.dismissed]);
    await act(open, { type: 'undo', entry: open.picture.document.journal[0].id });
    expect(await listOutcomes(await memoryText(open, await read(judged)), 'SMB exploit')).toEqual([OUTCOME.chained]);
  });
});

describe('forgetting', () => {
  const TRANSFER = 'Large outbound data transfer';
  const forget = (open) => act(open, { type: 'forget', device: { site: '', ids: ['10.0.2.1'] }, threat: TRANSFER });
  const statesOfTransfer = async (open) => [
    ...new Set((await reportOf(open)).nodes.filter(({ threat }) => threat === TRANSFER).map(({ state }) => state)),
  ];

  test('takes effect in the open case, and can be undone', async () => {
    const open = await caseOf(tableOfDay(5), week);
    expect([habitsOn(open, '10.0.2.1'), await statesOfTransfer(open)]).toEqual([
      [[TRANSFER, 6, '2026-03-02']],
      ['greyed'],
    ]);
    await forget(open);
    expect([habitsOn(open, '10.0.2.1'), await statesOfTransfer(open)]).toEqual([[], ['observed']]);
    expect(habitsOn(open, '10.0.1.1')).toHaveLength(1);
    await act(open, { type: 'undo', entry: open.picture.document.journal[0].id });
    expect(await statesOfTransfer(open)).toEqual(['greyed']);
  });

  test('outlasts feeding the same days again, and what comes later is learned anew', async () => {
    const open = await caseOf(tableOfDay(5), week);
    await forget(open);
    const memory = await remember([tableOfDay(5), tableOfDay(2)], await memoryText(open));
    const once = [
      ...every(1, 'TLS invalid record', '10.0.1.1', '10.0.3.1', 'low'),
      ROUTINE.find((row) => row[1] === TRANSFER),
    ];
    expect(await statesOfTransfer(await caseOf(tableOfDay(6, once), week))).toEqual(['greyed']);
    expect(await statesOfTransfer(await caseOf(tableOfDay(6, once), memory))).toEqual(['observed']);
    expect(habitsOn(await caseOf(tableOfDay(6), memory), '10.0.2.1')).toEqual([[TRANSFER, 1, '2026-03-08']]);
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
        else await read(await remember([tableOfDay(5)], text));
      }),
      { numRuns: 40, seed: 17 },
    );
  });
});
