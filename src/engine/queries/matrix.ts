import type { Analysis } from '../../analysis/analyse';
import { explainCell } from '../../analysis/explain/cell';
import { formatReasons } from '../../analysis/explain/sentences';
import type { MatrixColumn } from '../../analysis/matrix/columns';
import { LEVELS } from '../../model/matrix';
import { groupBy } from '../../table/groups';
import { compareText } from '../../table/order';
import { getCaseMembership } from '../memory/case-membership';
import type { CaseSnapshot } from '../case-snapshot';

export type MatrixGrouping = 'type' | 'zone' | 'device';

interface MatrixRequest {
  groupBy: MatrixGrouping;
  /** Shows one group's devices in place of the groups. */
  open?: string;
  /** Keeps only the threats and devices of this chain. */
  itemId?: string;
}

const getGroupName = ({ facts, name, devices }: MatrixColumn, grouping: MatrixGrouping): string =>
  grouping === 'device' || !devices.length ? name : (facts[grouping] ?? `(no ${grouping})`);

function computeMean(values: Float32Array | Uint8Array, rowStart: number, columns: number[]): number {
  let sum = 0;
  for (let at = 0; at < columns.length; at++) sum += values[rowStart + columns[at]];
  return sum / columns.length;
}

/** The matrix for the heat map. A group of devices shows its mean grade and its mean level. */
export function queryMatrix(snapshot: CaseSnapshot, { groupBy: grouping, open, itemId }: MatrixRequest) {
  const { analysis } = snapshot;
  const { columns, columnByDevice, grades, levels } = analysis.matrix;
  const steps = itemId === undefined ? undefined : snapshot.findItemById(itemId)?.steps;
  const ownColumns = new Set(steps?.flatMap(({ source, target }) => [columnByDevice[source], columnByDevice[target]]));
  const ownThreats = new Set(steps?.map(({ threat }) => threat));
  const { hasThreat, hasColumn } = getCaseMembership(analysis);
  const allThreats = [...analysis.threats.keys()].filter(hasThreat);
  const allColumns = [...columns.keys()].filter(hasColumn);
  const rows = allThreats
    .filter((threat) => !steps || ownThreats.has(threat))
    .sort((a, b) => compareText(analysis.threats[a].name, analysis.threats[b].name));
  const shown = allColumns.filter((column) =>
    steps ? ownColumns.has(column) : open === undefined || getGroupName(columns[column], grouping) === open,
  );
  const groups = [
    ...groupBy(shown, (column) => getGroupName(columns[column], steps || open !== undefined ? 'device' : grouping)),
  ];

  const meanGrades = new Float32Array(rows.length * groups.length);
  const meanLevels = new Uint8Array(rows.length * groups.length);
  rows.forEach((threat, row) =>
    groups.forEach(([, members], group) => {
      meanGrades[row * groups.length + group] = computeMean(grades, threat * columns.length, members);
      meanLevels[row * groups.length + group] = Math.round(computeMean(levels, threat * columns.length, members));
    }),
  );
  return {
    threats: rows.map((threat) => analysis.threats[threat].name),
    groups: groups.map(([name, members]) => ({
      name,
      size: members.length,
      column: columns[members[0]].name,
      /** Its one column is a single device, and does not stand for many, as that of all outside addresses does. */
      isDevice: members.length === 1 && columns[members[0]].devices.length > 0,
      /** Its devices share a type that the inventory names, so a level can be set for that type. */
      isType: grouping === 'type' && columns[members[0]].facts.type === name,
    })),
    grades: meanGrades,
    levels: meanLevels,
    size: { threats: allThreats.length, devices: allColumns.length },
  };
}

export function describeCell(analysis: Analysis, at: number) {
  const { threats } = analysis;
  const { levels, grades, columns } = analysis.matrix;
  const reasons = explainCell(analysis, at);
  return {
    threat: threats[Math.floor(at / columns.length)].name,
    level: LEVELS[levels[at]],
    grade: grades[at],
    reasons: formatReasons(analysis, reasons),
    /** What the inventory, or the analyst, says of it. */
    fit: formatReasons(
      analysis,
      reasons.filter(({ code }) => code !== 'level' && code !== 'distance'),
    ).join(' '),
  };
}

/** One cell, or what the cells of a group of devices come to. */
export function queryCell(
  { analysis }: CaseSnapshot,
  threat: string,
  group: { name: string; column: string; size: number },
  grouping: MatrixGrouping,
) {
  const { columns, levels } = analysis.matrix;
  const row = analysis.threats.findIndex(({ name }) => name === threat) * columns.length;
  const members = [...columns.keys()]
    .filter(getCaseMembership(analysis).hasColumn)
    .filter((column) =>
      group.size > 1 ? getGroupName(columns[column], grouping) === group.name : columns[column].name === group.column,
    );
  if (row < 0 || !members.length) return null;
  const byLevel = [...groupBy(members, (column) => levels[row + column])].sort(([a], [b]) => b - a);
  return byLevel.map(([, alike]) => ({
    ...describeCell(analysis, row + alike[0]),
    devices: alike.length,
    device: columns[alike[0]].name,
  }));
}
