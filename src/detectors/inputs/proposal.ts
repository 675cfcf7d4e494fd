// Which features a detector is offered.
import { range } from 'd3';
import { InputError } from '../../model/errors';
import { best } from '../../table/order';
import type { Party } from './context';
import type { Feature } from './features';
import { survey, type ColumnSurvey } from './survey';
import { areAlike, columnCalled, type Inputs, type Table } from './table';
import { GRAM_BUCKETS, isFunctionCode } from './traffic';

const [WINDOWS, LONGER_WINDOWS] = [
  [2, 10, 30],
  [10, 30],
];
const MOST_KINDS = 6;

export function featuresFor(inputs: Inputs, surveyed: ColumnSurvey[]): Feature[] {
  const own = featuresIn(surveyed);
  return [
    ...own,
    ...trafficFeatures(inputs.table, own),
    ...joinedFeatures(inputs),
    ...contextFeatures(inputs.table, own),
  ];
}

const featuresIn = (surveyed: ColumnSurvey[]): Extract<Feature, { type: 'number' | 'category' }>[] =>
  surveyed.flatMap(({ name, use }) =>
    ['number', 'category', 'control', 'setpoint'].includes(use)
      ? [{ type: use === 'category' ? use : 'number', column: name }]
      : [],
  );

function trafficFeatures({ roles: { payload } }: Table, own: ReturnType<typeof featuresIn>): Feature[] {
  const protocol = own.find(({ type, column }) => type === 'category' && /proto|service/i.test(column))?.column;
  return [
    ...own.flatMap(({ column }): Feature[] =>
      isFunctionCode(column) ? [{ type: 'operation', column, ...(protocol && { protocol }) }] : [],
    ),
    ...([1, 2] as const).flatMap((size) =>
      payload
        ? range(GRAM_BUCKETS[size]).map((bucket): Feature => ({ type: 'grams', column: payload, size, bucket }))
        : [],
    ),
  ];
}

function joinedFeatures({ table, others }: Inputs): Feature[] {
  const kinds = others.filter((other, i) => !others.slice(0, i).some((earlier) => areAlike(earlier, other)));
  return kinds.flatMap((other) => {
    const namesDevices = other.roles.target ?? other.roles.source;
    const ends = namesDevices
      ? (['source', 'target'] as const).filter((end) => table.roles[end])
      : (['target'] as const);
    if (!ends.length)
      throw new InputError(`${other.name} is about devices, and no column of ${table.name} is known to hold one`);
    return ends.flatMap((of) => featuresIn(survey(other)).map((feature) => ({ ...feature, of })));
  });
}

/** Rates and fan-out, overall and for each end, and the rates of the commonest protocols or other kinds of record. */
function contextFeatures(table: Table, own: ReturnType<typeof featuresIn>): Feature[] {
  if (!table.time) return [];
  const ends = (['source', 'target'] as const).filter((end) => table.roles[end]);
  const parties: Party[] = ['all', ...ends];
  const fans: [Party, Party][] =
    ends.length === 2
      ? [
          ['all', 'source'],
          ['all', 'pair'],
          ['source', 'target'],
          ['target', 'source'],
        ]
      : ends.map((end) => ['all', end]);

  const categories = own.filter(({ type }) => type === 'category');
  const kind = best(categories, ({ column }) => Number(/proto|operation|function|event/i.test(column)))?.column ?? '';
  const { codes = [], texts = [] } = columnCalled(table, kind) ?? {};
  const counts = new Uint32Array(texts.length + 1);
  for (const code of codes) counts[code]++;
  const commonest = [...texts.keys()].sort((a, b) => counts[b + 1] - counts[a + 1]).slice(0, MOST_KINDS);
  return [
    ...WINDOWS.flatMap((seconds) => parties.map((per): Feature => ({ type: 'records', seconds, per }))),
    ...LONGER_WINDOWS.flatMap((seconds): Feature[] => [
      ...fans.map(([per, other]): Feature => ({ type: 'distinct', seconds, per, other })),
      ...commonest.map((code): Feature => ({
        type: 'records',
        seconds,
        per: 'all',
        where: { column: kind, value: texts[code] },
      })),
    ]),
  ];
}
