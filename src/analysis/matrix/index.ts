// Stage 3: the threat–device matrix.
import type { Backend } from '../../compute/backend';
import { parseIdentifier } from '../../model/address';
import type { Signature } from '../../model/alerts';
import { levelOf, LEVELS, LOW, MEDIUM, type GivenCell } from '../../model/matrix';
import { NONE } from '../../table/columns';
import { entryOf } from '../../table/groups';
import { EXPOSURE, ROW_MEAN_RANGE } from '../constants';
import { findSubject, type Observations } from '../context';
import { nameKey, shortName } from '../devices/host-names';
import { threatKey } from '../fold';
import type { Knowledge } from '../input';
import { chooseColumns, type MatrixColumn } from './columns';
import { findConflicts, type Conflict } from './conflicts';
import { findFit, fitKey, FITS } from './exposure';
import type { Grader, GraResult } from './grader';
import { measuredBlocks, type Measured } from './measured';
import { FEATURES, profilesOf } from './profiles';

/** Back ends differ in the last bits, and that must not tip a cell or a tie. */
const rounded = (value: number): number => Math.round(value * 1e4) / 1e4;

/** For a supplied level: a third, a half or three quarters. */
const gradeOfLevel = (level: number): number => rounded(EXPOSURE.fits ** (level - MEDIUM) / 2);

/** Cells are flat, a row for each threat. */
export interface Matrix extends Omit<GraResult, 'backend'> {
  /** Missing for a matrix with no cells. */
  backend?: Backend;
  columns: MatrixColumn[];
  columnOf: Int32Array;
  levels: Uint8Array;
  /** 1 where the inventory shows that the threat cannot work. */
  futile: Uint8Array;
  /** The devices whose alerts contradict their row of the inventory. The matrix takes nothing from those rows. */
  conflicts: Map<number, Conflict>;
  /** The rows that come from telemetry. */
  measured: Map<number, Measured>;
  /** The cells that a file or the analyst set. */
  given: Map<number, GivenCell>;
}

export async function buildMatrix(
  observations: Observations,
  threats: Signature[],
  { given, measured, settings }: Knowledge,
  grade: Grader,
): Promise<Matrix> {
  const conflicts = findConflicts(observations);
  const { columns, columnOf } = chooseColumns(observations.directory, threats.length, conflicts);
  const cells = threats.length * columns.length;
  const [exposure, futile] = [new Float32Array(cells), new Uint8Array(cells)];
  const firstAlike = new Map<string, number>();
  observations.classifications.forEach((classification, threat) => {
    const row = threat * columns.length;
    const alike = entryOf(firstAlike, fitKey(classification), () => row);
    if (alike < row)
      return [exposure, futile].forEach((values) => values.copyWithin(row, alike, alike + columns.length));
    columns.forEach((column, i) => {
      const fit = FITS[findFit(classification, column)];
      exposure[row + i] = fit ? EXPOSURE[fit] : 1;
      futile[row + i] = Number(fit === 'futile');
    });
  });

  const { blocks, sources } = measuredBlocks(measured, threats, columns, observations.directory);
  const shape = { threats: threats.length, devices: columns.length, features: FEATURES };
  const none = new Float32Array();
  const result = cells
    ? await grade({
        ...shape,
        ...profilesOf(observations, columns, columnOf),
        blocks,
        exposure,
        // Eq. 6 alone would make a threat that fits no device High on some, and a worm that fits all High on none.
        meanBounds: [1 - ROW_MEAN_RANGE, 1 + ROW_MEAN_RANGE],
        ...settings,
      })
    : { distances: none, normalised: none, grades: none, neutralGrade: 1 };

  const levels = new Uint8Array(cells);
  for (let cell = 0; cell < cells; cell++) {
    result.grades[cell] = rounded(result.grades[cell]);
    levels[cell] = levelOf(rounded(result.normalised[cell]));
    if (levels[cell] !== LOW) futile[cell] = 0;
  }
  const matrix = {
    ...result,
    neutralGrade: rounded(result.neutralGrade),
    columns,
    columnOf,
    levels,
    futile,
    conflicts,
    measured: sources,
    given: new Map<number, GivenCell>(),
  };
  applyGiven(matrix, observations, threats, given);
  return matrix;
}

function applyGiven(matrix: Matrix, { directory }: Observations, threats: Signature[], given: GivenCell[]): void {
  if (!given.length) return;
  const rows = new Map(threats.map(({ name }, row) => [threatKey(name), row]));
  const [byName, byType] = [new Map<string, Set<number>>(), new Map<string, Set<number>>()];
  matrix.columns.forEach(({ name, devices, facts }, column) => {
    const aliases = devices.flatMap((device) => {
      const { names = [], addresses = [] } = directory.listed.at(device) ?? {};
      return [directory.name(device), ...names, ...names.map(shortName), ...addresses];
    });
    for (const alias of [name, ...aliases]) entryOf(byName, nameKey(alias), () => new Set()).add(column);
    if (facts.type) entryOf(byType, nameKey(facts.type), () => new Set()).add(column);
  });

  // A cell for one device overrides one for its type.
  for (const columnsBy of [byType, byName]) {
    for (const cell of given) {
      const row = rows.get(threatKey(cell.threat)) ?? 0;
      for (const column of columnsBy.get(nameKey(parseIdentifier(cell.device)?.text ?? cell.device)) ?? []) {
        const at = row * matrix.columns.length + column;
        matrix.levels[at] = LEVELS.indexOf(cell.level);
        matrix.grades[at] = cell.grade ?? gradeOfLevel(matrix.levels[at]);
        matrix.futile[at] = 0;
        matrix.given.set(at, cell);
      }
    }
  }
}

export const cellOf = ({ columns, columnOf }: Matrix, threat: number, device: number): number =>
  threat * columns.length + columnOf[device];

/** The cell that judges a burst. A supplied matrix ties a moving threat to both its ends, and the better one counts. */
export function findJudgingCell(context: Observations & { matrix: Matrix }, burst: number): number {
  const { bursts, matrix } = context;
  const threat = bursts.threat[burst];
  const source = bursts.source[burst];
  const cell = cellOf(matrix, threat, findSubject(context, burst));
  if (source === NONE || !matrix.given.size) return cell;
  const other = cellOf(matrix, threat, source);
  return matrix.given.has(other) && matrix.given.has(cell) && matrix.levels[other] > matrix.levels[cell] ? other : cell;
}

/** A cell's grade against an ordinary cell's, as log-odds. It weighs the candidates for a missed step. */
export function contrastOf(matrix: Matrix, cell: number): number {
  const neutral = matrix.given.has(cell) ? gradeOfLevel(MEDIUM) : matrix.neutralGrade;
  return Math.log(Math.max(EXPOSURE.futile, matrix.grades[cell]) / neutral);
}
