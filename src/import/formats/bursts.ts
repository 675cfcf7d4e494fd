// Bursts that a cluster has folded: each line stands for several alerts, from `time` to `until`.
import type { AlertTable } from '../../model/alerts';
import { ENTITY_TYPES } from '../../model/entity';
import type { AlertFormat } from '../alerts/format';
import { names } from '../fields';
import { TAKEN, Tally, type Layout } from '../layouts/layout';

export const foldedBursts: AlertFormat = {
  id: 'cluster-bursts',
  matches: ({ syntax, has, fields }) =>
    syntax === 'jsonl' && has('time until alerts') && fields.some((field) => field.startsWith('match.')),
  keys: {
    // Earlier versions wrote these beside `match`.
    signature: names('signature match.signature'),
    source: names('source match.source'),
    target: names('target match.target'),
    host: names('host_ip match.host'),
    hostName: names('host_name match.hostName'),
    severity: names('severity match.severity'),
    sourceName: names('match.sourceName'),
    targetName: names('match.targetName'),
    port: names('port'),
    count: [],
    class: names('class'),
    ...Object.fromEntries(ENTITY_TYPES.map((type) => [type, names(`match.${type}`)])),
  },
  runs: readRuns,
};

async function readRuns(layout: Layout, { count, columns }: AlertTable): Promise<AlertTable['runs']> {
  const runs = { length: new Float64Array(count), alerts: new Uint32Array(count), folded: true };
  const tally = new Tally();
  let row = 0;
  await layout.scan({
    tally,
    record({ time, until, alerts }) {
      if (columns.record[row] !== tally.record) return TAKEN;
      runs.length[row] = Math.max(0, Number(until) - Number(time)) || 0;
      runs.alerts[row++] = Math.max(1, Number(alerts)) || 1;
      return TAKEN;
    },
  });
  return runs;
}
