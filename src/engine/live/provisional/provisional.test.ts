import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { isGreyed } from '../../../analysis/grey';
import { TRANSPORTS } from '../../../connect';
import { encodeLines } from '../../../connect/transport';
import { createRandom } from '../../../learn/random';
import { writeMemory } from '../../../memory/file';
import { generateSamplePlant } from '../../../sample';
import { createTestCase, exportAsText, exportReport, listStepLines } from '../../../testing/engine';
import { createAlertLine, createAlertLines, listChainsWithoutEvidence } from '../../../testing/live';
import { learnCase } from '../../memory/learn-case';
import { chooseQuerySnapshot, QUERIES } from '../../queries';
import { LiveSources } from '..';

const AUTHOR = { by: '', note: '', at: 0 };
const parseRowTime = (row) => Date.parse(row.split(',')[0]);

/** Live sources whose lines the test hands over itself, in a case that is never too small for provisional updates. */
async function connect(open, names = ['feed'], retention = 1e6) {
  vi.spyOn(TRANSPORTS, 'events').mockImplementation(async function* () {});
  onTestFinished(() => void vi.restoreAllMocks());
  const live = new LiveSources(open, () => undefined, undefined, 1);
  for (const name of names)
    await live.add({ name, kind: 'events', address: 'http://127.0.0.1/', retention, options: {} }, {});
  async function send(lines, name = names[0]) {
    live.runners.get(name).waiting.push({ cursor: {}, lines: encodeLines(lines) });
    await live.ingestDeliveries();
    expect(live.health[name].detail).toBeUndefined();
  }
  return { live, send };
}

function splitSample(seed = 1) {
  const [alerts, inventory] = generateSamplePlant(seed).map(({ text }) => text);
  const [header, ...rows] = alerts.trimEnd().split('\n');
  return { alerts, inventory, header, rows };
}

/** What every query and command takes for granted. */
function expectConsistent(snapshot) {
  const { bursts, burstByAlert, files, threats } = snapshot.folded;
  const { chains, byActor, actors, greyReasons } = snapshot.analysis;
  const faults = [];
  for (let burst = 0; burst < bursts.count; burst++) {
    const alerts = snapshot.getBurstAlerts(burst);
    if (bursts.start[burst] < bursts.start[burst - 1]) faults.push(`${burst} is out of order`);
    if (alerts.length !== bursts.alerts[burst] || alerts.some((alert) => burstByAlert[alert] !== burst))
      faults.push(`${burst} has other alerts`);
    const times = Array.from(alerts, (alert) => snapshot.locateAlert(alert)).map(
      ({ file, row }) => file.table.columns.time[row],
    );
    if (bursts.start[burst] !== Math.min(...times) || bursts.end[burst] !== Math.max(...times))
      faults.push(`${burst} does not span its alerts`);
    if (!byActor.find(actors[burst]).includes(burst)) faults.push(`${burst} is not its actor's`);
  }
  for (const { table, firstAlert } of files)
    table.columns.signature.forEach((signature, row) => {
      if (threats[bursts.threat[burstByAlert[firstAlert + row]]].name !== table.signatures[signature].name)
        faults.push(`alert ${firstAlert + row} is in another threat's burst`);
    });
  const steps = chains.flatMap((chain) => chain.steps.filter(({ recovery }) => !recovery));
  for (const { burst, start, target } of steps)
    if (bursts.start[burst] !== start || bursts.target[burst] !== target || isGreyed(greyReasons[burst]))
      faults.push(`a step is not its burst ${burst}`);
  expect(faults).toEqual([]);
  expect(new Set(steps.map(({ burst }) => burst)).size).toBe(steps.length);
  for (const { id } of QUERIES.inbox(snapshot, { show: 'all', by: '', limit: 3 }).chains)
    expect(JSON.stringify(QUERIES.inboxItem(snapshot, id))).not.toMatch(/NaN|undefined/);
}

test('once a stream pauses, its updates end in exactly the chains that the whole file gives', () => {
  const stream = fc.record({
    seed: fc.integer({ min: 1, max: 100 }),
    lateness: fc.constantFrom(0, 60_000, 86_400_000),
    feeds: fc.constantFrom(['one'], ['one', 'other']),
    remembers: fc.boolean(),
    batches: fc.array(fc.record({ size: fc.integer({ min: 1, max: 10 }), settles: fc.boolean() }), {
      minLength: 4,
      maxLength: 7,
    }),
  });
  return fc.assert(
    fc.asyncProperty(stream, async ({ seed, lateness, feeds, remembers, batches }) => {
      const { alerts, inventory, header, rows } = splitSample(seed);
      const known = remembers ? [inventory, await rememberEarlierWeek(seed)] : [inventory];
      const random = createRandom(seed);
      const due = new Map(rows.map((row) => [row, parseRowTime(row) + lateness * random()]));
      const waiting = rows.toSorted((a, b) => due.get(a) - due.get(b));
      const open = await createTestCase(...known);
      const { live, send } = await connect(open, feeds);
      for (const name of feeds) await send([header, ...waiting.splice(0, (0.7 * rows.length) / feeds.length)], name);
      await live.settle();

      const perSize = waiting.length / batches.reduce((sum, { size }) => sum + size, 0);
      for (const [i, { size, settles }] of batches.entries()) {
        const sendBatch = () => send(waiting.splice(0, Math.ceil(size * perSize)), feeds[i % feeds.length]);
        // The batch comes while the whole case is being analysed.
        if (settles && open.snapshot.isProvisional) await live.settle(undefined, (change) => sendBatch().then(change));
        else await sendBatch();
        expect(open.snapshot.isProvisional).toBe(true);
        expectConsistent(open.snapshot);
      }
      await live.settle();
      expect(open.snapshot.isProvisional).toBe(false);
      const whole = listChainsWithoutEvidence(await exportReport(await createTestCase(alerts, ...known)));
      expect(whole.length).toBeGreaterThan(0);
      expect(listChainsWithoutEvidence(await exportReport(open))).toEqual(whole);
    }),
    { seed: 20, numRuns: 4, endOnFailure: true },
  );
});

/** The site's memory of the week before, which had the same attack. */
async function rememberEarlierWeek(seed) {
  const { header, rows, inventory } = splitSample(seed);
  const earlier = rows.map((row) => row.replace(/^[^,]*/, new Date(parseRowTime(row) - 7 * 86_400_000).toISOString()));
  const open = await createTestCase([header, ...earlier].join('\n'), inventory);
  return writeMemory(learnCase(open.snapshot)).text();
}

/** The sample up to its attack, settled, and the rest of its rows. */
async function streamUntilAttack() {
  const { alerts, inventory, header, rows } = splitSample();
  const { start, end } = (await exportReport(await createTestCase(alerts, inventory))).chains[0];
  const open = await createTestCase(inventory);
  const { live, send } = await connect(open);
  await send([header, ...rows.filter((row) => parseRowTime(row) < Date.parse(start))]);
  const attack = rows.filter((row) => parseRowTime(row) >= Date.parse(start) && parseRowTime(row) <= Date.parse(end));
  return { open, live, send, attack };
}

describe('before the whole case is analysed again', () => {
  test('an attack with new signatures is a chain, and nothing new is greyed that should not be', async () => {
    const { open, send, attack } = await streamUntilAttack();
    const { settled } = open;
    const report = await exportReport({ snapshot: settled });
    while (attack.length) await send(attack.splice(0, 5));
    expect([open.settled, open.snapshot.isProvisional]).toEqual([settled, true]);
    const whole = await exportReport({ snapshot: await open.analyseWhole() });
    expect(listStepLines(await exportReport(open))).toEqual(listStepLines(whole));
    const listGreyed = ({ nodes }) => nodes.filter(({ state }) => state === 'greyed').map(({ id }) => id);
    const isNew = (id) => !report.nodes.some((node) => node.id === id);
    const greyed = listGreyed(await exportReport(open)).filter(isNew);
    expect(greyed.length).toBeGreaterThan(0);
    expect(listGreyed(whole)).toEqual(expect.arrayContaining(greyed));
    expect(await exportReport({ snapshot: settled })).toEqual(report);
  });

  test('a verdict holds, and reaches no alert that came after the analyst looked', async () => {
    const { open, live, send, attack } = await streamUntilAttack();
    await send(attack);
    const shown = open.snapshot;
    const getChain = () => QUERIES.inbox(open.snapshot, { show: 'all', by: '', limit: 1 }).chains[0];
    const verdict = { type: 'verdict', verdict: 'escalated', subjects: { items: [getChain().id] } };
    await send([attack.at(-1)]);
    await open.recordCommand(verdict, AUTHOR, undefined, shown);
    expect(getChain()).toMatchObject({ status: 'reopened', newAlerts: 1 });
    await send([attack.at(-1)]);
    expect(getChain()).toMatchObject({ status: 'reopened', newAlerts: 2 });
    await live.settle();
    expect(getChain()).toMatchObject({ status: 'reopened', newAlerts: 2 });
  });

  test('a rule covers new alerts, and a correction has the whole case analysed', async () => {
    const { open, send, attack } = await streamUntilAttack();
    const threat = 'S7 CPU stop';
    const addEntry = (action) =>
      open.change({
        journal: [...open.snapshot.document.journal, { id: action.type, summary: '', ...AUTHOR, action }],
      });
    await addEntry({ type: 'rule', rule: { threat, start: 0, end: Date.UTC(2030, 0) } });
    await send(attack);
    const states = (await exportReport(open)).nodes.filter((node) => node.threat === threat).map(({ state }) => state);
    expect([open.snapshot.isProvisional, new Set(states)]).toEqual([true, new Set(['greyed'])]);
    await addEntry({ type: 'correct', threat, kind: 'login' });
    expect(open.snapshot.isProvisional).toBe(false);
  });

  test('a late alert brings its burst forward, past others, and an earlier snapshot keeps its order', async () => {
    const open = await createTestCase();
    const { send } = await connect(open);
    await send(createAlertLines(10, 110));
    await send([createAlertLine(110)]);
    const earlier = open.snapshot;
    await send([createAlertLine(2), createAlertLine(5, { signature: 'new' }), createAlertLine(9)]);
    const listStarts = ({ folded: { bursts, threats } }) =>
      Array.from(bursts.start, (start, at) => `${threats[bursts.threat[at]].name} ${new Date(start).getUTCSeconds()}`);
    expect(open.snapshot.isProvisional).toBe(true);
    expect(listStarts(open.snapshot)).toEqual(['rule 2 2', 'new 5', 'rule 0 9', 'rule 1 10']);
    expect(listStarts(earlier)).toEqual(['rule 1 10', 'rule 2 11', 'rule 0 12']);
    expectConsistent(open.snapshot);
  });

  test('a chain that the whole analysis draws no more is exported as it was shown', async () => {
    const open = await createTestCase();
    const { send } = await connect(open);
    const scan = { signature: 'Port scan', src: '10.0.5.1', dst: '10.0.5.2' };
    const exploit = { signature: 'EternalBlue exploit', src: '10.0.5.1', dst: '10.0.5.2' };
    await send(createAlertLines(0, 100));
    await send([createAlertLine(200, scan), createAlertLine(300, exploit)]);
    const id = open.snapshot.getItemId(open.snapshot.analysis.chains[0]);
    const exportSteps = async (snapshot) => listStepLines(JSON.parse(await exportAsText({ snapshot }, 'json', [id])));
    const shown = await exportSteps(open.snapshot);
    expect(shown).toHaveLength(2);
    expect((await open.analyseForExport([id])).isProvisional).toBe(false);

    // As though the rest of the case had shown both steps to be routine.
    const withoutChain = await createTestCase(createAlertLine(200, scan));
    vi.spyOn(open, 'analyseWhole').mockResolvedValue(withoutChain.snapshot);
    expect(await exportSteps(await open.analyseForExport([id]))).toEqual(shown);
  });

  test('the page is told only what the memory would learn from the settled case', async () => {
    const { open, live, send, attack } = await streamUntilAttack();
    const queryMemory = () => QUERIES.memory(chooseQuerySnapshot(open, 'memory'));
    const before = queryMemory();
    await send(attack);
    expect([queryMemory(), chooseQuerySnapshot(open, 'inbox').isProvisional]).toEqual([before, true]);
    await live.settle();
    expect(queryMemory()).not.toEqual(before);
  });

  test('no more than half as many alerts again are taken in', async () => {
    const open = await createTestCase();
    const { send } = await connect(open);
    const provisional = [];
    for (const [batch, size] of [100, 30, 20, 1].entries()) {
      await send(Array.from({ length: size }, (_, i) => createAlertLine(100 * batch + i)));
      provisional.push(open.snapshot.isProvisional);
    }
    expect(provisional).toEqual([false, true, true, false]);
  });

  test('an update lets go of the ones before it', async () => {
    const open = await createTestCase();
    const { send } = await connect(open);
    await send(createAlertLines(0, 100));
    const earlier = [];
    for (let i = 100; i < 110; i++) {
      await send([createAlertLine(i)]);
      earlier.push(new WeakRef(open.snapshot.folded));
    }
    // A weak reference holds until the end of the turn.
    await setTimeout();
    setFlagsFromString('--expose-gc');
    runInNewContext('gc')();
    expect(open.snapshot.isProvisional).toBe(true);
    expect(earlier.filter((fold) => fold.deref()).length).toBeLessThan(3);
  });
});

test('a stream that never pauses still settles, if one source turns out to repeat another', async () => {
  const open = await createTestCase();
  const { live, send } = await connect(open, ['one', 'other']);
  await send(createAlertLines(0, 100), 'one');
  await send(createAlertLines(80, 100), 'other');
  expect(open.snapshot.isProvisional).toBe(true);
  await live.settle(undefined, (change) => send(createAlertLines(100, 101), 'other').then(change));
  expect(open.snapshot.folded.bursts.alerts.reduce((sum, alerts) => sum + alerts)).toBe(101);
});

describe('an update that a cancellation has left running', () => {
  async function connectWithWaitingLine() {
    const open = await createTestCase();
    const { live, send } = await connect(open);
    await send(createAlertLines(0, 100));
    const { waiting } = live.runners.get('feed');
    const deliver = (i) => waiting.push({ cursor: {}, lines: encodeLines([createAlertLine(i)]) });
    deliver(100);
    return { open, live, deliver };
  }

  test('loses no alert to the next update', async () => {
    const { open, live, deliver } = await connectWithWaitingLine();
    const updates = [live.ingestDeliveries(), live.ingestDeliveries()];
    deliver(101);
    await Promise.all(updates);
    expect(live.health.feed.detail).toBeUndefined();
    await live.ingestDeliveries();
    expect(open.snapshot.folded.burstByAlert.length).toBe(102);
  });

  test('is tried again if another change overtakes it', async () => {
    const { open, live } = await connectWithWaitingLine();
    open.completeInputs = (next) => open.change({ name: 'renamed' }).then(() => next);
    await live.ingestDeliveries();
    expect([live.health.feed.detail, live.hasPendingDeliveries]).toEqual([undefined, true]);
  });
});

test('the retention keeps an alert that is judged while the whole case is analysed without it', async () => {
  const createLines = (from, count) =>
    Array.from({ length: count }, (_, i) => createAlertLine(from + i, { note: 'x'.repeat(3200) }));
  const open = await createTestCase();
  const { live, send } = await connect(open, ['feed'], 300);
  await send([createAlertLine(0, { signature: 'judged' }), ...createLines(0, 400)]);
  await send(createLines(400, 100));
  const findJudged = async () => (await exportReport(open)).nodes.find(({ threat }) => threat === 'judged');
  const verdict = { type: 'verdict', verdict: 'false-positive', subjects: { nodes: [(await findJudged()).id] } };
  await live.settle(undefined, (change) => open.recordCommand(verdict, AUTHOR).then(change));
  await live.settle(undefined, (change) => send(createLines(500, 10)).then(change));
  expect(open.snapshot.document.feeds[0].expired.count).toBe(400);
  expect(open.snapshot.folded.burstByAlert.length).toBe(111);
  expect(await findJudged()).toMatchObject({ evidence: [{ source: 'feed kept 1', records: [1] }] });
  expectConsistent(open.snapshot);
});
