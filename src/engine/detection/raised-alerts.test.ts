import { expect, test } from 'vitest';
import { createTestCase, toUploads } from '../../testing/engine';
import { recordVerdict, findNodeId, listAlertRows } from '../../testing/triage';
import { findRaisedSource, keepJudgedRows } from './raised-alerts';

const NAME = 'model on today.csv';
const findings = (...rows) =>
  `record,label,score,time,source,target,threat,severity,detector,telemetry\r\n${rows
    .map(
      ([record, threat, score]) =>
        `${record},bad,${score},2026-03-02T0${record}:00:00Z,,plc,${threat},high,model,today.csv\r\n`,
    )
    .join('')}`;
const standIn = (name) => ({ name, text: `name,ip,type\n${name},10.0.0.1,PLC\n` });

test('raising again keeps the judged alerts, whether or not they are found again', async () => {
  const text = findings([1, 'Flood', 0.9], [2, 'Scan', 0.9], [3, 'Drift', 0.9], [4, 'Spike', 0.9]);
  const open = await createTestCase(standIn('model'), standIn('today.csv'), { name: NAME, text });
  await recordVerdict(open, 'escalated', {
    nodes: await Promise.all(['Flood', 'Scan', 'Drift'].map((name) => findNodeId(open, name))),
  });
  const old = findRaisedSource(open.snapshot.sources, 'model', 'today.csv');
  const blob = await keepJudgedRows(open.snapshot, old, new Blob([findings([1, 'Flood', 0.7], [3, 'Attack', 0.9])]));
  await open.putGeneratedFile({ name: NAME, blob, modified: 0 });
  const rows = (await listAlertRows(open)).map(
    ({ node, judgement }) => `${node.threat} ${judgement?.verdict ?? 'open'}`,
  );
  expect(rows.sort()).toEqual(['Attack open', 'Drift escalated', 'Flood escalated', 'Scan escalated']);
});

test('alerts were not raised from a file that took the name of their own', async () => {
  const open = await createTestCase(standIn('model'), standIn('today.csv'), {
    name: NAME,
    text: findings([1, 'Flood', 0.9]),
  });
  await open.putGeneratedFile(toUploads([standIn('model')])[0]);
  expect(findRaisedSource(open.snapshot.sources, 'model', 'today.csv').file.name).toBe(NAME);
  await open.remove('today.csv');
  await open.add(toUploads([standIn('today.csv')]));
  expect(findRaisedSource(open.snapshot.sources, 'model', 'today.csv')).toBeUndefined();
});
