import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createTestCase } from '../../testing/engine';
import { buildLinkGraph } from './forest';
import { KnownWeights } from './known-weights';
import { getRoutes } from './routes';

const HOSTS = ['10.0.0.1', '10.0.0.2', '10.0.0.3', '10.0.1.4', '10.0.1.5', '203.0.113.1'];
const SIGNATURES = ['Port scan', 'SMB exploit', 'RDP logon', 'Beacon', 'Credential dumping', 'WannaCry ransomware'];

const row = fc.tuple(
  fc.nat(30).map((step) => new Date(Date.UTC(2026, 2, 2) + 4000 * step ** 3).toISOString()),
  fc.constantFrom(...SIGNATURES),
  fc.constantFrom('', ...HOSTS),
  fc.constantFrom(...HOSTS),
  fc.constantFrom('', 'ana', 'ben', 'cyd', 'dov', 'eva'),
);

test('a graph has the same weights with and without those of an earlier one', async () => {
  const counts = { all: 0, weighed: 0 };
  const rows = fc.array(row, { minLength: 20, maxLength: 80, size: 'max' });
  const leftOut = fc.array(fc.array(fc.nat(79), { maxLength: 4 }), { minLength: 4, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(rows, leftOut, async (alerts, omissions) => {
      const open = await createTestCase(['time,signature,src_ip,dest_ip,user', ...alerts].join('\n'));
      const { context } = open.snapshot.derived.prepared.value;
      const known = new KnownWeights();
      for (const omitted of omissions) {
        const bursts = Uint32Array.from(context.priors.keys()).filter((burst) => !omitted.includes(burst));
        const graph = buildLinkGraph(context, getRoutes(context), bursts, () => counts.weighed++, known);
        known.keep(graph);
        counts.all += graph.weights.length;
        expect(graph.weights).toEqual(buildLinkGraph(context, getRoutes(context), bursts).weights);
      }
    }),
    { seed: 1, numRuns: 150 },
  );
  expect(counts.weighed).toBeLessThan(0.8 * counts.all);
});
