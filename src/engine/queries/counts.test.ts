// The views subtract from totals, and reuse what an earlier snapshot worked out. Both must give what a plain count does.
import { expect, test } from 'vitest';
import { layOutGraph } from '../../layout/graph';
import { layOutOverview } from '../../layout/overview';
import { generateSamplePlant } from '../../sample';
import { createTestCase, formatAlertCsv, tools } from '../../testing/engine';
import { exportMemoryText } from '../../testing/memory';
import { ATTACK_ROWS, queryInboxRows, recordCommand, recordVerdict } from '../../testing/triage';
import { isGreyed, GREY } from '../../analysis/grey';
import { Case } from '../case';
import { QUERIES } from '.';

const sum = (values) => values.reduce((total, value) => total + value, 0);
const queryViews = ({ snapshot }) => ({
  rows: queryInboxRows({ snapshot }).map(({ groupKey: _, ...row }) => row),
  shift: { ...QUERIES.shift(snapshot, ''), work: undefined },
  timeline: QUERIES.timeline(snapshot),
});

function checkCounts({ snapshot }) {
  const { bursts, greyReasons, threats } = snapshot.analysis;
  const all = [...greyReasons.keys()];
  const greyed = all.filter((burst) => isGreyed(greyReasons[burst]));
  const bins = QUERIES.timeline(snapshot);
  expect(sum(bins.map((bin) => bin.greyed))).toBe(greyed.length);
  expect(sum(bins.map((bin) => bin.other))).toBe(all.length - greyed.length);
  expect(sum(QUERIES.threats(snapshot).map((row) => row.greyedAlerts))).toBe(
    sum(greyed.map((burst) => bursts.alerts[burst])),
  );
  for (const period of [undefined, bursts.period])
    expect(sum(QUERIES.greyedThreats(snapshot, period).map((row) => row.bursts))).toBe(greyed.length);
  for (const row of QUERIES.shift(snapshot, '').noisiest) {
    const isCounted = (burst) =>
      threats[bursts.threat[burst]].name === row.name && ![GREY.known, GREY.chained].includes(greyReasons[burst]);
    const countAlerts = (some) => sum(some.filter(isCounted).map((burst) => bursts.alerts[burst]));
    expect(row).toMatchObject({ alerts: countAlerts(all), greyed: countAlerts(greyed) });
  }
}

test('after rules, verdicts and an undo, the views are those of the case opened afresh', async () => {
  const open = await createTestCase(...generateSamplePlant());
  const { node } = QUERIES.shift(open.snapshot, '').noisiest[0];
  const makeRule = (keeps) => recordCommand(open, { type: 'rule', draft: { node, keeps, start: 0, end: 4e12 } });
  const changes = [
    () => recordVerdict(open, 'false-positive', { items: [queryInboxRows(open, 'open').at(-1).id] }),
    () => makeRule({ threat: true, target: true }),
    () => makeRule({ target: true }),
    () => recordCommand(open, { type: 'undo', entry: open.snapshot.document.journal.at(-1).id }),
    () => recordVerdict(open, 'escalated', { items: [queryInboxRows(open, 'open')[0].id] }),
  ];
  for (const change of changes) {
    await change();
    checkCounts(open);
    expect(queryViews(open)).toEqual(queryViews(await Case.open(tools, open.snapshot.document, open.snapshot.sources)));
  }
});

test('a preview of a rule on a field stops when the dialog closes', async () => {
  const open = await createTestCase(formatAlertCsv(ATTACK_ROWS));
  const node = QUERIES.inboxItem(open.snapshot, queryInboxRows(open)[0].id).nodes[0].id;
  const conditions = [{ on: 'field', name: 'severity', test: 'is', value: 'HIGH' }];
  const preview = () => QUERIES.rulePreview(open.snapshot, { node, keeps: {}, conditions, start: 0, end: 4e12 });
  const cancelled = preview();
  QUERIES.cancelRulePreview();
  await expect(cancelled).rejects.toThrow('Cancelled');
  expect(await preview()).toMatchObject({ alerts: 4, chained: 4 });
});

test('steps of earlier cases are drawn, and lead into those of this one', async () => {
  const yesterday = await createTestCase(formatAlertCsv(ATTACK_ROWS));
  const open = await createTestCase(formatAlertCsv([[600, 'PsExec service created', '10.0.2.1', '10.0.3.1']]), {
    name: 'memory.json',
    text: await exportMemoryText(yesterday),
  });
  const item = QUERIES.inboxItem(open.snapshot, queryInboxRows(open)[0].id);
  const options = { width: 766, height: 360, formatTime: (time) => `day ${time}` };
  const { rows, marks } = layOutOverview(item, options);
  expect(rows.map(({ names }) => names[0])).toEqual(['203.0.113.1', '10.0.1.1', '10.0.2.1', '10.0.3.1']);
  expect(marks.flatMap(({ nodes }) => nodes)).toHaveLength(5);
  const { cards, edges } = layOutGraph(item, options);
  expect(cards.map(({ role }) => role)).toEqual(['earlier', 'earlier', 'earlier', 'earlier', 'step']);
  expect(edges.map(({ to }) => to)).toContain(item.nodes[0].id);
});
