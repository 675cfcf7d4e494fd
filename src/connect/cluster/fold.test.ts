import { expect, test } from 'vitest';
import { serverOf } from '../../testing/live';
import { Cluster } from './client';
import { documentsIn } from './fold';

async function filterFor(names) {
  const fields = Object.fromEntries(names.map((name) => [name, { keyword: { aggregatable: true } }]));
  const { url } = await serverOf((_, response) => response.end(JSON.stringify({ fields })));
  const cluster = new Cluster(url, { signal: new AbortController().signal, tell() {} });
  const query = { index: 'logs', preset: 'ecs', filter: '' } as const;
  return documentsIn(query, await cluster.fieldsFor(query), { start: 0, end: 1 });
}

test('an ECS index is asked only for alerts, signals and documents that state no kind', async () => {
  const field = 'event.kind.keyword';
  expect(await filterFor(['@timestamp', 'rule.name', field])).toContainEqual({
    bool: { should: [{ terms: { [field]: ['alert', 'signal'] } }, { bool: { must_not: { exists: { field } } } }] },
  });
  expect(JSON.stringify(await filterFor(['@timestamp', 'rule.name']))).not.toContain('event.kind');
});
