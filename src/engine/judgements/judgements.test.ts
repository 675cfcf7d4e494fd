import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { noCheckpoint } from '../../model/task';
import { PAPER_EXAMPLE } from '../../sample';
import {
  formatAlertCsv,
  createTestCase,
  corpus,
  formatNodeLine,
  exportReport,
  listStepLines,
  toUploads,
} from '../../testing/engine';
import { FORMAT_SAMPLES } from '../../testing/formats';
import {
  recordCommand,
  ATTACK_ROWS,
  queryInboxRows,
  recordVerdict,
  findNodeId,
  listAlertRows,
  listAlertVerdicts,
} from '../../testing/triage';
import { QUERIES } from '../queries';

const add = (open, name, text, options?) => open.add(toUploads([{ name, text, options }]));
const judgeFirst = (open, verdict, note?) =>
  recordVerdict(open, verdict, { items: [queryInboxRows(open)[0].id] }, note);
const judgedCount = async (open) => (await listAlertVerdicts(open)).filter((verdict) => verdict !== '-').length;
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
    const open = await createTestCase(formatAlertCsv(ATTACK_ROWS));
    await judgeFirst(open, 'false-positive');
    await add(open, 'rest', formatAlertCsv([21, 22].map((minute) => [minute, ...ATTACK_ROWS[3].slice(1)])));
    expect(await listAlertVerdicts(open)).toEqual([...Array(4).fill('false-positive'), '-', '-']);
    expect(queryInboxRows(open, 'open')).toMatchObject([{ status: 'reopened', newAlerts: 2 }]);
    const node = QUERIES.node(open.snapshot, await findNodeId(open, 'Credential'));
    expect(node).toMatchObject({ judgement: undefined, partlyJudged: { open: 2 } });
    await judgeFirst(open, 'false-positive');
    expect(queryInboxRows(open, 'open')).toEqual([]);
  });

  test('of a judged signature, even within the same stretch of time', async () => {
    const download = (minute, source) => [minute, 'S7 program download', source, '10.0.9.1'];
    const open = await createTestCase(formatAlertCsv([download(0, '10.0.3.1'), download(600, '10.0.3.1')]));
    await recordVerdict(open, 'authorised', { threats: ['S7 program download'] });
    await add(open, 'office', formatAlertCsv([download(300, '10.0.1.7')]));
    expect(await listAlertVerdicts(open)).toEqual(['authorised', '-', 'authorised']);
  });

  test('in another file of the same name, while the same file under another name gets it back', async () => {
    const open = await createTestCase({ name: 'alerts.csv', text: formatAlertCsv(ATTACK_ROWS) });
    await judgeFirst(open, 'false-positive');
    await open.remove('alerts.csv');
    await add(open, 'alerts.csv', formatAlertCsv(ATTACK_ROWS, Date.UTC(2026, 2, 3)));
    expect([await judgedCount(open), queryInboxRows(open, 'closed')]).toEqual([0, []]);
    await add(open, 'renamed.csv', formatAlertCsv(ATTACK_ROWS.toReversed()).replaceAll('\n', '\r\n'));
    expect(await listAlertVerdicts(open)).toEqual([...Array(4).fill('false-positive'), ...Array(4).fill('-')]);
  });

  test('that is identical to a judged one', async () => {
    const twice = [ATTACK_ROWS[0], ATTACK_ROWS[0], ATTACK_ROWS[1]];
    const open = await createTestCase(formatAlertCsv(twice));
    await judgeFirst(open, 'escalated');
    await add(open, 'longer', formatAlertCsv([ATTACK_ROWS[0], ...twice]));
    expect((await listAlertVerdicts(open)).toSorted()).toEqual(['-', 'escalated', 'escalated', 'escalated']);
    await open.remove('file1');
    expect(await judgedCount(open)).toBe(3);
    await add(open, 'elsewhere', formatAlertCsv(twice), { site: 'south' });
    expect(await judgedCount(open)).toBe(3);
  });

  test('that arrived after the screen was drawn', async () => {
    const open = await createTestCase(formatAlertCsv(ATTACK_ROWS));
    const shown = open.snapshot;
    const command = { type: 'verdict', verdict: 'escalated', subjects: { items: [queryInboxRows(open)[0].id] } };
    await add(open, 'late', formatAlertCsv([[21, ...ATTACK_ROWS[3].slice(1)]]));
    await open.recordCommand(command, { by: '', note: '', at: 0 }, noCheckpoint, shown);
    expect(await listAlertVerdicts(open)).toEqual([...Array(4).fill('escalated'), '-']);
  });

  test('that a cluster has folded into a judged line', async () => {
    const run = (alerts, until) =>
      `${JSON.stringify({ time: 1.77e12, until: 1.77e12 + until, alerts, signature: 'SMB exploit', source: '10.0.0.1', target: '10.0.0.2', match: { rule: 1 } })}\n`;
    const open = await createTestCase({ name: 'slice', text: run(40, 1000) });
    await recordVerdict(open, 'escalated', { nodes: [await findNodeId(open, 'SMB')] });
    await open.putGeneratedFile(toUploads([{ name: 'slice', text: run(43, 9000) }])[0]);
    expect(queryInboxRows(open)).toMatchObject([{ status: 'reopened', newAlerts: 3 }]);
  });

  test.skipIf(!corpus).each([
    ['plant-03', '2026-03-02T22:24'],
    ['ait-santos', '1642377600'],
  ])('in %s, cut in two', async (name, cut) => {
    const text = gunzipSync(readFileSync(`${corpus}/scorecard/cases/${name}/alerts.csv.gz`)).toString();
    const [header, ...rows] = text.trim().split('\n');
    const isEarly = (row) => row < cut;
    const open = await createTestCase([header, ...rows.filter(isEarly)].join('\n'));
    await recordVerdict(open, 'false-positive', { threats: open.snapshot.folded.threats.map((threat) => threat.name) });
    await add(open, 'rest', [header, ...rows.filter((row) => !isEarly(row))].join('\n'));
    const now = (await listAlertRows(open)).filter(({ judgement }) => judgement);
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
    const open = await createTestCase(local(formatAlertCsv([...ATTACK_ROWS, [900, 'Ping', '10.0.7.1', '10.0.7.2']])));
    await recordVerdict(open, 'authorised', { threats: ['SMB exploit'] });
    await recordVerdict(open, 'escalated', { nodes: [await findNodeId(open, 'Phishing')] });
    await open.configure('file1', options);
    expect(await listAlertVerdicts(open)).toEqual(['escalated', '-', 'authorised', '-', '-']);
  });

  test.each([
    ['the same', (text) => text],
    ['another', asJson],
  ])('onto the copy that survives an overlap, in %s format', async (_, convert) => {
    const open = await createTestCase(formatAlertCsv(ATTACK_ROWS), {
      name: 'copy',
      text: convert(local(formatAlertCsv(ATTACK_ROWS))),
      options: { zone: 'Asia/Tokyo' },
    });
    const copy = (await listAlertRows(open)).find(({ file }) => file === 'copy');
    await recordVerdict(open, 'escalated', { nodes: [copy.node.id] });
    expect(await judgedCount(open)).toBe(1);
    await open.configure('copy', {});
    expect(await listAlertVerdicts(open)).toEqual(['escalated', '-', '-', '-']);
    await open.remove('copy');
    expect(await listAlertVerdicts(open)).toEqual(['escalated', '-', '-', '-']);
  });

  test('onto a dropped copy in another format when their own file is removed, and back', async () => {
    const open = await createTestCase(formatAlertCsv(ATTACK_ROWS));
    await judgeFirst(open, 'escalated');
    await add(open, 'copy', asJson(formatAlertCsv([...ATTACK_ROWS, [900, 'Ping', '10.0.7.1', '10.0.7.2']])));
    await open.remove('file1');
    expect(await listAlertVerdicts(open)).toEqual([...Array(4).fill('escalated'), '-']);
    await open.remove('copy');
    await add(open, 'again', formatAlertCsv(ATTACK_ROWS));
    expect(await judgedCount(open)).toBe(4);
  });

  test.each(FORMAT_SAMPLES.map(([name, , text]) => [name, text]))(
    'in %s, to a file of another name',
    async (_, text) => {
      const open = await createTestCase(text);
      await recordVerdict(open, 'escalated', { nodes: [(await listAlertRows(open))[1].node.id] });
      const { offset, length } = open.snapshot.sources[0].alerts.columns;
      expect([length[0] > 0, offset[1] >= offset[0] + length[0]]).toEqual([true, true]);
      await open.remove('file1');
      await add(open, 'again', text);
      expect(await listAlertVerdicts(open)).toEqual(['-', 'escalated']);
    },
  );

  test('from one part of a live source to another', async () => {
    const part = (name, rows) => ({ name, text: formatAlertCsv(rows), options: { feed: 'feed' } });
    const open = await createTestCase(
      part('feed #1', [ATTACK_ROWS[0]]),
      part('feed #2', [ATTACK_ROWS[0], ATTACK_ROWS[1]]),
    );
    await recordVerdict(open, 'escalated', { nodes: [await findNodeId(open, 'Phishing')] });
    const later = await createTestCase(
      part('feed kept 1', [ATTACK_ROWS[0], ATTACK_ROWS[0]]),
      part('feed #3', [ATTACK_ROWS[0]]),
    );
    await open.change({}, later.snapshot.sources);
    expect(await listAlertVerdicts(open)).toEqual(['escalated', 'escalated', '-']);
  });

  test('by fingerprints that saved cases rely on', async () => {
    const open = await createTestCase(formatAlertCsv([ATTACK_ROWS[0], ATTACK_ROWS[0]]));
    await recordVerdict(open, 'escalated', { threats: [ATTACK_ROWS[0][1]] });
    expect(open.snapshot.document.journal[0].action.steps[0].rows[0].prints).toMatchInlineSnapshot(
      `"rDCLssfBOz+sMIuyyME7Pw=="`,
    );
  });
});

describe('what was judged stays under Closed and All', () => {
  test('a chain that the analysis draws no more, with its note', async () => {
    const open = await createTestCase(formatAlertCsv(ATTACK_ROWS));
    const { title } = queryInboxRows(open)[0];
    await judgeFirst(open, 'authorised', 'Called the plant');
    for (const [, threat] of ATTACK_ROWS) {
      const keeps = { threat: true, source: false, target: false };
      await recordCommand(open, {
        type: 'rule',
        draft: { node: await findNodeId(open, threat), keeps, start: 0, end: 2e12 },
      });
    }
    expect(open.snapshot.analysis.chains).toEqual([]);
    for (const show of ['closed', 'all'])
      expect(queryInboxRows(open, show)).toMatchObject([
        { title, status: 'closed', judgement: { note: 'Called the plant' } },
      ]);
    const { id } = queryInboxRows(open)[0];
    expect(QUERIES.inboxItem(open.snapshot, id).nodes.map(({ threat }) => threat)).toEqual(
      ATTACK_ROWS.map(([, name]) => name),
    );
    await recordVerdict(open, null, { items: [id] });
    expect([queryInboxRows(open, 'closed'), await judgedCount(open)]).toEqual([[], 0]);
  });

  test('a greyed alert', async () => {
    const open = await createTestCase(...PAPER_EXAMPLE);
    const greyed = (await exportReport(open)).nodes.find(({ state }) => state === 'greyed');
    await recordVerdict(open, 'false-positive', { nodes: [greyed.id] });
    expect(queryInboxRows(open, 'closed')).toMatchObject([{ title: greyed.threat, status: 'closed' }]);
    expect(queryInboxRows(open, 'all').map(({ id }) => id)).toContain(`c${greyed.id}`);
  });
});

describe('a recovered step', () => {
  const recoveredIn = async (open) => (await exportReport(open)).nodes.filter(({ state }) => state === 'recovered');
  async function paperWith(type) {
    const open = await createTestCase(...PAPER_EXAMPLE);
    await recordCommand(open, { type, subjects: { nodes: (await recoveredIn(open)).map(({ id }) => id) } });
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
    await recordCommand(open, { type, subjects: { nodes: [(await exportReport(open)).chains[0].nodes.at(at)] } });
    const [step, ...others] = await recoveredIn(open);
    expect([step.hypothesis.confirmedBy, others]).toEqual(['analyst', []]);
    expect(listStepLines(await exportReport(open))).toContain(formatNodeLine(step));
    const { itemId } = QUERIES.node(open.snapshot, step.id);
    expect(QUERIES.inboxItem(open.snapshot, itemId).nodes.map(({ id }) => id)).toContain(step.id);
  });

  test('that is drawn no more is in the history of the alert that needed it', async () => {
    const needed = (await exportReport(await createTestCase(...PAPER_EXAMPLE))).chains[0].nodes.at(-1);
    const open = await paperWith('reject');
    expect(QUERIES.history(open.snapshot, needed)).toMatchObject([{ summary: expect.stringMatching(/^Rejected/) }]);
  });
});

test('a verdict on a signature spares what was judged with a chain, and replaces an earlier one like it', async () => {
  const open = await createTestCase(formatAlertCsv([...ATTACK_ROWS, [90_000, 'SMB exploit', '10.0.7.1', '10.0.7.2']]));
  await judgeFirst(open, 'true-positive');
  for (const verdict of ['false-positive', 'authorised']) {
    await recordVerdict(open, verdict, { threats: ['SMB exploit'] });
    expect(await listAlertVerdicts(open)).toEqual([...Array(4).fill('true-positive'), verdict]);
  }
  expect(QUERIES.history(open.snapshot)[0].summary).toMatch(/\(1 alert\), except 1 alert/);
  await expect(recordVerdict(open, 'authorised', { threats: ['Encoded PowerShell'] })).rejects.toThrow(
    'Nothing was changed',
  );
});

test('a verdict on a signature keeps to the time range on screen', async () => {
  const open = await createTestCase(formatAlertCsv([0, 600].map((minute) => [minute, 'Ping', '10.0.7.1', '10.0.7.2'])));
  const { start } = open.snapshot.folded.bursts.period;
  await recordVerdict(open, 'authorised', { threats: ['Ping'], period: { start, end: start + 1000 } });
  expect(await listAlertVerdicts(open)).toEqual(['authorised', '-']);
});

test('a command that would change nothing says so, and leaves no entry', async () => {
  const open = await createTestCase(
    formatAlertCsv([...ATTACK_ROWS, [90_000, 'SQL injection', '10.0.7.1', '10.0.7.2']]),
  );
  const first = { nodes: [await findNodeId(open, 'Phishing')] };
  const lone = { nodes: [await findNodeId(open, 'SQL')] };
  const draft = { node: lone.nodes[0], keeps: { threat: true, source: true, target: true }, start: 0, end: 1 };
  await recordCommand(open, { type: 'rule', draft });
  await recordVerdict(open, 'escalated', lone);
  await recordCommand(open, { type: 'assign', owner: 'me', subjects: lone });
  const undo = { type: 'undo', entry: open.snapshot.document.journal.at(-1).id };
  await recordCommand(open, undo);
  for (const [command, reason] of [
    [{ type: 'split', subjects: first }, 'starts here'],
    [{ type: 'split', subjects: lone }, 'in no chain'],
    [{ type: 'detach', subjects: lone }, 'not linked'],
    [{ type: 'ungrey', subjects: first }, 'not greyed'],
    [{ type: 'merge', subjects: { ...first, items: [queryInboxRows(open)[0].id] } }, 'one chain already'],
    [{ type: 'verdict', verdict: null, subjects: first }, 'open already'],
    [{ type: 'verdict', verdict: 'escalated', subjects: lone }, 'escalated already'],
    [{ type: 'rule', draft }, 'already in force'],
    [undo, 'already been undone'],
  ])
    await expect(recordCommand(open, command), reason).rejects.toThrow(reason);
  expect(open.snapshot.document.journal).toHaveLength(4);
});
