import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { unwatched } from '../../model/task';
import { PAPER_EXAMPLE } from '../../sample';
import { alertTable, caseOf, corpus, line, reportOf, stepsOf, uploadsOf } from '../../testing/engine';
import { FORMAT_SAMPLES } from '../../testing/formats';
import { act, ATTACK, itemsIn, judge, nodeId, rowsIn, verdictsIn } from '../../testing/triage';
import { QUERIES } from '../queries';

const add = (open, name, text, options?) => open.add(uploadsOf([{ name, text, options }]));
const judgeFirst = (open, verdict, note?) => judge(open, verdict, { stories: [itemsIn(open)[0].id] }, note);
const judgedCount = async (open) => (await verdictsIn(open)).filter((verdict) => verdict !== '-').length;
const local = (text) => text.replaceAll('.000Z', '');
const asJson = (table) =>
  table
    .trim()
    .split('\n')
    .slice(1)
    .map((row) => row.split(','))
    .map(([time, signature, source, target]) => `${JSON.stringify({ time, signature, source, target })}\n`)
    .join('');

describe('a verdict never reaches a later alert', () => {
  test('that joins a judged burst, which is open again and says so', async () => {
    const open = await caseOf(alertTable(ATTACK));
    await judgeFirst(open, 'false-positive');
    await add(open, 'rest', alertTable([21, 22].map((minute) => [minute, ...ATTACK[3].slice(1)])));
    expect(await verdictsIn(open)).toEqual([...Array(4).fill('false-positive'), '-', '-']);
    expect(itemsIn(open, 'open')).toMatchObject([{ status: 'reopened', newAlerts: 2 }]);
    const node = QUERIES.node(open.picture, await nodeId(open, 'Credential'));
    expect(node).toMatchObject({ judgement: undefined, partlyJudged: { open: 2 } });
    await judgeFirst(open, 'false-positive');
    expect(itemsIn(open, 'open')).toEqual([]);
  });

  test('of a judged signature, even within the same stretch of time', async () => {
    const download = (minute, source) => [minute, 'S7 program download', source, '10.0.9.1'];
    const open = await caseOf(alertTable([download(0, '10.0.3.1'), download(600, '10.0.3.1')]));
    await judge(open, 'authorised', { threats: ['S7 program download'] });
    await add(open, 'office', alertTable([download(300, '10.0.1.7')]));
    expect(await verdictsIn(open)).toEqual(['authorised', '-', 'authorised']);
  });

  test('in another file of the same name, while the same file under another name gets it back', async () => {
    const open = await caseOf({ name: 'alerts.csv', text: alertTable(ATTACK) });
    await judgeFirst(open, 'false-positive');
    await open.remove('alerts.csv');
    await add(open, 'alerts.csv', alertTable(ATTACK, Date.UTC(2026, 2, 3)));
    expect([await judgedCount(open), itemsIn(open, 'closed')]).toEqual([0, []]);
    await add(open, 'renamed.csv', alertTable(ATTACK.toReversed()).replaceAll('\n', '\r\n'));
    expect(await verdictsIn(open)).toEqual([...Array(4).fill('false-positive'), ...Array(4).fill('-')]);
  });

  test('that is identical to a judged one', async () => {
    const twice = [ATTACK[0], ATTACK[0], ATTACK[1]];
    const open = await caseOf(alertTable(twice));
    await judgeFirst(open, 'escalated');
    await add(open, 'longer', alertTable([ATTACK[0], ...twice]));
    expect((await verdictsIn(open)).toSorted()).toEqual(['-', 'escalated', 'escalated', 'escalated']);
    await open.remove('file1');
    expect(await judgedCount(open)).toBe(3);
    await add(open, 'elsewhere', alertTable(twice), { site: 'south' });
    expect(await judgedCount(open)).toBe(3);
  });

  test('that arrived after the screen was drawn', async () => {
    const open = await caseOf(alertTable(ATTACK));
    const shown = open.picture;
    const command = { type: 'verdict', verdict: 'escalated', subjects: { stories: [itemsIn(open)[0].id] } };
    await add(open, 'late', alertTable([[21, ...ATTACK[3].slice(1)]]));
    await open.record(command, { by: '', note: '', at: 0 }, unwatched, shown);
    expect(await verdictsIn(open)).toEqual([...Array(4).fill('escalated'), '-']);
  });

  test('that a cluster has folded into a judged line', async () => {
    const run = (alerts, until) =>
      `${JSON.stringify({ time: 1.77e12, until: 1.77e12 + until, alerts, signature: 'SMB exploit', source: '10.0.0.1', target: '10.0.0.2', match: { rule: 1 } })}\n`;
    const open = await caseOf({ name: 'slice', text: run(40, 1000) });
    await judge(open, 'escalated', { nodes: [await nodeId(open, 'SMB')] });
    await open.put(uploadsOf([{ name: 'slice', text: run(43, 9000) }])[0]);
    expect(itemsIn(open)).toMatchObject([{ status: 'reopened', newAlerts: 3 }]);
  });

  test.skipIf(!corpus).each([
    ['plant-03', '2026-03-02T22:24'],
    ['ait-santos', '1642377600'],
  ])('in %s, cut in two', async (name, cut) => {
    const text = gunzipSync(readFileSync(`${corpus}/scorecard/cases/${name}/alerts.csv.gz`)).toString();
    const [header, ...rows] = text.trim().split('\n');
    const isEarly = (row) => row < cut;
    const open = await caseOf([header, ...rows.filter(isEarly)].join('\n'));
    await judge(open, 'false-positive', { threats: open.picture.folded.threats.map((threat) => threat.name) });
    await add(open, 'rest', [header, ...rows.filter((row) => !isEarly(row))].join('\n'));
    const now = (await rowsIn(open)).filter(({ judgement }) => judgement);
    expect([now.length, new Set(now.map(({ file }) => file))]).toEqual([
      rows.filter(isEarly).length,
      new Set(['file1']),
    ]);
  });
});

describe('a verdict follows its alerts', () => {
  test.each([
    [{ zone: 'Asia/Tokyo' }],
    [{ clockOffset: 720 }],
    [{ site: 'north' }],
    [{ columns: { time: 'time', signature: 'severity', source: 'target', target: 'source' } }],
  ])('through %j, also that on a signature', async (options) => {
    const open = await caseOf(local(alertTable([...ATTACK, [900, 'Ping', '10.0.7.1', '10.0.7.2']])));
    await judge(open, 'authorised', { threats: ['SMB exploit'] });
    await judge(open, 'escalated', { nodes: [await nodeId(open, 'Phishing')] });
    await open.configure('file1', options);
    expect(await verdictsIn(open)).toEqual(['escalated', '-', 'authorised', '-', '-']);
  });

  test.each([
    ['the same', (text) => text],
    ['another', asJson],
  ])('onto the copy that survives an overlap, in %s format', async (_, convert) => {
    const open = await caseOf(alertTable(ATTACK), {
      name: 'copy',
      text: convert(local(alertTable(ATTACK))),
      options: { zone: 'Asia/Tokyo' },
    });
    const copy = (await rowsIn(open)).find(({ file }) => file === 'copy');
    await judge(open, 'escalated', { nodes: [copy.node.id] });
    expect(await judgedCount(open)).toBe(1);
    await open.configure('copy', {});
    expect(await verdictsIn(open)).toEqual(['escalated', '-', '-', '-']);
    await open.remove('copy');
    expect(await verdictsIn(open)).toEqual(['escalated', '-', '-', '-']);
  });

  test('onto a dropped copy in another format when their own file is removed, and back', async () => {
    const open = await caseOf(alertTable(ATTACK));
    await judgeFirst(open, 'escalated');
    await add(open, 'copy', asJson(alertTable([...ATTACK, [900, 'Ping', '10.0.7.1', '10.0.7.2']])));
    await open.remove('file1');
    expect(await verdictsIn(open)).toEqual([...Array(4).fill('escalated'), '-']);
    await open.remove('copy');
    await add(open, 'again', alertTable(ATTACK));
    expect(await judgedCount(open)).toBe(4);
  });

  test.each(FORMAT_SAMPLES.map(([name, , text]) => [name, text]))(
    'in %s, to a file of another name',
    async (_, text) => {
      const open = await caseOf(text);
      await judge(open, 'escalated', { nodes: [(await rowsIn(open))[1].node.id] });
      const { offset, length } = open.picture.sources[0].alerts.columns;
      expect([length[0] > 0, offset[1] >= offset[0] + length[0]]).toEqual([true, true]);
      await open.remove('file1');
      await add(open, 'again', text);
      expect(await verdictsIn(open)).toEqual(['-', 'escalated']);
    },
  );

  test('from one part of a live source to another', async () => {
    const part = (name, rows) => ({ name, text: alertTable(rows), options: { feed: 'feed' } });
    const open = await caseOf(part('feed #1', [ATTACK[0]]), part('feed #2', [ATTACK[0], ATTACK[1]]));
    await judge(open, 'escalated', { nodes: [await nodeId(open, 'Phishing')] });
    const later = await caseOf(part('feed kept 1', [ATTACK[0], ATTACK[0]]), part('feed #3', [ATTACK[0]]));
    await open.change({}, later.picture.sources);
    expect(await verdictsIn(open)).toEqual(['escalated', 'escalated', '-']);
  });

  test('by fingerprints that saved cases rely on', async () => {
    const open = await caseOf(alertTable([ATTACK[0], ATTACK[0]]));
    await judge(open, 'escalated', { threats: [ATTACK[0][1]] });
    expect(open.picture.document.journal[0].action.steps[0].rows[0].prints).toMatchInlineSnapshot(
      `"rDCLssfBOz+sMIuyyME7Pw=="`,
    );
  });
});

describe('what was judged stays under Closed and All', () => {
  test('a chain that the analysis draws no more, with its note', async () => {
    const open = await caseOf(alertTable(ATTACK));
    const { title } = itemsIn(open)[0];
    await judgeFirst(open, 'authorised', 'Called the plant');
    for (const [, threat] of ATTACK) {
      const keeps = { threat: true, source: false, target: false };
      await act(open, { type: 'rule', draft: { node: await nodeId(open, threat), keeps, start: 0, end: 2e12 } });
    }
    expect(open.picture.analysis.chains).toEqual([]);
    for (const show of ['closed', 'all'])
      expect(itemsIn(open, show)).toMatchObject([{ title, status: 'closed', judgement: { note: 'Called the plant' } }]);
    const { id } = itemsIn(open)[0];
    expect(QUERIES.story(open.picture, id).nodes.map(({ threat }) => threat)).toEqual(ATTACK.map(([, name]) => name));
    await judge(open, null, { stories: [id] });
    expect([itemsIn(open, 'closed'), await judgedCount(open)]).toEqual([[], 0]);
  });

  test('a greyed alert', async () => {
    const open = await caseOf(...PAPER_EXAMPLE);
    const greyed = (await reportOf(open)).nodes.find(({ state }) => state === 'greyed');
    await judge(open, 'false-positive', { nodes: [greyed.id] });
    expect(itemsIn(open, 'closed')).toMatchObject([{ title: greyed.threat, status: 'closed' }]);
    expect(itemsIn(open, 'all').map(({ id }) => id)).toContain(`c${greyed.id}`);
  });
});

describe('a recovered step', () => {
  const recoveredIn = async (open) => (await reportOf(open)).nodes.filter(({ state }) => state === 'recovered');
  async function paperWith(type) {
    const open = await caseOf(...PAPER_EXAMPLE);
    await act(open, { type, subjects: { nodes: (await recoveredIn(open)).map(({ id }) => id) } });
    return open;
  }

  test.each([[{ clockOffset: 3 * 86_400 }], [{ site: 'north' }]])(
    'stays confirmed or rejected through %j',
    async (options) => {
      const cases = [await paperWith('confirm'), await paperWith('reject')];
      for (const open of cases) await open.configure(PAPER_EXAMPLE[0].name, options);
      expect(await recoveredIn(cases[0])).toMatchObject([{ hypothesis: { confirmedBy: 'analyst' } }]);
      expect(await recoveredIn(cases[1])).toEqual([]);
    },
  );

  test.each([
    ['detach', 0],
    ['detach', -1],
    ['split', -1],
  ])('stays confirmed after a %s at step %i', async (type, at) => {
    const open = await paperWith('confirm');
    await act(open, { type, subjects: { nodes: [(await reportOf(open)).chains[0].nodes.at(at)] } });
    const [step, ...others] = await recoveredIn(open);
    expect([step.hypothesis.confirmedBy, others]).toEqual(['analyst', []]);
    expect(stepsOf(await reportOf(open))).toContain(line(step));
    const { story } = QUERIES.node(open.picture, step.id);
    expect(QUERIES.story(open.picture, story).nodes.map(({ id }) => id)).toContain(step.id);
  });

  test('that is drawn no more is in the history of the alert that needed it', async () => {
    const needed = (await reportOf(await caseOf(...PAPER_EXAMPLE))).chains[0].nodes.at(-1);
    const open = await paperWith('reject');
    expect(QUERIES.history(open.picture, needed)).toMatchObject([{ summary: expect.stringMatching(/^Rejected/) }]);
  });
});

test('a verdict on a signature spares what was judged with a chain, and replaces an earlier one like it', async () => {
  const open = await caseOf(alertTable([...ATTACK, [90_000, 'SMB exploit', '10.0.7.1', '10.0.7.2']]));
  await judgeFirst(open, 'true-positive');
  for (const verdict of ['false-positive', 'authorised']) {
    await judge(open, verdict, { threats: ['SMB exploit'] });
    expect(await verdictsIn(open)).toEqual([...Array(4).fill('true-positive'), verdict]);
  }
  expect(QUERIES.history(open.picture)[0].summary).toMatch(/\(1 alert\), except 1 alert/);
  await expect(judge(open, 'authorised', { threats: ['Encoded PowerShell'] })).rejects.toThrow('Nothing was changed');
});

test('a verdict on a signature keeps to the time range on screen', async () => {
  const open = await caseOf(alertTable([0, 600].map((minute) => [minute, 'Ping', '10.0.7.1', '10.0.7.2'])));
  const { start } = open.picture.folded.bursts.period;
  await judge(open, 'authorised', { threats: ['Ping'], period: { start, end: start + 1000 } });
  expect(await verdictsIn(open)).toEqual(['authorised', '-']);
});

test('a command that would change nothing says so, and leaves no entry', async () => {
  const open = await caseOf(alertTable([...ATTACK, [90_000, 'SQL injection', '10.0.7.1', '10.0.7.2']]));
  const first = { nodes: [await nodeId(open, 'Phishing')] };
  const lone = { nodes: [await nodeId(open, 'SQL')] };
  const draft = { node: lone.nodes[0], keeps: { threat: true, source: true, target: true }, start: 0, end: 1 };
  await act(open, { type: 'rule', draft });
  await judge(open, 'escalated', lone);
  await act(open, { type: 'assign', owner: 'me', subjects: lone });
  const undo = { type: 'undo', entry: open.picture.document.journal.at(-1).id };
  await act(open, undo);
  for (const [command, reason] of [
    [{ type: 'split', subjects: first }, 'starts here'],
    [{ type: 'split', subjects: lone }, 'in no chain'],
    [{ type: 'detach', subjects: lone }, 'not linked'],
    [{ type: 'ungrey', subjects: first }, 'not greyed'],
    [{ type: 'merge', subjects: { ...first, stories: [itemsIn(open)[0].id] } }, 'one chain already'],
    [{ type: 'verdict', verdict: null, subjects: first }, 'open already'],
    [{ type: 'verdict', verdict: 'escalated', subjects: lone }, 'escalated already'],
    [{ type: 'rule', draft }, 'already in force'],
    [undo, 'already been undone'],
  ])
    await expect(act(open, command), reason).rejects.toThrow(reason);
  expect(open.picture.document.journal).toHaveLength(4);
});
