import { LEVELS } from '../../model/matrix';
import { listed, quoted } from '../../model/words';
import type { Analysis } from '../analyse';
import { fitOf } from '../matrix/exposure';
import type { Measured } from '../matrix/measured';

/** Below this distance a threat looks like the device's normal. */
const FAMILIAR = 0.85;

/** Why a cell of the matrix has its level. The first sentence gives the level. */
export function cellReasons({ matrix, meanings }: Analysis, cell: number): string[] {
  const column = matrix.columns[cell % matrix.columns.length];
  const meaning = meanings[Math.floor(cell / matrix.columns.length)];
  const name = column.outside ? 'outside addresses' : column.name;
  const level = `The matrix rates this threat ${LEVELS[matrix.levels[cell]]} on ${name}, with a grade of ${matrix.grades[cell].toFixed(2)}.`;
  if (matrix.given.has(cell)) return [level, 'That cell was supplied, not computed.'];

  const distance = matrix.distances[cell];
  const measured = matrix.measured.get(Math.floor(cell / matrix.columns.length));
  const likeness = distance < FAMILIAR ? 'It resembles' : 'It stands out from';
  return [
    level,
    fitOf(meaning, column).reason(meaning, name, column.facts),
    measured
      ? measuredReason(measured, cell % matrix.columns.length, distance)
      : `${likeness} the usual alerts there: a distance of ${distance.toFixed(2)} out of 1.`,
    ...(matrix.ruled.has(cell) ? ['A rule for known activity lowers the cell.'] : []),
  ];
}

function measuredReason({ features, means, normals }: Measured, column: number, distance: number): string {
  const { type, means: usual } = normals[column];
  const gaps = features.map((name, k) => ({ name, gap: Math.abs(means[k] - usual[k]) })).sort((a, b) => b.gap - a.gap);
  const most = listed(gaps.slice(0, 2).map(({ name }) => quoted(name)));
  return `Its telemetry is ${distance.toFixed(2)} out of 1 from the normal records of ${type ? `the type ${quoted(type)}` : 'all devices'}, most of all in ${most}.`;
}
