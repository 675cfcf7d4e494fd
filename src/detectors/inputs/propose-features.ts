// Which features a detector is offered.
import { range } from 'd3';
import { InputError } from '../../model/errors';
import { maxBy } from '../../table/order';
import type { TrafficGrouping } from './recent-traffic';
import type { DetectorFeature } from './features';
import { proposeColumnUses, type ColumnSurvey } from './survey';
import { haveSimilarColumns, findTableColumn, type DetectorInputs, type TelemetryTable } from './table';
import { NGRAM_BUCKETS, isFunctionCode } from './traffic';

type ColumnFeature = Extract<DetectorFeature, { type: 'number' | 'category' }>;

/** In seconds. */
const WINDOWS = [2, 10, 30];
const LONGER_WINDOWS = [10, 30];
const MAX_RECORD_KINDS = 6;

export function proposeFeatures(inputs: DetectorInputs, surveyed: ColumnSurvey[]): DetectorFeature[] {
  const columnFeatures = listColumnFeatures(surveyed);
  return [
    ...columnFeatures,
    ...listProtocolFeatures(inputs.table, columnFeatures),
    ...listJoinedFeatures(inputs),
    ...listRecentTrafficFeatures(inputs.table, columnFeatures),
  ];
}

const listColumnFeatures = (surveyed: ColumnSurvey[]): ColumnFeature[] =>
  surveyed.flatMap(({ name, use }) =>
    ['number', 'category', 'control', 'setpoint'].includes(use)
      ? [{ type: use === 'category' ? use : 'number', column: name }]
      : [],
  );

function listProtocolFeatures(
  { roles: { payload } }: TelemetryTable,
  columnFeatures: ColumnFeature[],
): DetectorFeature[] {
  const protocol = columnFeatures.find(
    ({ type, column }) => type === 'category' && /proto|service/i.test(column),
  )?.column;
  return [
    ...columnFeatures.flatMap(({ column }): DetectorFeature[] =>
      isFunctionCode(column) ? [{ type: 'operation', column, ...(protocol && { protocol }) }] : [],
    ),
    ...([1, 2] as const).flatMap((size) =>
      payload
        ? range(NGRAM_BUCKETS[size]).map((bucket): DetectorFeature => ({
            type: 'grams',
            column: payload,
            size,
            bucket,
          }))
        : [],
    ),
  ];
}

function listJoinedFeatures({ table, others }: DetectorInputs): DetectorFeature[] {
  const oneOfEachKind = others.filter(
    (other, i) => !others.slice(0, i).some((earlier) => haveSimilarColumns(earlier, other)),
  );
  return oneOfEachKind.flatMap((other) => {
    const namesDevices = other.roles.target ?? other.roles.source;
    const ends = namesDevices
      ? (['source', 'target'] as const).filter((end) => table.roles[end])
      : (['target'] as const);
    if (!ends.length)
      throw new InputError(`${other.name} is about devices, and no column of ${table.name} is known to hold one`);
    return ends.flatMap((of) => listColumnFeatures(proposeColumnUses(other)).map((feature) => ({ ...feature, of })));
  });
}

/** Rates and fan-out, overall and for each end, and the rates of the commonest protocols or other kinds of record. */
function listRecentTrafficFeatures(table: TelemetryTable, columnFeatures: ColumnFeature[]): DetectorFeature[] {
  if (!table.time) return [];
  const ends = (['source', 'target'] as const).filter((end) => table.roles[end]);
  const groupings: TrafficGrouping[] = ['all', ...ends];
  const fanOuts: [TrafficGrouping, TrafficGrouping][] =
    ends.length === 2
      ? [
          ['all', 'source'],
          ['all', 'pair'],
          ['source', 'target'],
          ['target', 'source'],
        ]
      : ends.map((end) => ['all', end]);

  const categories = columnFeatures.filter(({ type }) => type === 'category');
  const kindColumn =
    maxBy(categories, ({ column }) => Number(/proto|operation|function|event/i.test(column)))?.column ?? '';
  const { codes = [], texts = [] } = findTableColumn(table, kindColumn) ?? {};
  const counts = new Uint32Array(texts.length + 1);
  for (const code of codes) counts[code]++;
  const commonest = [...texts.keys()].sort((a, b) => counts[b + 1] - counts[a + 1]).slice(0, MAX_RECORD_KINDS);
  return [
    ...WINDOWS.flatMap((seconds) => groupings.map((per): DetectorFeature => ({ type: 'records', seconds, per }))),
    ...LONGER_WINDOWS.flatMap((seconds): DetectorFeature[] => [
      ...fanOuts.map(([per, other]): DetectorFeature => ({ type: 'distinct', seconds, per, other })),
      ...commonest.map((code): DetectorFeature => ({
        type: 'records',
        seconds,
        per: 'all',
        where: { column: kindColumn, value: texts[code] },
      })),
    ]),
  ];
}
