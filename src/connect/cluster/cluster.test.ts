// What a real cluster cannot be made to do on cue. `npm run test:opensearch` has the rest.
import { expect, test } from 'vitest';
import { serverOf } from '../../testing/live';
import { Cluster } from './client';

const WHOLE = { timed_out: false, _shards: { total: 3, successful: 3, failed: 0 }, hits: { hits: ['all'] } };
const PARTS = {
  'a timeout': { timed_out: true },
  'a failed shard': { _shards: { total: 3, successful: 2, failed: 1 } },
  'a missing shard': { _shards: { total: 3, successful: 2, failed: 0 } },
  'a skipped remote cluster': { _clusters: { total: 2, successful: 1 } },
};

async function clusterAnswering(answers, retries) {
  const { url } = await serverOf((_, response) => {
    const { status = 200, ...body } = answers.shift();
    response.writeHead(status).end(JSON.stringify(body));
  });
  return new Cluster(url, { signal: new AbortController().signal, tell() {} }, retries);
}

test.each(Object.entries(PARTS))('the answer after %s is never used', async (_, flaw) => {
  const part = { ...WHOLE, ...flaw, hits: { hits: ['some'] } };
  await expect((await clusterAnswering([part], 0)).search('i', {})).rejects.toThrow('its answer is not used');
  expect(await (await clusterAnswering([part, WHOLE])).search('i', {})).toEqual(WHOLE);
});

test('a busy cluster is asked again', async () => {
  expect(await (await clusterAnswering([{ status: 429 }, { status: 429 }, WHOLE])).search('i', {})).toEqual(WHOLE);
});
