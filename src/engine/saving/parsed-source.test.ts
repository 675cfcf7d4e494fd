import { expect, test } from 'vitest';
import { createTestCase, formatAlertCsv } from '../../testing/engine';
import { fromParsedSource, MAX_INLINE_BYTES, toParsedSource } from './parsed-source';

test('a large column is stored as a blob, and comes back with its type and only its own values', async () => {
  const open = await createTestCase(formatAlertCsv([[0, 'Port scan', '10.0.0.1', '10.0.0.2']]));
  const [source] = open.snapshot.sources;
  if (!source.alerts) throw new Error('It has no alerts.');
  const time = new Float64Array(MAX_INLINE_BYTES / 8 + 10).map((_, row) => row + 0.5).subarray(1, -1);
  const { columns } = source.alerts;

  const stored = await toParsedSource({ ...source, alerts: { ...source.alerts, columns: { ...columns, time } } });
  expect(stored.alerts?.columns.time).toMatchObject({ bytes: { size: time.byteLength } });
  const restored = (await fromParsedSource(structuredClone(stored))).alerts?.columns;
  expect(restored?.time).toBeInstanceOf(Float64Array);
  expect([restored?.time.length, restored?.time[0], restored?.time.at(-1)]).toEqual([time.length, 1.5, time.at(-1)]);
  expect({ ...restored, time: columns.time }).toEqual(columns);
});
