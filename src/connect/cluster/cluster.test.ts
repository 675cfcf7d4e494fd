// What a real cluster cannot be made to do on cue. `npm run test:opensearch` has the rest.
import { expect, test } from 'vitest';
import { listAlerts, importText } from '../../testing/import';
import { FAST_TIMING } from '../../testing/feed';
import { startTestServer } from '../../testing/live';
import { retry } from '../retry';
import { createOneOffConnection } from '../transport';
import { ClusterClient } from './client';

const WHOLE = { timed_out: false, _shards: { total: 3, successful: 3, failed: 0 }, hits: { hits: ['all'] } };
const partial = (flaw) => (response) => response.end(JSON.stringify({ ...WHOLE, ...flaw, hits: { hits: ['some'] } }));

test.each([
  ['a timeout', partial({ timed_out: true }), 'is not used'],
  ['a failed shard', partial({ _shards: { total: 3, successful: 2, failed: 1 } }), 'is not used'],
  ['a missing shard', partial({ _shards: { total: 3, successful: 2, failed: 0 } }), 'is not used'],
  ['a skipped remote cluster', partial({ _clusters: { total: 2, successful: 1 } }), 'is not used'],
  ['a 429', (response) => response.writeHead(429).end(), 'too busy'],
  ['a maintenance page', (response) => response.end('<html>Back soon</html>'), 'under maintenance'],
  ['a notice in JSON', (response) => response.end('{"status":"down"}'), 'under maintenance'],
  ['an answer that breaks off', (response) => response.write('{"hi', () => response.destroy()), /was lost|not answer/],
])('the cluster is asked again after %s', async (_, flawed, words) => {
  let requests = 0;
  const { url } = await startTestServer((_, response) =>
    requests++ ? response.end(JSON.stringify(WHOLE)) : flawed(response),
  );
  const said = [];
  const connection = { ...createOneOffConnection({}, FAST_TIMING), report: (_, detail) => said.push(detail) };
  const answer = await retry(connection, () => new ClusterClient(url, connection).search('i', {}));
  expect([answer, said]).toEqual([WHOLE, [expect.stringMatching(words)]]);
});

test('the lines that the last version stored read as they did', async () => {
  const match = { 'rule.description': 'Port scan', 'data.srcip': '10.0.0.1', 'data.dstip': null, 'agent.name': 'hmi' };
  const line = {
    time: 1.77e12,
    until: 1.77e12 + 9,
    alerts: 4,
    port: 22,
    signature: 'Port scan',
    source: '10.0.0.1',
    host_name: 'hmi',
    severity: 10,
    technique: 'T1046',
    match,
  };
  const { alerts } = await importText(`${JSON.stringify(line)}\n`, { severityScale: '0-15' });
  expect(listAlerts(alerts)).toMatchObject([
    {
      signature: 'Port scan',
      source: '10.0.0.1',
      target: 'hmi',
      port: 22,
      severity: 'high',
      count: 4,
      attack: ['T1046'],
    },
  ]);
});

test('a slice whose only alert has a damaged address is counted as rejected, and does not stop its source', async () => {
  const line = { time: 1.77e12, until: 1.77e12, alerts: 1, match: { signature: 'Port scan', source: '10.0.0.' } };
  const { summary } = await importText(`${JSON.stringify(line)}\n`, { feed: 'feed' });
  expect(summary).toMatchObject({ imported: 0, rejectedCount: 1 });
});
