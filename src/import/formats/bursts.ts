// Bursts that a cluster has folded: each line stands for several alerts, from `time` to `until`.
import type { AlertTable } from '../../model/alerts';
import type { AlertFormat } from '../alerts/format';
import { names } from '../fields';
import { TAKEN, Tally, type Layout } from '../layouts/layout';

export const foldedBursts: AlertFormat = {
  id: 'cluster-bursts',
  matches: ({ syntax, has, fields }) =>
    syntax === 'jsonl' && has('time until alerts') && fields.some((field) => field.startsWith('match.')),
  keys: {
    source: names('source'),
    target: names('target'),
    sourceName: [],
    targetName: [],
    port: names('port'),
    host: names('host_ip'),
    hostName: names('host_name'),
    count: [],
    class: names('class'),
  },
  runs: runsOf,
};

async function runsOf(layout: Layout, { count, columns }: AlertTable): Promise<AlertTable['runs']> {
  const [runs, tally] = [
    { length: new Float64Array(count), alerts: new Uint32Array(count), folded: true },
    new Tally(),
  ];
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
