// Bursts that a cluster has folded: each line stands for several alerts, from `time` to `until`.
import type { AlertTable } from '../../model/alerts';
import { ENTITY_TYPES } from '../../model/entity';
import type { AlertFormat } from '../alerts/format';
import { toKeys } from '../fields';
import { IMPORTED, RecordTally, type FileLayout } from '../layouts/layout';

export const clusterBurstsFormat: AlertFormat = {
  id: 'cluster-bursts',
  matches: ({ syntax, has, fields }) =>
    syntax === 'jsonl' && has('time until alerts') && fields.some((field) => field.startsWith('match.')),
  keys: {
    // Earlier versions wrote these beside `match`.
    signature: toKeys('signature match.signature'),
    source: toKeys('source match.source'),
    target: toKeys('target match.target'),
    host: toKeys('host_ip match.host'),
    hostName: toKeys('host_name match.hostName'),
    severity: toKeys('severity match.severity'),
    sourceName: toKeys('match.sourceName'),
    targetName: toKeys('match.targetName'),
    port: toKeys('port'),
    count: [],
    class: toKeys('class'),
    ...Object.fromEntries(ENTITY_TYPES.map((type) => [type, toKeys(`match.${type}`)])),
  },
  readRuns,
};

async function readRuns(layout: FileLayout, { count, columns }: AlertTable): Promise<AlertTable['runs']> {
  const runs = { length: new Float64Array(count), alerts: new Uint32Array(count), folded: true };
  const tally = new RecordTally();
  let row = 0;
  await layout.scan({
    tally,
    record({ time, until, alerts }) {
      if (columns.record[row] !== tally.record) return IMPORTED;
      runs.length[row] = Math.max(0, Number(until) - Number(time)) || 0;
      runs.alerts[row++] = Math.max(1, Number(alerts)) || 1;
      return IMPORTED;
    },
  });
  return runs;
}
