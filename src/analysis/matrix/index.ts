// Stage 3: the threat–device matrix.
import { parseIdentifier } from '../../model/address';
import type { Signature } from '../../model/alerts';
import { toMatrixLevel, LEVELS, LOW, MEDIUM, type SuppliedCell } from '../../model/matrix';
import { NONE } from '../../table/columns';
import { getOrCreate } from '../../table/groups';
import { EXPOSURE, ROW_MEAN_RANGE } from '../constants';
import { findSubjectDevice, type Observations } from '../context';
import { toHostNameKey, toShortHostName } from '../devices/host-names';
import { toThreatKey } from '../fold';
import type { AnalysisInputs } from '../input';
import { chooseColumns } from './columns';
import { findInventoryConflicts } from './conflicts';
import { computeExposure } from './exposure';
import type { Grader } from './grader';
import { buildMeasuredBlocks } from './measured';
import { PROFILE_FEATURE_COUNT, buildAlertProfiles } from './profiles';
import type { ThreatMatrix } from './threat-matrix';

export type { ThreatMatrix };

/** Back ends differ in the last bits, and that must not tip a cell or a tie. */
const roundGrade = (value: number): number => Math.floor(value * 1e4 + 0.5) / 1e4;

/** For a supplied level: a third, a half or three quarters. */
const levelToGrade = (level: number): number => roundGrade(EXPOSURE.fits ** (level - MEDIUM) / 2);

export type MatrixContext = Observations & { matrix: ThreatMatrix };

export async function buildMatrix(
  observations: Observations,
  threats: Signature[],
  { given, measured, settings }: AnalysisInputs,
  grade: Grader,
): Promise<ThreatMatrix> {
  const conflicts = findInventoryConflicts(observations);
  const { columns, columnByDevice } = chooseColumns(observations.directory, threats.length, conflicts);
  const cells = threats.length * columns.length;
  const { exposure, futile } = computeExposure(observations.classifications, columns);

  const { blocks, sources } = buildMeasuredBlocks(measured, threats, columns, observations.directory);
  const shape = { threats: threats.length, devices: columns.length, features: PROFILE_FEATURE_COUNT };
  const none = new Float32Array();
  const result = cells
    ? await grade({
        ...shape,
        ...buildAlertProfiles(observations, columns, columnByDevice),
        blocks,
        exposure,
        // Eq. 6 alone would make a threat that fits no device High on some, and a worm that fits all High on none.
        meanBounds: [1 - ROW_MEAN_RANGE, 1 + ROW_MEAN_RANGE],
        ...settings,
      })
    : { distances: none, normalised: none, grades: none, neutralGrade: 1 };

  const levels = new Uint8Array(cells);
  for (let cell = 0; cell < cells; cell++) {
    result.grades[cell] = roundGrade(result.grades[cell]);
    levels[cell] = toMatrixLevel(roundGrade(result.normalised[cell]));
    if (levels[cell] !== LOW) futile[cell] = 0;
  }
  const matrix = {
    ...result,
    neutralGrade: roundGrade(result.neutralGrade),
    columns,
    columnByDevice,
    levels,
    futile,
    conflicts,
    measured: sources,
    given: new Map<number, SuppliedCell>(),
  };
  applyGivenCells(matrix, observations, threats, given);
  return matrix;
}

function applyGivenCells(
  matrix: ThreatMatrix,
  { directory }: Observations,
  threats: Signature[],
  given: SuppliedCell[],
): void {
  if (!given.length) return;
  const rows = new Map(threats.map(({ name }, row) => [toThreatKey(name), row]));
  const byName = new Map<string, Set<number>>();
  const byType = new Map<string, Set<number>>();
  matrix.columns.forEach(({ name, devices, facts }, column) => {
    const aliases = devices.flatMap((device) => {
      const { names = [], addresses = [] } = directory.listed.at(device) ?? {};
      return [directory.name(device), ...names, ...names.map(toShortHostName), ...addresses];
    });
    for (const alias of [name, ...aliases]) getOrCreate(byName, toHostNameKey(alias), () => new Set()).add(column);
    if (facts.type) getOrCreate(byType, toHostNameKey(facts.type), () => new Set()).add(column);
  });

  // A cell for one device overrides one for its type.
  for (const columnsBy of [byType, byName]) {
    for (const cell of given) {
      const row = rows.get(toThreatKey(cell.threat)) ?? 0;
      for (const column of columnsBy.get(toHostNameKey(parseIdentifier(cell.device)?.text ?? cell.device)) ?? []) {
        const at = row * matrix.columns.length + column;
        matrix.levels[at] = LEVELS.indexOf(cell.level);
        matrix.grades[at] = cell.grade ?? levelToGrade(matrix.levels[at]);
        matrix.futile[at] = 0;
        matrix.given.set(at, cell);
      }
    }
  }
}

export const isController = ({ matrix }: MatrixContext, device: number): boolean =>
  matrix.columns[matrix.columnByDevice[device]].class === 'controller';

export const getCellIndex = ({ columns, columnByDevice }: ThreatMatrix, threat: number, device: number): number =>
  threat * columns.length + columnByDevice[device];

/** The cell that judges a burst. A supplied matrix ties a moving threat to both its ends, and the better one counts. */
export function findJudgingCell(context: MatrixContext, burst: number): number {
  const { bursts, matrix } = context;
  const threat = bursts.threat[burst];
  const source = bursts.source[burst];
  const cell = getCellIndex(matrix, threat, findSubjectDevice(context, burst));
  if (source === NONE || !matrix.given.size) return cell;
  const other = getCellIndex(matrix, threat, source);
  return matrix.given.has(other) && matrix.given.has(cell) && matrix.levels[other] > matrix.levels[cell] ? other : cell;
}

/**
 * From 0 to 1: how usual the threat is on the device, or how unlikely to work there. That it could work makes a habit no less
 * of one. A cell that does not come from alerts has only its level to go by, and one that is not graded yet has nothing.
 */
export function measureLowness(matrix: ThreatMatrix, cell: number): number {
  const { distances, normalised, levels, given, measured, columns } = matrix;
  if (given.has(cell) || measured.has(Math.floor(cell / columns.length))) return Number(levels[cell] === LOW) / 2;
  return Number.isNaN(distances[cell]) ? 0 : 1 - roundGrade(Math.min(distances[cell], normalised[cell]));
}

/** A cell's grade against an ordinary cell's, as log-odds. It weighs the candidates for a missed step. */
export function computeCellContrast(matrix: ThreatMatrix, cell: number): number {
  const neutral = matrix.given.has(cell) ? levelToGrade(MEDIUM) : matrix.neutralGrade;
  return Math.log(Math.max(EXPOSURE.futile, matrix.grades[cell]) / neutral);
}
