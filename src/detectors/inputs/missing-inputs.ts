// Whether a table has what a detector's features need.
import { formatList, quoteText } from '../../model/format';
import { distinct } from '../../table/sets';
import type { DetectorFeature } from './features';
import type { TrafficGrouping } from './recent-traffic';
import { findTableColumn, type DetectorInputs } from './table';

interface FeatureNeeds {
  column?: string;
  /** A column of another table. */
  joinedColumn?: string;
  /** What it groups records by. Any grouping needs their times. */
  groupings?: TrafficGrouping[];
}

function findNeeds(feature: DetectorFeature): FeatureNeeds {
  if (feature.type === 'distinct') return { groupings: [feature.per, feature.other] };
  if (feature.type === 'records') return { column: feature.where?.column, groupings: [feature.per] };
  return feature.of ? { joinedColumn: feature.column, groupings: ['all'] } : { column: feature.column };
}

/** Why these features cannot be had from the inputs, if they cannot. */
export function describeMissingInputs(
  { table, others }: DetectorInputs,
  features: DetectorFeature[],
): string | undefined {
  const needs = features.map(findNeeds);

  const columns = distinct(needs.flatMap(({ column }) => column ?? []));
  const absent = columns.filter((name) => !findTableColumn(table, name));
  // A sparse format, such as JSON Lines, leaves out a field that no record has a value for.
  const areMerelyEmpty = table.isSparse && 2 * absent.length < columns.length;
  if (absent.length && !areMerelyEmpty) return `it has no column ${formatList(absent.map(quoteText), 4)}`;

  const unjoined = distinct(needs.flatMap(({ joinedColumn }) => joinedColumn ?? [])).filter(
    (name) => !others.some((other) => other.time && findTableColumn(other, name)),
  );
  if (unjoined.length)
    return `it needs a second table beside it, with times and ${formatList(unjoined.map(quoteText))}`;

  const groupings = needs.flatMap((need) => need.groupings ?? []);
  if (groupings.length && !table.time) return 'no column is known to hold its times';
  const missingEnd = (['source', 'target'] as const).find(
    (end) => !table.roles[end] && (groupings.includes(end) || groupings.includes('pair')),
  );
  return missingEnd && `no column is known to hold the ${missingEnd}`;
}
