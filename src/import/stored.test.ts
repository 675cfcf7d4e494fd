// Sources as version 0.1.0 stored them, where today's readers would ask or would name the columns otherwise.
import { expect, test } from 'vitest';
import { restoreSource } from '../engine/saving/stored-case';
import { listAlerts } from '../testing/import';

const TIME = '2026-03-17T09:00:00.000Z';
const panOs = `1,2026/03/17 09:00:05,42,THREAT,spyware,1,2026/03/17 09:00:00,10.0.0.1,10.0.0.2${','.repeat(24)}Odd,any,high,\n`;

test.each([
  ['a vague signature', `time,type,src,dst\n${`${TIME},Odd,10.0.0.1,10.0.0.2\n`.repeat(3)}`, {}],
  [
    'numbered columns that now have names',
    panOs,
    { columns: { time: 'column 7', source: 'column 8', target: 'column 9', signature: 'column 33' } },
  ],
  [
    'one field in each role of a vendor’s log',
    `CEF:0|Claroty|Claroty|0|1|event|5|event_timestamp=${TIME} event_type=Odd src_ip=10.0.0.1 dst_ip=10.0.0.2\n`,
    { columns: { time: 'event_timestamp', signature: 'event_type', source: 'src_ip', target: 'dst_ip' } },
  ],
])('a source with %s opens without a question', async (_, text, options) => {
  const stored = { key: 'key', name: 'file', modified: 0, sha256: '', options };
  const { alerts } = await restoreSource(stored, new Blob([text]), undefined, () => undefined);
  expect(listAlerts(alerts)[0]).toMatchObject({ time: TIME, signature: 'Odd', source: '10.0.0.1', target: '10.0.0.2' });
});
