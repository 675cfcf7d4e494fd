import { beforeAll, describe, expect, test } from 'vitest';
import { applyCaseContext } from '../../engine/detection/case-context';
import { findDetectorPair } from '../../engine/detection/pairs';
import { queryTwinEpisodes, querySuggestedTwinRule } from '../../engine/detection/twin-queries';
import { SAMPLES } from '../../engine/sources/samples';
import { createRandom } from '../../learn/random';
import { simulateControlLoop } from '../../sample/heater';
import { getCsvColumn, formatCsv, predictAsCsv, trainDetectorInCase } from '../../testing/detectors';
import { createTestCase, exportReport, listStepLines, toUploads } from '../../testing/engine';
import { createInlinePool } from '../thread-pool';
import { findEpisodes } from './episodes';

const HEATER = { gain: 0.0045, loss: 0.005, coupling: 0.003, sensing: 0.05, room: 23, resolution: 0.1, noise: 0.1 };
const BY = { by: '', note: '', at: 0 };
const START = Date.UTC(2026, 2, 2);

function simulateReadings(batches, seed, faults?, setpointAt?) {
  const random = createRandom(seed);
  const setpoints = Array.from({ length: batches }, () => 36 + Math.round(18 * random()));
  return simulateControlLoop(
    HEATER,
    600 * batches,
    setpointAt ?? ((second) => setpoints[Math.floor(second / 600)]),
    seed,
    faults,
  ).map(({ setpoint, power, first, second }, i) => ({
    time: new Date(START + 1000 * i).toISOString(),
    SP: setpoint,
    Q1: power.toFixed(1),
    T1: first.toFixed(1),
    T2: second.toFixed(1),
  }));
}

describe('a twin of a heater', async () => {
  const open = await createTestCase(formatCsv(simulateReadings(16, 1)));
  const { learned } = await trainDetectorInCase(open, ['file1'], { kind: 'twin', budget: 100 });
  async function findEpisodesIn(rows) {
    await open.putGeneratedFile(toUploads([{ name: 'new', text: formatCsv(rows) }])[0]);
    const all = (await queryTwinEpisodes(open.snapshot, 'model', 'new')).episodes;
    return all.map(({ start, label, cause, blame, rule }) => ({
      second: (start - START) / 1000,
      label,
      cause,
      rule,
      worst: learned.tags[blame[0].tag].name,
    }));
  }
  const setRule = (rule, old?) =>
    open.recordCommand({ type: 'twin', name: 'model', edit: { type: 'rule', rule, old } }, BY);
  const offset = { second: (now, value) => value + (now < 1500 ? 0 : 3) };

  test('knows the roles of its tags', () =>
    expect(learned.tags.map(({ role }) => role)).toEqual(['setpoint', 'control', 'measurement', 'measurement']));

  test('raises nothing for setpoint changes, a gap, missing cells or uneven times', async () => {
    const rows = simulateReadings(5, 2);
    expect(await findEpisodesIn(rows)).toEqual([]);
    const random = createRandom(1);
    const rough = rows
      .filter((_, i) => (i < 1000 || i > 1700) && random() > 0.03)
      .map((row) => ({
        ...row,
        time: new Date(Date.parse(row.time) + 200 * random()).toISOString(),
        T1: random() < 0.02 ? '' : row.T1,
      }));
    expect(await findEpisodesIn(rough)).toEqual([]);
  });

  test('blames the sensor that was moved, also in an export with a row for each reading', async () => {
    const rows = simulateReadings(4, 3, offset);
    const wide = await findEpisodesIn(rows);
    expect(wide[0]).toMatchObject({ label: 'attack', worst: 'T2', second: expect.closeTo(1503, -1.3) });
    expect(await findEpisodesIn(toLongRows(rows))).toEqual(wide);
    expect(getCsvColumn(await predictAsCsv(open, 'new'), 1)).toHaveLength(4 * rows.length);
  });

  const toLongRows = (rows) =>
    rows.flatMap(({ time, ...tags }) => Object.entries(tags).map(([tag, value]) => ({ time, tag, value })));

  test('labels the last readings of a log that has runtime marks', async () => {
    const rows = toLongRows(simulateReadings(1, 2));
    await findEpisodesIn(rows.toSpliced(100, 0, { ...rows[100], tag: '$RT_OFF$' }));
    const labels = getCsvColumn(await predictAsCsv(open, 'new'), 1);
    expect([labels.length, labels[100], labels.at(-1)]).toEqual([rows.length + 1, '', 'normal']);
  });

  test('raises an episode at its start, also if the newest rows come first', async () => {
    const listAlertTimes = async (rows) => {
      await findEpisodesIn(rows);
      return getCsvColumn(await predictAsCsv(open, 'new', true), 3);
    };
    const rows = simulateReadings(3, 3, offset);
    expect(await listAlertTimes(rows.toReversed())).toEqual(await listAlertTimes(rows));
  });

  test('goes on watching the other tags when the one that is read most often falls silent', async () => {
    const rows = toLongRows(simulateReadings(3, 3, { second: (now, value) => (now < 1500 ? value : 200) }));
    const isLogged = ({ tag }, i) => (tag === 'SP' ? i < 4 * 1300 : Math.floor(i / 4) % 2 === 0);
    expect((await findEpisodesIn(rows.filter(isLogged))).at(-1)).toMatchObject({ label: 'attack', worst: 'T2' });
  });

  test('finds a slow ramp that the controller hides', async () => {
    const [first] = await findEpisodesIn(
      simulateReadings(4, 4, { first: (now, value) => value + Math.max(0, now - 1000) * 0.005 }),
    );
    expect([first.label, first.second > 1000, first.second < 1500]).toEqual(['attack', true, true]);
  });

  test('raises a setpoint outside its safe range', async () => {
    expect((await findEpisodesIn(simulateReadings(2, 5, {}, (second) => (second < 900 ? 45 : 70))))[0]).toMatchObject({
      second: 900,
      label: 'attack',
      cause: 'setpoint',
      worst: 'SP',
    });
  });

  test('learns an expected anomaly from one labelled episode, and still finds an attack', async () => {
    const wire = (onset) => ({ second: (now, value) => (now < onset ? value : 0) });
    const [{ second }] = await findEpisodesIn(simulateReadings(3, 6, wire(1000)));
    await setRule({
      name: 'Broken wire',
      text: await querySuggestedTwinRule(open.snapshot, 'model', 'new', START + 1000 * second),
    });
    expect(await findEpisodesIn(simulateReadings(3, 7, wire(700)))).toMatchObject([
      { label: 'anomaly', rule: 'Broken wire' },
    ]);
    expect((await findEpisodesIn(simulateReadings(4, 3, offset)))[0].label).toBe('attack');
    const during = await findEpisodesIn(simulateReadings(4, 7, { ...wire(700), first: offset.second }));
    expect(during.map(({ label, worst }) => `${label} ${worst}`)).toEqual(['anomaly T2', 'attack T1']);
  });

  test('a rule from a brief glitch explains the next glitch, and no part of a lasting attack', async () => {
    const glitch = (onset) => ({ first: (now, value) => value + (now >= onset && now < onset + 10 ? 1.5 : 0) });
    const [{ second }] = await findEpisodesIn(simulateReadings(2, 9, glitch(900)));
    const rule = {
      name: 'Glitch',
      text: await querySuggestedTwinRule(open.snapshot, 'model', 'new', START + 1000 * second),
    };
    await setRule(rule);
    expect(await findEpisodesIn(simulateReadings(2, 10, glitch(1000)))).toMatchObject([{ rule: 'Glitch' }]);
    for (const attack of [() => 1.5, (since) => 0.01 * since]) {
      const first = (now, value) => (now < 1000 ? value : value + attack(now - 1000));
      expect(await findEpisodesIn(simulateReadings(3, 11, { first }))).toMatchObject([{ label: 'attack' }]);
    }
    await setRule(undefined, rule);
  });

  test.each([1100, Infinity])(
    'a rule from a draught until %d explains another, and no falsified sensor',
    async (end) => {
      const draught = { draught: (now) => (now >= 900 && now < end ? 1.2 : 1) };
      const [{ second }] = await findEpisodesIn(simulateReadings(4, 12, draught));
      const rule = {
        name: 'Door',
        text: await querySuggestedTwinRule(open.snapshot, 'model', 'new', START + 1000 * second),
      };
      await setRule(rule);
      expect((await findEpisodesIn(simulateReadings(4, 13, draught)))[0]).toMatchObject({ rule: 'Door' });
      const first = (now, value) => (now >= 900 && now < end + 300 ? value - 2 : value);
      expect(await findEpisodesIn(simulateReadings(4, 13, { first }))).toMatchObject([{ label: 'attack' }]);
      await setRule(undefined, rule);
    },
  );

  describe('a standing fault is no cover', () => {
    const wire = { second: (now, value) => (now < 700 ? value : 0) };
    const fault = { second: expect.closeTo(700, -1), label: 'anomaly', rule: 'Broken wire', worst: 'T2' };
    beforeAll(async () => {
      await setRule({ name: 'Broken wire', text: 'always[0, 30s] T2 < 5' }, { name: 'Broken wire', text: '' });
      await setRule({ name: 'Draught', text: 'always[240s, 300s] (drift(T1) < 0 and drift(T2) < 0.3 * drift(T1))' });
    });

    const draught = { draught: (now) => (now < 700 ? 1 : 1.4) };
    const after = (change) => (now, value) => (now < 1500 ? value : value + change(now - 1500));

    test('a draught is one anomaly through setpoint changes, also as it dies away', async () => {
      const one = [{ label: 'anomaly', rule: 'Draught' }];
      expect(await findEpisodesIn(simulateReadings(5, 8, draught))).toMatchObject(one);
      expect(
        await findEpisodesIn(simulateReadings(5, 8, { draught: (now) => (now > 700 && now < 1900 ? 1.4 : 1) })),
      ).toMatchObject(one);
    });

    test.each([
      ['an offset, which jumps', { first: after(() => 2) }],
      ['a ramp, which turns the drifts', { first: after((since) => 0.006 * since) }],
      ['an actuator, which ends the rule', { power: after(() => 20) }],
    ])('a draught, for %s', async (_, attack) => {
      const [first, second] = await findEpisodesIn(simulateReadings(4, 8, { ...draught, ...attack }));
      expect([first.label, second.label, second.second >= 1490]).toEqual(['anomaly', 'attack', true]);
    });

    test('a wire that is mended just after a setpoint change leaves no attack', async () => {
      const mended = { second: (now, value) => (now >= 700 && now < 1230 ? 0 : value) };
      expect(await findEpisodesIn(simulateReadings(4, 8, mended))).toMatchObject([fault]);
    });

    test('alone it is one anomaly', async () =>
      expect(await findEpisodesIn(simulateReadings(5, 8, wire))).toMatchObject([fault]));

    test('for an attack on another sensor, which gets the blame', async () => {
      const first = (now, value) => value + (now < 1600 ? 0 : 4);
      expect(await findEpisodesIn(simulateReadings(5, 8, { ...wire, first }))).toMatchObject([
        fault,
        { second: expect.closeTo(1605, -1.3), label: 'attack', cause: 'model', worst: 'T1' },
      ]);
    });

    test('for a setpoint that is changed on a compromised controller', async () => {
      await findEpisodesIn(simulateReadings(2, 8, wire, (second) => (second < 900 ? 45 : 48)));
      const { applied } = applyCaseContext(open.snapshot, findDetectorPair(open.snapshot.sources, 'model', 'new'));
      const all = findEpisodes(applied.detector.learned, await applied.prepare(createInlinePool()), () => true);
      expect(all.map(({ label, cause }) => `${label} ${cause}`)).toEqual(['anomaly limit', 'attack foothold']);
    });

    test('for an unsafe setpoint, however soon', async () =>
      expect(await findEpisodesIn(simulateReadings(2, 8, wire, (second) => (second < 720 ? 45 : 70)))).toMatchObject([
        fault,
        { second: 720, label: 'attack', cause: 'setpoint', worst: 'SP' },
      ]));
  });
});

describe('the sample’s campaign', () => {
  const files = SAMPLES.plant.files();
  async function listLastSteps(changed = files) {
    const open = await createTestCase(...changed);
    await open.add(toUploads([await predictAsCsv(open, 'sample-process.csv', true, 'sample-twin')]));
    return listStepLines(await exportReport(open)).slice(-2);
  }
  const withText = (name, change) =>
    files.map((file) => (file.name === name ? { ...file, text: change(file.text) } : file));

  test('ends in a physical effect', async () => {
    expect(await listLastSteps()).toEqual([
      'S7 program download eng-02>pasteur-plc-02',
      'Unexplained process behaviour >pasteur-plc-02',
    ]);
  });

  test('ends in it too if it looks like a fault, since a chain holds the controller', async () => {
    const excuse = (text) =>
      text.replace('"rules":[', `"rules":[{"name":"Anything","text":"always[0, 1h] 1 > 0"},`).replace(',]', ']');
    expect((await listLastSteps(withText('sample-twin', excuse)))[1]).toBe(
      'Process fault on a compromised controller >pasteur-plc-02',
    );
  });

  test('opens with a table that the twin refuses', async () => {
    const plain = await createTestCase(...files);
    const { roles, columns } = plain.snapshot.sources.find(({ file }) => file.name === 'sample-process.csv').telemetry;
    const tags = columns.map(({ name }) => name).filter((name) => name !== roles.time);
    const { nodes } = await exportReport(plain);
    const rows = nodes
      .filter(({ state }) => state === 'recovered')
      .map(({ start, target }) => [start, target, '', ...tags.slice(1).fill('1.5')].join());
    const open = await createTestCase(...files, {
      text: [`time,device,${tags.join()}`, ...rows].join('\n'),
      options: { holds: 'telemetry' },
    });
    expect((await exportReport(open)).nodes).toHaveLength(nodes.length);
  });

  test('shows an ordinary setpoint that was set while the chain held the controller', async () => {
    const nudged = (text) =>
      text.replace(/^(\S+T17:5[5-9]\S+?),(\d+),/gm, (_, time, setpoint) => `${time},${+setpoint + 0.01},`);
    const open = await createTestCase(...withText('sample-process.csv', nudged));
    expect((await queryTwinEpisodes(open.snapshot, 'sample-twin', 'sample-process.csv')).episodes[0]).toMatchObject({
      cause: 'foothold',
      device: 'pasteur-plc-02',
    });
  });
});
