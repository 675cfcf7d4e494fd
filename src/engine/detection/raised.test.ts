import { expect, test } from 'vitest';
import { caseOf, uploadsOf } from '../../testing/engine';
import { judge, nodeId, rowsIn } from '../../testing/triage';
import { findRaised, keepJudgedRows } from './raised';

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
  const open = await caseOf(standIn('model'), standIn('today.csv'), { name: NAME, text });
  await judge(open, 'escalated', {
    nodes: await Promise.all(['Flood', 'Scan', 'Drift'].map((name) => nodeId(open, name))),
  });
  const old = findRaised(open.picture.sources, 'model', 'today.csv');
  const blob = await keepJudgedRows(open.picture, old, new Blob([findings([1, 'Flood', 0.7], [3, 'Attack', 0.9])]));
  await open.put({ name: NAME, blob, modified: 0 });
  const rows = (await rowsIn(open)).map(({ node, judgement }) => `${node.threat} ${judgement?.verdict ?? 'open'}`);
  expect(rows.sort()).toEqual(['Attack open', 'Drift escalated', 'Flood escalated', 'Scan escalated']);
});

test('alerts were not raised from a file that took the name of their own', async () => {
  const open = await caseOf(standIn('model'), standIn('today.csv'), { name: NAME, text: findings([1, 'Flood', 0.9]) });
  await open.put(uploadsOf([standIn('model')])[0]);
  expect(findRaised(open.picture.sources, 'model', 'today.csv').file.name).toBe(NAME);
  await open.remove('today.csv');
  await open.add(uploadsOf([standIn('today.csv')]));
  expect(findRaised(open.picture.sources, 'model', 'today.csv')).toBeUndefined();
});
