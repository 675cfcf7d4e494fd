// Stage 3: the threat–device matrix.
import type { Backend } from '../../compute/backend';
import { parseIdentifier } from '../../model/address';
import type { Signature } from '../../model/alerts';
import { levelOf, LEVELS, LOW, type GivenCell } from '../../model/matrix';
import { entryOf } from '../../table/groups';
import { nameKey, shortName } from '../devices/host-names';
import { threatKey } from '../fold';
import type { Knowledge } from '../input';
import { chooseColumns, type MatrixColumn } from './columns';
import { fitKey, fitOf } from './exposure';
import type { Grader, GraResult } from './grader';
import { measuredBlocks, type Measured } from './measured';
import { FEATURES, profilesOf, subjectOf, type Setting } from './profiles';

/**
 * Eq. 6 divides by the row's mean. Without a floor, a threat that fits no device would be Medium or High on all of
 * them; without a ceiling, a worm that fits all would be only Medium, and a device with no facts could be Low.
 */
const MEAN_BOUNDS: [number, number] = [0.4, 1.15];
/** How a rule scales the cells of what it matches. A narrow one must not excuse the same threat from another source. */
const KNOWN = { anySource: 0.15, oneSource: 0.9 };
const GIVEN_GRADES = { Low: 0.3333, Medium: 0.5, High: 0.75 };

/** Cells are flat, a row for each threat. */
export interface Matrix extends Omit<GraResult, 'backend'> {
  /** Missing for a matrix with no cells. */
  backend?: Backend;
  columns: MatrixColumn[];
  columnOf: Int32Array;
  levels: Uint8Array;
  /** 1 where the inventory shows that the threat cannot work. */
  futile: Uint8Array;
  /** The cells that a rule has lowered. */
  ruled: Map<number, number>;
  /** The rows that come from telemetry. */
  measured: Map<number, Measured>;
  /** The cells that a file or the analyst set. */
  given: Map<number, GivenCell>;
}

export async function buildMatrix(
  setting: Setting,
  threats: Signature[],
  { given, measured, settings, rules }: Knowledge,
  grade: Grader,
): Promise<Matrix> {
  const { columns, columnOf } = chooseColumns(setting.directory, threats.length);
  const cells = threats.length * columns.length;
  const [exposure, futile] = [new Float32Array(cells), new Uint8Array(cells)];
  const firstAlike = new Map<string, number>();
  setting.meanings.forEach((meaning, threat) => {
    const row = threat * columns.length;
    const alike = entryOf(firstAlike, fitKey(meaning), () => row);
    if (alike < row)
      return [exposure, futile].forEach((values) => values.copyWithin(row, alike, alike + columns.length));
    columns.forEach((column, i) => {
      const fit = fitOf(meaning, column);
      exposure[row + i] = fit.factor;
      futile[row + i] = Number(fit.futile === true);
    });
  });

  const ruled = new Map<number, number>();
  for (const { rule, bursts } of rules) {
    const factor = rule.source === undefined && rule.start === 0 ? KNOWN.anySource : KNOWN.oneSource;
    for (const burst of bursts) {
      const cell = setting.bursts.threat[burst] * columns.length + columnOf[subjectOf(setting, burst)];
      if (columns[cell % columns.length].devices.length === 1) ruled.set(cell, Math.min(factor, ruled.get(cell) ?? 1));
    }
  }
  for (const [cell, factor] of ruled) exposure[cell] *= factor;

  const { blocks, sources } = measuredBlocks(measured, threats, columns, setting.directory);
  const shape = { threats: threats.length, devices: columns.length, features: FEATURES };
  const none = new Float32Array();
  const result = cells
    ? await grade({
        ...shape,
        ...profilesOf(setting, columns, columnOf),
        blocks,
        exposure,
        meanBounds: MEAN_BOUNDS,
        ...settings,
      })
    : { distances: none, normalised: none, grades: none, neutralGrade: 1 };

  // Back ends differ in the last bits, and that must not tip a cell or a tie.
  const rounded = (value: number): number => Math.round(value * 1e4) / 1e4;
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
    ruled,
    measured: sources,
    given: new Map<number, GivenCell>(),
  };
  applyGiven(matrix, setting, threats, given);
  return matrix;
}

function applyGiven(matrix: Matrix, { directory }: Setting, threats: Signature[], given: GivenCell[]): void {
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
        matrix.grades[at] = cell.grade ?? GIVEN_GRADES[cell.level];
        matrix.futile[at] = 0;
        matrix.given.set(at, cell);
      }
    }
  }
}

export const cellOf = ({ columns, columnOf }: Matrix, threat: number, device: number): number =>
  threat * columns.length + columnOf[device];

/** A cell's grade against an ordinary cell's, as log-odds. It weighs links and the candidates for a missed step. */
export function contrastOf(matrix: Matrix, cell: number): number {
  const neutral = matrix.given.has(cell) ? GIVEN_GRADES.Medium : matrix.neutralGrade;
  return Math.log(Math.max(0.1, matrix.grades[cell]) / neutral);
}
