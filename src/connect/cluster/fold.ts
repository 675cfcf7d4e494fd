// Stage 1, done by the cluster: alerts with one signature and the same ends, counted in steps of the gap that ends a burst.
import { isPlaceholder } from '../../model/address';
import { BURST_GAP } from '../../model/bursts';
import { InputError } from '../../model/errors';
import type { ClusterQuery } from '../../model/feed';
import { entryOf } from '../../table/groups';
import type { Cluster, Fields, Value } from './client';
import { HINT_ROLES, KEY_ROLES } from './presets';

/** From `start`, and before `end`. */
export interface Stretch {
  start: number;
  end: number;
}

/** A burst as a line of a part. `match` finds its documents again. */
export interface BurstRow {
  time: number;
  until: number;
  alerts: number;
  port?: Value;
  match: Record<string, Value>;
}

interface Measures {
  first: { value: number };
  last: { value: number };
  ports?: { buckets: { key: Value; doc_count: number }[] };
}

export function documentsIn(
  { filter }: ClusterQuery,
  { time: [time], signature, kind }: Fields,
  { start, end }: Stretch,
): object[] {
  return [
    { range: { [time]: { gte: start, lt: end, format: 'epoch_millis' } } },
    // An index of Suricata's or Elastic's holds other events too.
    { bool: { should: signature.map((field) => ({ exists: { field } })) } },
    // A firewall's traffic has a `rule.name` too. As in a file, a document that states no kind counts.
    ...kind.map((field) => ({
      bool: { should: [{ terms: { [field]: ['alert', 'signal'] } }, { bool: { must_not: { exists: { field } } } }] },
    })),
    ...(filter.trim() ? [{ query_string: { query: filter } }] : []),
  ];
}

/** The bursts of a stretch of time, as JSON Lines. `count` is told how many alerts and bursts each page held. */
export async function foldStretch(
  cluster: Cluster,
  query: ClusterQuery,
  fields: Fields,
  stretch: Stretch,
  count: (alerts: number, bursts: number) => void,
): Promise<Blob> {
  const wanted = { bool: { filter: documentsIn(query, fields, stretch) } };
  const [time] = fields.time;
  const keys = KEY_ROLES.flatMap((role) => fields[role]);
  const sources = [
    ...keys.map((field) => ({ terms: { field, missing_bucket: true } })),
    { date_histogram: { field: time, fixed_interval: `${BURST_GAP}ms` } },
  ];
  const measures = {
    first: { min: { field: time } },
    last: { max: { field: time } },
    ...(fields.port.length && { ports: { terms: { field: fields.port[0], size: 1 } } }),
  };
  const hints = await hintsIn(cluster, query.index, fields, wanted);

  function lineOf({ match, ...burst }: BurstRow): string {
    const parts = KEY_ROLES.map(
      (role) =>
        [
          role,
          fields[role].map((field) => match[field]).find((value) => value !== null && !isPlaceholder(String(value))),
        ] as const,
    );
    return `${JSON.stringify({ ...burst, ...Object.fromEntries(parts), ...hints.get(parts[0][1] ?? ''), match })}\n`;
  }

  // The buckets come in order of key and then of time, so each burst is whole before the next begins.
  const pieces: Blob[] = [];
  let [open, openKey]: [BurstRow?, string?] = [];
  for await (const buckets of cluster.buckets<Measures>(query.index, wanted, sources, measures)) {
    const lines: string[] = [];
    for (const { key, doc_count: alerts, first, last, ports } of buckets) {
      const values = keys.map((_, i) => key[`k${i}`]);
      const [id, port] = [JSON.stringify(values), ports?.buckets.find(({ doc_count }) => doc_count === alerts)?.key];
      if (open && id === openKey && first.value - open.until <= BURST_GAP) {
        Object.assign(open, {
          until: last.value,
          alerts: open.alerts + alerts,
          port: port === open.port ? port : undefined,
        });
        continue;
      }
      if (open) lines.push(lineOf(open));
      [open, openKey] = [
        {
          time: first.value,
          until: last.value,
          alerts,
          port,
          match: Object.fromEntries(keys.map((field, i) => [field, values[i]])),
        },
        id,
      ];
    }
    pieces.push(new Blob([lines.join('')]));
    count(
      buckets.reduce((sum, { doc_count }) => sum + doc_count, 0),
      lines.length,
    );
  }
  if (!open) throw new InputError('its documents went away while they were being read');
  return new Blob([...pieces, lineOf(open)]);
}

/** What the documents say about each signature. These fields hold lists, which would count a document twice as keys. */
async function hintsIn(
  cluster: Cluster,
  index: string,
  fields: Fields,
  wanted: object,
): Promise<Map<Value, Record<string, string>>> {
  const hints = new Map<Value, Record<string, string>>();
  for (const role of HINT_ROLES) {
    for (const pair of fields.signature.flatMap((signature) => fields[role].map((field) => [signature, field]))) {
      for await (const buckets of cluster.buckets(
        index,
        wanted,
        pair.map((field) => ({ terms: { field } })),
      )) {
        for (const { key } of buckets) {
          const said = entryOf(hints, key.k0, () => ({}));
          if (!(said[role]?.length > 500)) said[role] = [said[role], key.k1].filter(Boolean).join();
        }
      }
    }
  }
  return hints;
}
